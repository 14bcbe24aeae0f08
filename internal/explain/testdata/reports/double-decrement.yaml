# duplicated: a redelivered release is counted twice, and the count of references goes below zero.
sccheck: 1
roles: {user: 1, pool: 1}
vars: {pool: {refs: 0..1}}
messages:
  take: {from: user, to: pool}
  give_back: {from: user, to: pool}
moves:
  borrow: {by: user, then: send take}
  finish: {by: user, when: sent(take), then: send give_back}
  up: {by: pool, on: take, then: refs = refs + 1}
  down: {by: pool, on: give_back, then: refs = refs - 1}
network: {order: fifo, duplicate: 1, reliable: [take]}
properties:
  balanced: {finally: pool.refs == 0}
