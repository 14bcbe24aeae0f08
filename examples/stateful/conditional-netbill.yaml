sccheck: 1
name: NetBill with conditional commitments
about: >-
  NetBill as three promises, after Yolum and Singh's "Flexible Protocol Specification and Execution", with deadlines
  added. Each party times a deadline from what it has seen, so a debtor can be punctual and its creditor call it late.
roles: {customer: 1, merchant: 1}
define: {term: 3}
commitments:
  to_deliver: {debtor: merchant, creditor: customer, if: agree, then: goods, within: term}
  to_pay:     {debtor: customer, creditor: merchant, if: goods, then: epo, within: term}
  to_receipt: {debtor: merchant, creditor: customer, if: epo, then: receipt, within: term, once: true}
messages:
  goods: {from: merchant, to: customer, say: create to_receipt}   # encrypted; the receipt carries the key
moves:                            # no order is laid down: the commitments say what must follow
  request: {by: customer, to: merchant, when: not accepted(to_deliver) and not received(goods), urgency: optional}
  quote:   {by: merchant, say: [create to_deliver, create to_receipt], when: not sent(goods), urgency: optional}
  agree:   {by: customer, say: create to_pay, urgency: optional}
  sample:  {by: merchant, when: not sent(goods) and not active(to_deliver), then: send goods, urgency: optional}
  ship:    {by: merchant, when: active(to_deliver), then: send goods, urgency: timely}
  epo:     {by: customer, to: merchant, when: active(to_pay), urgency: timely}    # electronic payment order
  receipt: {by: merchant, to: customer, when: active(to_receipt), urgency: timely}
network: {order: fifo, delay: 1}
check: [aligned]
properties:
  debtors_on_time:
    never: merchant.violated(to_deliver) or customer.violated(to_pay) or merchant.violated(to_receipt)
  no_complaints:
    never: customer.violated(to_deliver) or merchant.violated(to_pay) or customer.violated(to_receipt)
  payer_gets_key: {whenever: customer.sent(epo), eventually: customer.received(receipt)}
  by_the_book:    {possible: customer.sent(request) and merchant.made(ship) and customer.fulfilled(to_receipt)}
  without_quote:  {possible: customer.fulfilled(to_receipt) and not merchant.sent(quote)}
  goods_first:    {possible: customer.received(goods) and not customer.sent(agree)}
expect: {aligned: violated, no_complaints: violated}
variants:
  prompt:                         # the repair: act at once, and let the term cover a round trip
    moves.ship.urgency: immediate
    moves.epo.urgency: immediate
    moves.receipt.urgency: immediate
    expect: {}
  prompt_but_far:                 # a round trip of four ticks does not fit in three
    from: prompt
    network.delay: 2
    expect: {aligned: violated, no_complaints: violated}
