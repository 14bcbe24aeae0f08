# crash: a consumer commits its offset and dies before it has done the work.
sccheck: 1
roles: {broker: 1, consumer: 1}
vars:
  broker: {committed: bool}
  consumer: {buffer: bool, done: bool}
messages:
  record: {from: broker, to: consumer}
  commit: {from: consumer, to: broker}
  fetch: {from: consumer, to: broker}
moves:
  poll: {by: consumer, then: send fetch}
  resume: {by: consumer, on: restart, then: send fetch}
  serve: {by: broker, on: fetch, when: not committed, then: send record}
  take: {by: consumer, on: record, then: [buffer = true, send commit]}
  work: {by: consumer, when: buffer, times: 2, then: [buffer = false, done = true]}
  note: {by: broker, on: commit, then: committed = true}
network: {order: unordered}
crashes: {consumer: {forgets: [buffer]}}
properties:
  processed: {finally: consumer.done}
