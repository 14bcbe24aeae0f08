# duplicated: a repeat arrives after its key has left the window in which repeats are recognised.
sccheck: 1
roles: {producer: 1, queue: 1}
vars: {queue: {remembered: bool, stored: 0..2}}
messages:
  put: {from: producer, to: queue}
moves:
  publish: {by: producer, then: send put}
  enqueue: {by: queue, on: put, then: [stored = stored + 1 if not remembered, remembered = true]}
  evict: {by: queue, when: remembered and age(put) > 1, then: remembered = false}
network: {duplicate: 1}
properties:
  once: {always: queue.stored <= 1}
