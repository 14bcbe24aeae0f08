# timeout: a prepared participant aborts on its own while the commit is on its way to it.
sccheck: 1
roles: {tm: 1, rm: 2}
vars: {rm: {state: [working, prepared, committed, aborted]}}
messages:
  prepare: {from: tm, to: rm}
  yes: {from: rm, to: tm}
  commit: {from: tm, to: rm}
moves:
  begin: {by: tm, then: send prepare to all}
  promise: {by: rm, on: prepare, then: [state = prepared, send yes]}
  decide: {by: tm, urgency: immediate, when: "all(received(yes, r) for r in rm)", then: send commit to all}
  apply: {by: rm, on: commit, when: state == prepared, then: state = committed}
  give_up: {by: rm, when: state == prepared and age(yes) > 1, then: state = aborted}
network: {delay: 1}
crashes: {tm: {forgets: [], down: 1}}
properties:
  atomic: {never: any(r.state == committed for r in rm) and any(r.state == aborted for r in rm)}
