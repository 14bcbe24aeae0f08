# unhandled: a job that has started ignores a cancel, whether or not its owner knows that it has started.
sccheck: 1
roles: {owner: 1, runner: 1}
vars: {runner: {phase: [new, queued, running, cancelled]}}
messages:
  started: {from: runner, to: owner}
moves:
  submit: {by: owner, to: runner}
  cancel: {by: owner, to: runner, when: sent(submit), urgency: optional}
  enqueue: {by: runner, on: submit, then: phase = queued}
  start: {by: runner, when: phase == queued, then: [phase = running, send started]}
  drop: {by: runner, on: cancel, when: phase == queued, then: phase = cancelled}
properties:
  cancels: {whenever: owner.sent(cancel), eventually: runner.phase == cancelled}
