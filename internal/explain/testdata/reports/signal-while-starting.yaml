# unhandled: a stop that comes while the task is starting is dropped, and the task runs on.
sccheck: 1
roles: {api: 1, runner: 1}
vars: {runner: {phase: [new, starting, running, stopped]}}
moves:
  launch: {by: api, to: runner}
  stop: {by: api, to: runner, when: sent(launch), urgency: optional}
  boot: {by: runner, on: launch, then: phase = starting}
  ready: {by: runner, when: phase == starting, then: phase = running}
  halt: {by: runner, on: stop, when: phase == running, then: phase = stopped}
properties:
  stops: {whenever: api.sent(stop), eventually: runner.phase == stopped}
