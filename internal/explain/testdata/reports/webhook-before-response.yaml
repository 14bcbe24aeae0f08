# overtaken: the webhook arrives before the response that carries the payment's id, finds no such payment and is dropped.
sccheck: 1
roles: {shop: 1, api: 1, hooks: 1}
vars: {shop: {payment: [unknown, pending, paid]}}
messages:
  create: {from: shop, to: api}
  created: {from: api, to: shop}
  enqueue: {from: api, to: hooks}
  succeeded: {from: hooks, to: shop}
moves:
  checkout: {by: shop, then: send create}
  charge: {by: api, on: create, then: [send created, send enqueue]}
  notify: {by: hooks, on: enqueue, then: send succeeded}
  save: {by: shop, on: created, then: payment = pending}
  settle: {by: shop, on: succeeded, when: payment == pending, then: payment = paid}
  not_found: {by: shop, on: succeeded, when: payment == unknown}
properties:
  paid: {finally: shop.payment == paid}
