# overtaken: an invalidation overtakes the answer to an earlier read, which then fills the cache with the old value.
sccheck: 1
roles: {cache: 1, db: 1}
vars:
  cache: {held: 0..2}
  db: {value: {values: 1..2, start: 1}}
messages:
  row: {from: db, to: cache, with: {v: 1..2}}
  invalidate: {from: db, to: cache}
moves:
  read: {by: cache, to: db}
  answer: {by: db, on: read, then: send row(v = value)}
  update: {by: db, then: [value = 2, send invalidate]}
  fill: {by: cache, on: row, then: held = row.v}
  drop: {by: cache, on: invalidate, then: held = 0}
network: {order: unordered}
properties:
  fresh: {finally: cache.held == 0 or cache.held == db.value}
