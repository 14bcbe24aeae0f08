# crossed: a partition is handed on while its old owner's commit is on its way, so the new owner does the record again.
sccheck: 1
roles: {group: 1, old: 1, new: 1}
vars: {group: {offset: 0..1}, old: {done: bool, revoked: bool}, new: {done: bool}}
messages:
  commit: {from: old, to: group}
  revoke: {from: group, to: old}
  assign: {from: group, to: new, with: {at: 0..1}}
  join: {from: new, to: group}
moves:
  process: {by: old, when: not revoked and not received(revoke), then: [done = true, send commit]}
  arrive: {by: new, then: send join}
  rebalance: {by: group, on: join, then: [send revoke, send assign(at = offset)]}
  record: {by: group, on: commit, then: offset = 1}
  let_go: {by: old, on: revoke, then: revoked = true}
  resume: {by: new, on: assign, then: done = true if assign.at == 0}
network: {order: fifo, lose: 1}
properties:
  once: {never: old.done and new.done}
