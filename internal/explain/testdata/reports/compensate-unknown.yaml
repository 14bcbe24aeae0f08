# timeout: a saga takes a slow payment for a failed one and does not refund it.
sccheck: 1
roles: {saga: 1, bank: 1, stock: 1}
vars:
  saga: {state: [new, reserving, paying, done, failed]}
  bank: {charged: bool}
  stock: {held: bool}
messages:
  reserve: {from: saga, to: stock}
  reserved: {from: stock, to: saga}
  free: {from: saga, to: stock}
  charge: {from: saga, to: bank}
  receipt: {from: bank, to: saga}
moves:
  begin: {by: saga, then: [state = reserving, send reserve]}
  hold: {by: stock, on: reserve, then: [held = true, send reserved]}
  pay: {by: saga, on: reserved, then: [state = paying, send charge]}
  debit: {by: bank, on: charge, then: [charged = true, send receipt]}
  finish: {by: saga, on: receipt, when: state == paying, then: state = done}
  give_up: {by: saga, when: state == paying and age(charge) > 1, then: [state = failed, send free]}
  drop: {by: stock, on: free, then: held = false}
network: {order: unordered, delay: 2}
crashes: {stock: {forgets: [], down: 0}}
properties:
  no_charge_for_nothing: {never: saga.state == failed and bank.charged}
