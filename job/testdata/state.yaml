# Frozen: every key for state, data and crashes. Stored jobs like this one must always be read the same way.
sccheck: 1
name: Orders
roles: {shop: one, buyer: buyers, bank: 1}
define:
  one: 1
  buyers: one + 1
  order_id: 1..buyers
  stages: [idle, sold, none]
  over(s): s in (sold, none)
  busy: any(stage(b, n) != idle for b in buyer for n in order_id)
vars:
  shop:
    stage(buyer, order_id): stages
    stock: {values: 0..3, start: buyers}
    last: buyer
    told(buyer): bool
  buyer:
    mood: {values: [glad, idle], start: idle}
commitments:
  goods: {debtor: shop, creditor: buyer, with: {n: order_id}, once: true, if: [pay, notice], then: parcel, within: 3}
  fee: {debtor: shop, creditor: bank, initially: accepted}
  swap: {debtor: buyer, creditor: shop, with: {kind: [glad, idle], big: bool}}
messages:
  parcel: {from: shop, to: buyer, with: {n: order_id, stage: stages}}
  notice: {from: bank, to: shop}
  off: {from: shop, to: buyer, with: {n: 1..1}, say: [cancel goods(n), "reject adopt swap(glad, true)"]}
moves:
  pay: {by: buyer, with: {n: order_id}, say: create goods(n), times: buyers}
  gossip: {by: buyer, to: buyer, when: self < peer and age(parcel) <= one}
  barter: {by: buyer, say: "propose adopt swap(idle, 0)"}
  waive: {by: buyer, say: release goods(one), urgency: optional}
  serve:
    by: shop
    on: pay
    when: not over(stage(peer, pay.n))
    then:
      - stage(peer, pay.n) = sold
      - stock = stock - 1 if stock > 0 else assert false
      - last = peer
      - send parcel(stage = sold, n = pay.n)
  ignore: {by: shop, on: pay, urgency: optional}
  tell: {by: shop, peer: buyer, when: not told and age(tell) < 4, then: told = true}
  settle: {by: shop, do: fulfil fee, then: send off(n = 1) to last if last != none}
  recover: {by: shop, on: restart, then: [send off(n = 1) to all, told(b) = false for b in buyer if b != last]}
  rest: {by: bank}
network: {lose: one, reliable: [parcel, pay]}
crashes:
  shop: {forgets: [stage, goods], times: 2, down: unbounded}
  buyer: {forgets: [], down: forever}
check: [aligned, handled]
properties:
  calm: {finally: not shop.busy or shop.down or bank.made(rest)}
  prompt: {for: "b in buyer, n in order_id", whenever: b.active(goods(n)), eventually: b.fulfilled(goods(n)), within: buyers}
expect: {in_range: violated}
log: {message: event.type, conversation: trace, with: {n: body.order}, names: {order.paid: pay}, tick: 30s}
variants:
  small: {define.buyers: 1, "vars.shop.stage(buyer, order_id)": [idle, sold, none, lost]}
  safe: {from: small, crashes.buyer: null, crashes.shop.down: one, log: null, check: []}
