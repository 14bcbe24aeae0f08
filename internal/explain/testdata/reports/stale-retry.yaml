# overtaken: the retry of an old write arrives after a newer write, and undoes it.
sccheck: 1
roles: {client: 1, store: 1}
vars: {store: {value: 0..2}}
messages:
  put: {from: client, to: store, with: {v: 1..2}}
  ok: {from: store, to: client}
moves:
  first: {by: client, when: not received(ok) and (not sent(put) or age(put) > 0), times: 2, then: send put(v = 1)}
  second: {by: client, when: received(ok), then: send put(v = 2)}
  write: {by: store, on: put, then: [value = put.v, send ok]}
network: {order: unordered}
properties:
  last_wins: {finally: client.made(second) implies store.value == 2}
