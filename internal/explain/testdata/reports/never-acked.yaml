# silent: a consumer that neither acknowledges nor rejects its message holds up the queue for ever.
sccheck: 1
roles: {broker: 1, consumer: 1}
vars: {broker: {ready: {values: 0..2, start: 2}, unacked: 0..1}, consumer: {holding: bool}}
messages:
  item: {from: broker, to: consumer}
  ack: {from: consumer, to: broker}
moves:
  push: {by: broker, times: 2, when: ready > 0 and unacked == 0, then: [ready = ready - 1, unacked = 1, send item]}
  take: {by: consumer, on: item, then: holding = true}
  finish: {by: consumer, times: 2, when: holding, urgency: optional, then: [holding = false, send ack]}
  clear: {by: broker, on: ack, then: unacked = 0}
properties:
  drained: {finally: broker.ready == 0}
