# silent: the customer closes the tab before the redirect, and nothing else completes the order.
sccheck: 1
roles: {customer: 1, psp: 1, shop: 1}
vars: {psp: {captured: bool}, shop: {order: [pending, paid]}}
messages:
  card: {from: customer, to: psp}
  redirect: {from: psp, to: customer}
  landed: {from: customer, to: shop}
moves:
  pay: {by: customer, then: send card}
  capture: {by: psp, on: card, then: [captured = true, send redirect]}
  follow: {by: customer, when: received(redirect), urgency: optional, then: send landed}
  complete: {by: shop, on: landed, then: order = paid}
properties:
  completed: {whenever: psp.captured, eventually: shop.order == paid}
