sccheck: 1
name: A quote that lapses
roles: {buyer: 1, shop: 1}
define: {valid: 40}
vars:
  shop: {sold(1..2): bool, quoted: bool}
messages:
  quote:  {from: shop, to: buyer}
  ship:   {from: shop, to: buyer, with: {item: 1..2, express: bool}}
  sorry:  {from: shop, to: buyer, with: {why: [lapsed, busy]}}
moves:
  ask:    {by: buyer, to: shop}
  order:  {by: buyer, to: shop, with: {item: 1..2}, when: received(quote)}
  offer:  {by: shop, on: ask, then: [quoted = true, send quote]}
  sell:
    by: shop
    on: order
    when: quoted and age(quote) <= valid
    then: [sold(order.item) = true, "send ship(item = order.item, express = false)"]
  refuse: {by: shop, on: order, with: {why: [lapsed, busy]}, then: send sorry(why = why)}
crashes:
  shop: {forgets: [quoted]}
properties:
  can_buy: {possible: buyer.received(ship)}
