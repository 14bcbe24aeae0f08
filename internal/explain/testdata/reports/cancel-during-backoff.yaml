# unhandled: a cancel that comes during the back-off between two attempts is dropped, and the job runs on.
sccheck: 1
roles: {user: 1, runner: 1}
vars: {runner: {job: [idle, running, backoff, done, cancelled]}}
messages:
  submit: {from: user, to: runner}
  cancel: {from: user, to: runner}
  bye: {from: runner, to: user}
moves:
  go: {by: user, then: send submit}
  regret: {by: user, when: sent(submit), urgency: optional, then: send cancel}
  start: {by: runner, on: submit, then: job = running}
  fail: {by: runner, when: job == running, urgency: optional, then: job = backoff}
  retry: {by: runner, when: job == backoff and age(fail) > 1, then: job = running}
  finish: {by: runner, when: job == running, then: job = done}
  stop: {by: runner, on: cancel, when: job == running, then: [job = cancelled, send bye]}
  too_late: {by: runner, on: cancel, when: job == done, then: send bye}
network: {delay: 1}
properties:
  acknowledged: {whenever: user.sent(cancel), eventually: user.received(bye)}
