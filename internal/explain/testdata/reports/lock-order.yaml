# none: two transactions take two locks in opposite orders, and each waits for the other.
sccheck: 1
roles: {t1: 1, t2: 1, db: 1}
define: {who: [nobody, one, two]}
vars: {db: {a: who, b: who}}
moves:
  begin1: {by: t1, to: db}
  begin2: {by: t2, to: db}
  first1: {by: db, when: "received(begin1) and a == nobody", then: a = one}
  second1: {by: db, when: a == one and b == nobody, then: a = nobody}
  first2: {by: db, when: "received(begin2) and b == nobody", then: b = two}
  second2: {by: db, when: b == two and a == nobody, then: b = nobody}
properties:
  both_end: {finally: db.made(second1) and db.made(second2)}
