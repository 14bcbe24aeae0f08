# none: after the second step is refused, nothing undoes the first.
sccheck: 1
roles: {saga: 1, hotel: 1, airline: 1}
vars:
  saga: {outcome: [running, done, failed]}
  hotel: {booked: bool}
messages:
  fly: {from: saga, to: airline}
  unbook: {from: saga, to: hotel}
moves:
  book: {by: saga, to: hotel}
  booked_ok: {by: hotel, on: book, to: saga, then: booked = true}
  next: {by: saga, on: booked_ok, then: send fly}
  seat: {by: airline, on: fly, to: saga}
  full: {by: airline, on: fly, to: saga}
  succeed: {by: saga, on: seat, then: outcome = done}
  fail: {by: saga, on: full, then: outcome = failed}
  compensate: {by: saga, when: outcome == failed and received(seat), then: send unbook}
  release: {by: hotel, on: unbook, then: booked = false}
properties:
  atomic: {finally: saga.outcome == failed implies not hotel.booked}
