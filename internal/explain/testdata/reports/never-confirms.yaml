# silent: the buyer need not confirm, and nothing else releases the money.
sccheck: 1
roles: {buyer: 1, escrow: 1}
vars: {escrow: {holding: bool}}
moves:
  deposit: {by: buyer, to: escrow}
  confirm: {by: buyer, to: escrow, when: sent(deposit), urgency: optional}
  hold: {by: escrow, on: deposit, then: holding = true}
  release: {by: escrow, on: confirm, then: holding = false}
properties:
  released: {finally: not escrow.holding}
