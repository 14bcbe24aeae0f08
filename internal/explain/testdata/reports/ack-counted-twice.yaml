# duplicated: a repeated acknowledgement is counted as a second follower's, and the entry commits without a quorum.
sccheck: 1
roles: {leader: 1, follower: 3}
vars: {leader: {acks: 0..4, committed: bool}, follower: {has: bool}}
messages:
  append: {from: leader, to: follower}
  ack: {from: follower, to: leader}
moves:
  replicate: {by: leader, then: send append to all}
  store: {by: follower, on: append, then: [has = true, send ack]}
  tally: {by: leader, on: ack, then: [acks = acks + 1, committed = true if acks >= 2]}
network: {order: unordered, duplicate: 1, lose: 1}
properties:
  quorum: {always: leader.committed implies count(f.has for f in follower) >= 2}
