# late: each hop is within its limit, but the two together miss the promise.
sccheck: 1
roles: {user: 1, api: 1}
moves:
  ask: {by: user, to: api}
  answer: {by: api, on: ask, to: user}
network: {order: fifo, delay: 2}
properties:
  quick: {whenever: user.sent(ask), eventually: user.received(answer), within: 3}
