# crash: the coordinator dies after collecting the votes, and the participants hold their locks for ever.
sccheck: 1
roles: {tm: 1, rm: 2}
vars: {rm: {state: [working, prepared, committed]}}
messages:
  prepare: {from: tm, to: rm}
  yes: {from: rm, to: tm}
  commit: {from: tm, to: rm}
moves:
  begin: {by: tm, then: send prepare to all}
  promise: {by: rm, on: prepare, then: [state = prepared, send yes]}
  decide: {by: tm, when: "all(received(yes, r) for r in rm)", then: send commit to all}
  apply: {by: rm, on: commit, then: state = committed}
crashes: {tm: {forgets: [], down: forever}}
properties:
  unblocked: {for: r in rm, whenever: r.state == prepared, eventually: r.state == committed}
