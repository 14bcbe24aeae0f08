# crash: the relay dies between publishing and marking the row, and publishes again.
sccheck: 1
roles: {relay: 1, consumer: 1}
vars:
  relay: {marked: bool, publishing: bool}
  consumer: {applied: 0..2}
messages:
  event: {from: relay, to: consumer}
moves:
  publish: {by: relay, when: not marked and not publishing, times: 2, then: [publishing = true, send event]}
  mark: {by: relay, when: publishing, times: 2, then: [marked = true, publishing = false]}
  apply: {by: consumer, on: event, then: applied = applied + 1}
crashes: {relay: {forgets: [publishing]}}
properties:
  once: {always: consumer.applied <= 1}
