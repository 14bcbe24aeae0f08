# timeout: the client retries while the first request is only slow, and the order is placed twice.
sccheck: 1
roles: {client: 1, shop: 1}
vars: {shop: {orders: 0..2}}
messages:
  order: {from: client, to: shop}
  placed: {from: shop, to: client}
moves:
  try: {by: client, when: not received(placed) and (not sent(order) or age(order) > 1), times: 2, then: send order}
  place: {by: shop, on: order, then: [orders = orders + 1, send placed]}
network: {order: fifo, delay: 2}
properties:
  once: {always: shop.orders <= 1}
