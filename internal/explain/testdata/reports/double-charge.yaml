# lost: the response is lost, the client retries with a fresh key, and the card is charged twice.
sccheck: 1
roles: {app: 1, psp: 1}
vars:
  app: {key: 0..2, done: bool}
  psp: {seen(1..2): bool, charges: 0..2}
messages:
  charge: {from: app, to: psp, with: {key: 1..2}}
  ok: {from: psp, to: app}
moves:
  attempt: {by: app, times: 2, when: not done and (key == 0 or age(attempt) > 2), then: [key = key + 1, send charge(key = key)]}
  serve: {by: psp, on: charge, then: [charges = charges + 1 if not seen(charge.key), seen(charge.key) = true, send ok]}
  finish: {by: app, on: ok, then: done = true}
network: {order: unordered, delay: 1, lose: 1, duplicate: 1}
properties:
  charged_twice: {never: psp.charges == 2}
