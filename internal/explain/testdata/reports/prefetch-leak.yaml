# lost: a nack is lost, the broker goes on counting the message as outstanding, and the consumer starves.
sccheck: 1
roles: {broker: 1, consumer: 1}
vars:
  broker: {queued: {values: 0..2, start: 2}, outstanding: 0..1}
  consumer: {handled: 0..2}
messages:
  deliver: {from: broker, to: consumer}
  nack: {from: consumer, to: broker}
moves:
  push: {by: broker, when: queued > 0 and outstanding == 0, times: 2, then: [queued = queued - 1, outstanding = 1, send deliver]}
  consume: {by: consumer, on: deliver, then: [handled = handled + 1, send nack]}
  settle: {by: broker, on: nack, then: outstanding = 0}
network: {order: fifo, lose: 1, reliable: [deliver]}
properties:
  drained: {finally: consumer.handled == 2}
