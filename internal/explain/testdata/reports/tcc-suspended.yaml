# overtaken: the try is held up, the coordinator times out, its cancel arrives first, and the try then reserves for ever.
sccheck: 1
roles: {tm: 1, rm: 2}
vars:
  tm: {phase: [idle, trying, committed, aborted], ok(rm): bool}
  rm: {state: [none_yet, reserved, confirmed, released]}
messages:
  try: {from: tm, to: rm}
  tried: {from: rm, to: tm}
  confirm: {from: tm, to: rm}
  cancel: {from: tm, to: rm}
moves:
  begin: {by: tm, then: [phase = trying, send try to all]}
  reserve: {by: rm, on: try, then: [state = reserved, send tried]}
  note: {by: tm, on: tried, then: ok(peer) = true}
  commit: {by: tm, when: phase == trying and all(ok(r) for r in rm), then: [phase = committed, send confirm to all]}
  abort: {by: tm, when: phase == trying and age(begin) > 1, then: [phase = aborted, send cancel to all]}
  keep: {by: rm, on: confirm, then: state = confirmed}
  free: {by: rm, on: cancel, then: state = released if state == reserved}
network: {order: unordered}
properties:
  nothing_left_reserved: {finally: all(r.state != reserved for r in rm)}
