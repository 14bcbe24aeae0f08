# lost: one lost heartbeat makes the standby take over from a primary that is alive.
sccheck: 1
roles: {primary: 1, standby: 1}
vars: {standby: {active: bool}}
moves:
  beat: {by: primary, to: standby, times: 3, when: not sent(beat) or age(beat) >= 1, urgency: immediate}
  take_over: {by: standby, when: received(beat) and age(beat) > 1, urgency: immediate, then: active = true}
network: {order: fifo, delay: 0, lose: 1}
properties:
  no_split: {never: standby.active and primary.sent(beat) < 3}
  no_split_at_all: {never: standby.active and standby.received(beat) < 2}
