# overtaken: a holder unlocks without waiting for its write to land, and the next holder's write gets there first.
sccheck: 1
roles: {client: 2, lock: 1, disk: 1}
vars:
  lock: {owner: client}
  client: {phase: [idle, waiting, holding, done]}
  disk: {newest: 0..2}
messages:
  acquire: {from: client, to: lock}
  grant: {from: lock, to: client, with: {token: 1..2}}
  write: {from: client, to: disk, with: {token: 1..2}}
  unlock: {from: client, to: lock}
moves:
  ask: {by: client, then: [phase = waiting, send acquire]}
  give: {by: lock, peer: client, when: owner == none and received(acquire), then: [owner = peer, "send grant(token = sum(made(give, c) for c in client))"]}
  expire: {by: lock, peer: client, when: owner == peer and age(give) > 1, then: owner = none}
  hold1: {by: client, on: grant, when: grant.token == 1, then: phase = holding}
  hold2: {by: client, on: grant, when: grant.token == 2, then: phase = holding}
  save: {by: client, when: phase == holding, then: [phase = done, send write(token = 1 + made(hold2)), send unlock]}
  free: {by: lock, on: unlock, then: owner = none if owner == peer}
  store: {by: disk, on: write, then: [assert write.token >= newest, newest = write.token]}
network: {order: fifo, delay: 0}
