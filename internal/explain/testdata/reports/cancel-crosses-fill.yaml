# crossed: the trader's cancel and the exchange's fill pass each other, and the trader drops the fill of an order it thinks is gone.
sccheck: 1
roles: {trader: 1, exchange: 1}
vars:
  trader: {order: [new, live, gone, filled], position: 0..1}
  exchange: {book: [empty, resting, traded, pulled]}
messages:
  place: {from: trader, to: exchange}
  placed: {from: exchange, to: trader}
  pull: {from: trader, to: exchange}
  fill: {from: exchange, to: trader}
moves:
  submit: {by: trader, then: send place}
  rest: {by: exchange, on: place, then: [book = resting, send placed]}
  go_live: {by: trader, on: placed, then: order = live}
  withdraw: {by: trader, when: order == live, urgency: optional, then: [order = gone, send pull]}
  match: {by: exchange, when: book == resting, urgency: optional, then: [book = traded, send fill]}
  remove: {by: exchange, on: pull, then: book = pulled if book == resting}
  book_fill: {by: trader, on: fill, when: order == live, then: [order = filled, position = 1]}
check: [handled]
properties:
  positions_agree: {finally: (exchange.book == traded) == (trader.position == 1)}
