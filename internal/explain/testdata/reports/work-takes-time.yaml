# crossed: a cancel crosses the completion of work that takes two ticks, and the caller waits for ever to hear that it stopped.
sccheck: 1
roles: {caller: 1, worker: 1}
vars:
  caller: {state: [idle, waiting, cancelling, over]}
  worker: {running: bool}
messages:
  run: {from: caller, to: worker}
  stop: {from: caller, to: worker}
  done: {from: worker, to: caller}
  stopped: {from: worker, to: caller}
moves:
  start: {by: caller, then: [state = waiting, send run]}
  cancel: {by: caller, when: state == waiting, urgency: optional, then: [state = cancelling, send stop]}
  begin: {by: worker, on: run, then: running = true}
  finish: {by: worker, when: running and age(run) > 1, then: [running = false, send done]}
  halt: {by: worker, on: stop, when: running, then: [running = false, send stopped]}
  collect: {by: caller, on: done, when: state == waiting, then: state = over}
  close: {by: caller, on: stopped, then: state = over}
properties:
  ends: {finally: caller.state == over}
