# overtaken: a delayed reply to an earlier append arrives after a later one, and moves the leader's match index back.
sccheck: 1
roles: {leader: 1, follower: 1}
vars: {leader: {last: 0..2, matched: 0..2}, follower: {last: 0..2}}
messages:
  append: {from: leader, to: follower, with: {index: 1..2}}
  ok: {from: follower, to: leader, with: {index: 0..2}}
moves:
  propose: {by: leader, times: 2, then: [last = last + 1, send append(index = last)]}
  store: {by: follower, on: append, then: [last = append.index if append.index == last + 1, send ok(index = last)]}
  progress: {by: leader, on: ok, then: [assert ok.index >= matched, matched = ok.index]}
network: {order: unordered, lose: 1, duplicate: 1}
