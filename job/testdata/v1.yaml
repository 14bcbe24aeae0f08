# Format version 1, with every key. Every later release must read this file as v1.txt says: never edit either.
sccheck: 1
name: Courier
about: Every key of the format, in one job.
roles: {shop: 1, courier: 2, bank: 1}
commitments:
  parcel: {debtor: courier, creditor: shop}
  letter: {debtor: courier, creditor: shop}
  fee: {debtor: shop, creditor: bank}
moves:
  book:
    by: shop
    say: propose adopt parcel within 1..3
    when: not any(open(book, c) or accepted(parcel, c) for c in courier if c != peer)
    times: 2
  take: {by: courier, say: accept adopt parcel, urgency: timely}
  refuse: {by: courier, say: reject adopt parcel, urgency: optional}
  haggle: {by: courier, say: counter adopt parcel with adopt letter within 2, when: expired(book) + refused(book) > 0}
  swap: {by: shop, say: [accept adopt letter, propose discharge parcel within 0], urgency: immediate}
  bring: {by: courier, do: fulfil parcel, when: age(book) <= 4}
  drop: {by: shop, do: violate parcel, when: sent(book) - agreed(book) >= 1 implies received(take) == 0}
  notify: {by: shop, to: bank, urgency: eventual}
replies: {match: {shop: oldest, courier: earliest-deadline}, admit: sound, timed: sent}
network: {order: fifo, delay: 2, lose: 1, duplicate: 3}
clocks: {courier: -1, bank: 2}
check: [shared_state, same_commitments, consent, sound_replies]
properties:
  one_courier: {always: count(c.active(parcel) for c in courier) < 2}
  no_mess: {never: bank.performed(fee) and shop.failed(fee)}
  arrives: {possible: "sum(shop.fulfilled(parcel, c) for c in courier)"}
  closed: {finally: all(not c.violated(parcel) or c.cancelled(parcel) for c in courier)}
  answered: {for: "c in courier, s in shop", whenever: "s.open(book, c)", eventually: quiet or false}
expect: {consent: violated, arrives: holds}
variants:
  plain:
    roles.courier: any
    replies: null
    network: {order: unordered, delay: unbounded}
    moves.haggle: null
    check: []
    expect: {}
