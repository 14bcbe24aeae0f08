# timeout: a task takes longer than the queue waits for its acknowledgement, so it runs twice.
sccheck: 1
roles: {queue: 1, worker: 2}
vars:
  queue: {acked: bool}
  worker: {busy: bool, runs: 0..1}
messages:
  task: {from: queue, to: worker}
  ack: {from: worker, to: queue}
moves:
  hand_out:
    by: queue
    peer: worker
    when: not acked and all(not sent(task, w) or age(task, w) > 1 for w in worker)
    urgency: immediate
    then: send task
  start: {by: worker, on: task, then: [busy = true, runs = 1]}
  finish: {by: worker, when: busy and age(task) > 3, urgency: immediate, then: [busy = false, send ack]}
  remove: {by: queue, on: ack, then: acked = true}
network: {order: fifo, delay: 0}
properties:
  once: {always: sum(w.runs for w in worker) <= 1}
