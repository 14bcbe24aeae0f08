# crossed: the order service refunds a cancelled order while the warehouse is shipping it.
sccheck: 1
roles: {orders: 1, warehouse: 1}
vars:
  orders: {state: [open, cancelled, shipped]}
  warehouse: {state: [idle, picking, stopped, gone]}
messages:
  pick: {from: orders, to: warehouse}
  stop: {from: orders, to: warehouse}
  left: {from: warehouse, to: orders}
moves:
  place: {by: orders, then: send pick}
  refund: {by: orders, when: state == open and made(place), urgency: optional, then: [state = cancelled, send stop]}
  begin: {by: warehouse, on: pick, then: state = picking}
  ship: {by: warehouse, when: state == picking, then: [state = gone, send left]}
  halt: {by: warehouse, on: stop, when: state == picking, then: state = stopped}
  close: {by: orders, on: left, when: state == open, then: state = shipped}
properties:
  no_free_goods: {never: orders.state == cancelled and warehouse.state == gone}
  agreed: {finally: (orders.state == shipped) == (warehouse.state == gone)}
