# none: each refund is checked against the charge, and not against what is left of it.
sccheck: 1
roles: {merchant: 1, psp: 1}
vars: {psp: {refunded: 0..4}}
messages:
  refund: {from: merchant, to: psp, with: {amount: 1..2}}
  done: {from: psp, to: merchant}
moves:
  ask: {by: merchant, times: 2, with: {n: 1..2}, then: send refund(amount = n)}
  pay_back: {by: psp, on: refund, when: refund.amount <= 2, then: [refunded = refunded + refund.amount, send done]}
network: {order: unordered, lose: 1}
properties:
  within_charge: {always: psp.refunded <= 2}
