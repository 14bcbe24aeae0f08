# crossed: one client reads the stock while the other's write is on its way, and both sell the last item.
sccheck: 1
roles: {client: 2, store: 1}
vars:
  store: {stock: {values: 0..1, start: 1}, sold: 0..2}
messages:
  level: {from: store, to: client, with: {n: 0..1}}
moves:
  read: {by: client, to: store}
  tell: {by: store, on: read, then: send level(n = stock)}
  buy: {by: client, on: level, to: store, when: level.n > 0}
  write: {by: store, on: buy, then: [stock = 0, sold = sold + 1]}
properties:
  not_oversold: {always: store.sold <= 1}
