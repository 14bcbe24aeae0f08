# crash: a follower restarts and truncates to its old high-water mark, is then elected, and an acknowledged record is gone.
sccheck: 1
roles: {leader: 1, follower: 1}
vars:
  leader: {acked: bool, retired: bool}
  follower: {log: 0..1, mark: 0..1, leads: bool}
messages:
  append: {from: leader, to: follower}
  stored: {from: follower, to: leader}
  advance: {from: leader, to: follower}
  elected: {from: leader, to: follower}
moves:
  produce: {by: leader, then: send append}
  store: {by: follower, on: append, then: [log = 1, send stored]}
  commit: {by: leader, on: stored, then: [acked = true, send advance]}
  raise: {by: follower, on: advance, then: mark = log}
  truncate: {by: follower, on: restart, then: log = mark}
  retire: {by: leader, when: acked, urgency: optional, then: [retired = true, send elected]}
  lead: {by: follower, on: elected, then: leads = true}
crashes: {follower: {forgets: []}}
properties:
  durable: {never: leader.acked and follower.leads and follower.log == 0}
