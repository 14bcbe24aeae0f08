# timeout: a queue hands a job to a second worker while the first is still at work on it.
sccheck: 1
roles: {queue: 1, worker: 2}
vars:
  queue: {deleted: bool}
  worker: {working: bool}
messages:
  job: {from: queue, to: worker}
  delete: {from: worker, to: queue}
moves:
  hand_out: {by: queue, peer: worker, when: "not deleted and all(not sent(job, w) or age(job, w) > 1 for w in worker)", then: send job}
  start: {by: worker, on: job, then: working = true}
  finish: {by: worker, when: working, then: [working = false, send delete]}
  remove: {by: queue, on: delete, then: deleted = true}
network: {order: fifo, delay: 0}
properties:
  exclusive: {always: count(w.working for w in worker) <= 1}
