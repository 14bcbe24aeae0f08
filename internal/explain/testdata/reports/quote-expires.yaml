# late: the customer pays within the deadline, but the payment is in transit when the biller's deadline passes.
sccheck: 1
roles: {biller: 1, customer: 1}
commitments:
  bill: {debtor: customer, creditor: biller, if: invoice, then: transfer, within: 2, initially: accepted}
moves:
  invoice: {by: biller, to: customer}
  transfer: {by: customer, to: biller, when: active(bill), urgency: immediate}
network: {order: fifo, delay: 2}
check: [aligned]
properties:
  no_fee: {never: biller.violated(bill)}
