# crossed: the merchant refunds while the notice of a chargeback is on its way, and the customer is paid back twice.
sccheck: 1
roles: {merchant: 1, acquirer: 1, customer: 1}
vars: {acquirer: {returned: 0..2}, merchant: {disputed: bool}}
messages:
  complain: {from: customer, to: merchant}
  dispute: {from: customer, to: acquirer}
  notice: {from: acquirer, to: merchant}
  refund: {from: merchant, to: acquirer}
moves:
  write_in: {by: customer, urgency: optional, then: send complain}
  call_bank: {by: customer, urgency: optional, then: send dispute}
  charge_back: {by: acquirer, on: dispute, when: returned == 0, then: [returned = returned + 1, send notice]}
  flag: {by: merchant, on: notice, then: disputed = true}
  make_good: {by: merchant, on: complain, when: not disputed, then: send refund}
  credit: {by: acquirer, on: refund, then: returned = returned + 1}
properties:
  once: {always: acquirer.returned <= 1}
