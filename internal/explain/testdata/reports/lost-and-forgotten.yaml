# crash: the server keeps the keys that it has seen in memory, so a retry after a restart is served again.
sccheck: 1
roles: {client: 1, server: 1}
vars: {server: {seen: bool, charges: 0..1}}
messages:
  pay: {from: client, to: server}
  paid: {from: server, to: client}
moves:
  try: {by: client, when: not received(paid) and (not sent(pay) or age(pay) > 2), times: 2, then: send pay}
  serve: {by: server, on: pay, then: [charges = charges + 1 if not seen, seen = true, send paid]}
network: {order: fifo, delay: 1, lose: 1}
crashes: {server: {forgets: [seen]}}
properties:
  charged: {possible: server.charges == 1}
