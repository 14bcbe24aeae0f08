# timeout: the key expires while its first owner is still working, and that owner then deletes the second owner's lock.
sccheck: 1
roles: {worker: 2, redis: 1}
vars: {redis: {owner: worker}, worker: {busy: bool}}
messages:
  setnx: {from: worker, to: redis}
  won: {from: redis, to: worker}
  del: {from: worker, to: redis}
moves:
  acquire: {by: worker, then: send setnx}
  grant: {by: redis, on: setnx, when: owner == none, then: [owner = peer, send won]}
  deny: {by: redis, on: setnx, when: owner != none}
  expire: {by: redis, peer: worker, when: owner == peer and age(won) > 2, urgency: immediate, then: owner = none}
  begin: {by: worker, on: won, then: busy = true}
  finish: {by: worker, when: busy, then: [busy = false, send del]}
  remove: {by: redis, on: del, then: ["assert owner in (none, peer)", owner = none]}
network: {order: fifo, delay: 1}
