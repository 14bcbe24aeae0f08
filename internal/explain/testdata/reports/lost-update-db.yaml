# crossed: two requests both read the balance before either has written it, and one withdrawal is forgotten.
sccheck: 1
roles: {handler: 2, db: 1}
vars: {db: {balance: {values: 0..2, start: 2}}, handler: {seen: 0..2, has_read: bool}}
messages:
  select: {from: handler, to: db}
  row: {from: db, to: handler, with: {n: 0..2}}
  update: {from: handler, to: db, with: {n: 0..2}}
moves:
  begin: {by: handler, then: send select}
  read: {by: db, on: select, then: send row(n = balance)}
  keep: {by: handler, on: row, then: [seen = row.n, has_read = true]}
  debit: {by: handler, when: has_read and seen > 0, then: send update(n = seen - 1)}
  write: {by: db, on: update, then: balance = update.n}
network: {delay: 0}
properties:
  both_count: {finally: db.balance == 0}
