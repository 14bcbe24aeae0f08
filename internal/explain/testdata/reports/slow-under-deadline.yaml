# lost: one lost request and the wait before its retry use up the time allowed.
sccheck: 1
roles: {client: 1, server: 1}
messages:
  ask: {from: client, to: server}
  answer: {from: server, to: client}
moves:
  try: {by: client, times: 2, urgency: immediate, when: not received(answer) and (not sent(ask) or age(ask) > 2), then: send ask}
  serve: {by: server, on: ask, then: send answer}
network: {delay: 1, lose: 1}
properties:
  quick: {whenever: client.sent(ask), eventually: client.received(answer), within: 3}
