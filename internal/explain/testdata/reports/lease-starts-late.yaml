# timeout: the holder counts its lease from when the grant arrives, so the lock gives it away while the holder is still inside.
sccheck: 1
roles: {lock: 1, client: 2}
vars: {client: {leader: bool}}
moves:
  grant: {by: lock, to: client, when: "all(not sent(grant, c) or age(grant, c) > 2 for c in client)"}
  lead: {by: client, on: grant, then: leader = true}
  step_down: {by: client, when: leader and age(grant) >= 2, urgency: immediate, then: leader = false}
network: {order: fifo, delay: 2}
properties:
  one_leader: {always: count(c.leader for c in client) <= 1}
