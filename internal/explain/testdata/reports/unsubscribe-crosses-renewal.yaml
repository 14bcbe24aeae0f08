# crossed: a customer cancels just as billing renews, and the two disagree for good on whether the plan is owed.
sccheck: 1
roles: {customer: 1, billing: 1}
commitments:
  plan: {debtor: billing, creditor: customer, initially: accepted}
moves:
  unsubscribe: {by: customer, say: release plan, urgency: optional}
  renew: {by: billing, say: create plan, when: accepted(plan), urgency: optional}
network: {order: fifo}
check: [same_commitments]
