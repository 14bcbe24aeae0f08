# lost: the acknowledgement is lost, the producer sends again, and the broker appends twice.
sccheck: 1
roles: {producer: 1, broker: 1}
vars: {broker: {entries: 0..2}}
messages:
  produce: {from: producer, to: broker}
  ack: {from: broker, to: producer}
moves:
  write: {by: producer, when: not received(ack) and (not sent(produce) or age(produce) > 2), times: 2, then: send produce}
  append: {by: broker, on: produce, then: [entries = entries + 1, send ack]}
network: {order: fifo, delay: 1, lose: 1}
properties:
  once: {always: broker.entries <= 1}
