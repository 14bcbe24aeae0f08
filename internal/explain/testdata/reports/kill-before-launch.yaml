# overtaken: the master's kill reaches the node before the launch does, so the container runs for ever.
sccheck: 1
roles: {master: 1, launcher: 1, node: 1}
vars:
  master: {job: [new, scheduled, killed]}
  launcher: {queued: bool}
  node: {running: bool}
messages:
  schedule: {from: master, to: launcher}
  launch: {from: launcher, to: node}
  kill: {from: master, to: node}
moves:
  submit: {by: master, when: job == new, then: [job = scheduled, send schedule]}
  enqueue: {by: launcher, on: schedule, then: queued = true}
  dispatch: {by: launcher, when: queued, then: [queued = false, send launch]}
  abort: {by: master, when: job == scheduled, urgency: optional, then: [job = killed, send kill]}
  start: {by: node, on: launch, then: running = true}
  stop: {by: node, on: kill, when: running, then: running = false}
properties:
  no_orphan: {finally: master.job == killed implies not node.running}
