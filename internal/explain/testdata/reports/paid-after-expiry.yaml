# timeout: the shop expires an order while the news that it was paid is on its way.
sccheck: 1
roles: {shop: 1, gateway: 1}
vars:
  shop: {order: [none, waiting, paid, expired]}
  gateway: {captured: bool}
messages:
  checkout: {from: shop, to: gateway}
  webhook: {from: gateway, to: shop}
moves:
  open: {by: shop, then: [order = waiting, send checkout]}
  capture: {by: gateway, when: received(checkout) and age(checkout) <= 1, urgency: optional, then: [captured = true, send webhook]}
  settle: {by: shop, on: webhook, when: order == waiting, then: order = paid}
  expire: {by: shop, when: order == waiting and age(checkout) > 2, then: order = expired}
network: {order: fifo, delay: 1}
properties:
  paid_means_paid: {finally: gateway.captured implies shop.order == paid}
