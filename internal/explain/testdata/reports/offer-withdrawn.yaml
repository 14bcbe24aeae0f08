# crossed: the seller withdraws its offer while the payment is on its way, so the buyer expects goods that the seller does not owe.
sccheck: 1
roles: {seller: 1, buyer: 1}
commitments:
  ship: {debtor: seller, creditor: buyer, if: pay, then: goods}
messages:
  goods: {from: seller, to: buyer}
  lapse: {from: seller, to: buyer}
moves:
  offer: {by: seller, say: create ship}
  pay: {by: buyer, to: seller, when: conditional(ship), urgency: optional}
  reprice: {by: seller, when: conditional(ship), urgency: optional, then: send lapse}
  deliver: {by: seller, when: active(ship), then: send goods}
  forget: {by: buyer, when: received(lapse) and conditional(ship), say: release ship, urgency: immediate}
  drop: {by: seller, when: sent(lapse), say: cancel ship, urgency: immediate}
network: {order: fifo}
check: [aligned]
properties:
  paid_is_served: {finally: buyer.sent(pay) implies buyer.received(goods)}
