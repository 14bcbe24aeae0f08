# duplicated: a repeated unlock frees the lock that another client has taken since.
sccheck: 1
roles: {lock: 1, client: 3}
vars:
  lock: {taken: bool}
  client: {inside: bool}
messages:
  granted: {from: lock, to: client}
moves:
  acquire: {by: client, to: lock}
  grant: {by: lock, on: acquire, when: not taken, then: [taken = true, send granted]}
  enter: {by: client, on: granted, then: inside = true}
  unlock: {by: client, to: lock, when: inside, then: inside = false}
  free: {by: lock, on: unlock, then: taken = false}
network: {order: fifo, duplicate: 1, reliable: [acquire, granted]}
properties:
  exclusive: {always: count(c.inside for c in client) <= 1}
