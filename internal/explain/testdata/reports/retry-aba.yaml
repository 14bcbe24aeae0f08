# lost: the reply to a delete is lost, and its retry deletes the object that someone has created since.
sccheck: 1
roles: {janitor: 1, owner: 1, store: 1}
vars: {store: {generation: {values: 0..2, start: 1}}}
messages:
  delete: {from: janitor, to: store}
  deleted: {from: store, to: janitor}
  create: {from: owner, to: store}
moves:
  sweep: {by: janitor, times: 2, when: not received(deleted) and (not sent(delete) or age(delete) > 2), then: send delete}
  erase: {by: store, on: delete, then: [assert generation != 2, generation = 0, send deleted]}
  recreate: {by: owner, then: send create}
  insert: {by: store, on: create, when: generation == 0, then: generation = 2}
network: {delay: 1, lose: 1}
