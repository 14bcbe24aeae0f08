# crash: a producer pauses after it has checked that it leads, another takes over, and the first then writes all the same.
sccheck: 1
roles: {old: 1, new: 1, log: 1}
vars:
  old: {checked: bool}
  log: {last: [nobody, first, second], regressed: bool}
messages:
  beat: {from: old, to: new}
  put1: {from: old, to: log}
  put2: {from: new, to: log}
moves:
  check: {by: old, urgency: immediate, then: [checked = true, send beat]}
  write: {by: old, when: checked, urgency: immediate, then: send put1}
  take_over: {by: new, when: received(beat) and age(beat) > 1, then: send put2}
  take_first: {by: log, on: put1, then: [regressed = true if last == second, last = first]}
  take_second: {by: log, on: put2, then: last = second}
network: {order: fifo, delay: 0}
crashes: {old: {forgets: [], down: 3}}
properties:
  monotonic: {never: log.regressed}
