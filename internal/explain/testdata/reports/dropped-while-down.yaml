# crash: a completion arrives while the orchestrator restarts, and nobody sends it again.
sccheck: 1
roles: {flow: 1, worker: 1}
vars: {flow: {state: [idle, waiting, done]}}
messages:
  task: {from: flow, to: worker}
  result: {from: worker, to: flow}
moves:
  schedule: {by: flow, then: [state = waiting, send task]}
  work: {by: worker, on: task, then: send result}
  complete: {by: flow, on: result, then: state = done}
crashes: {flow: {forgets: []}}
properties:
  completes: {whenever: flow.state == waiting, eventually: flow.state == done}
