# crossed: the caller gives up, by a timer that the job leaves untimed, while the result is on its way, and the work is done twice.
sccheck: 1
roles: {scheduler: 1, worker: 2}
vars: {scheduler: {task: [queued, running, done]}, worker: {ran: bool}}
messages:
  run: {from: scheduler, to: worker}
  result: {from: worker, to: scheduler}
moves:
  dispatch: {by: scheduler, peer: worker, when: task == queued, then: [task = running, send run]}
  presume_dead: {by: scheduler, when: task == running, urgency: optional, then: task = queued}
  work: {by: worker, on: run, then: [ran = true, send result]}
  collect: {by: scheduler, on: result, then: task = done}
network: {order: unordered, lose: 1}
properties:
  once: {always: count(w.ran for w in worker) <= 1}
