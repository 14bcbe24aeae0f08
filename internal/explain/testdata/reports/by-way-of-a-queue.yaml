# overtaken: a delete that goes straight to the index overtakes a write that goes through a queue, which brings the entry back.
sccheck: 1
roles: {app: 1, queue: 1, index: 1}
vars: {index: {present: bool}}
messages:
  upsert: {from: queue, to: index}
moves:
  write: {by: app, to: queue}
  delete: {by: app, to: index, when: sent(write)}
  forward: {by: queue, on: write, then: send upsert}
  store: {by: index, on: upsert, then: present = true}
  erase: {by: index, on: delete, then: present = false}
properties:
  stays_deleted: {finally: not index.present}
