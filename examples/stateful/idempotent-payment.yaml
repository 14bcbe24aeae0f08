sccheck: 1
name: Idempotent payment
about: >-
  A client retries a payment under one key, as in the IETF draft "The Idempotency-Key HTTP Header Field". A server
  that crashes after charging the card, but before recording the result, charges it again on the retry.
roles: {client: 1, server: 1, cards: 1}
define: {keys: 1..3}
vars:
  server: {busy(keys): bool, done(keys): bool, calling: bool}   # for each key: a lock in memory, a result on disk
  cards:  {seen(keys): bool, charges: 0..3}
messages:
  pay:     {from: client, to: server, with: {key: keys}}
  charge:  {from: server, to: cards, with: {key: keys}}
  charged: {from: cards, to: server, with: {key: keys}}
  paid:    {from: server, to: client}
moves:
  try: {by: client, when: not received(paid) and (not sent(pay) or age(pay) > 4), times: 3, then: send pay(key = 1)}
  begin:                          # a retry that finds the key busy is turned away (409 Conflict)
    by: server
    on: pay
    when: not busy(pay.key) and not done(pay.key)
    then: [busy(pay.key) = true, calling = true, send charge(key = pay.key)]
  debit:
    by: cards
    on: charge
    then: [charges = charges + 1, seen(charge.key) = true, send charged(key = charge.key)]
  record:
    by: server
    on: charged
    when: calling                 # otherwise the call that waited for this died in the crash
    then: [done(charged.key) = true, busy(charged.key) = false, calling = false, send paid]
  replay: {by: server, on: pay, when: done(pay.key), then: send paid}
network: {order: unordered, delay: 1, lose: 1, reliable: [charge, charged]}
crashes:
  server: {forgets: [busy, calling], down: 1}
properties:
  charged_once:  {always: cards.charges <= 1}
  gets_receipt:  {whenever: cards.charges > 0, eventually: client.received(paid)}
  retry_works:   {possible: client.sent(pay) > 1 and client.received(paid) and cards.charges == 1}
expect: {charged_once: violated}
variants:
  lock_on_disk:                   # no second charge, but the key stays busy for ever
    crashes.server.forgets: [calling]
    expect: {gets_receipt: violated}
  key_passed_on:                  # the repair: the card network honours the key too
    moves.debit.when: not seen(charge.key)
    moves.repeat: {by: cards, on: charge, when: seen(charge.key), then: send charged(key = charge.key)}
    expect: {}
  fresh_keys:                     # with a new key for each try, one lost receipt is enough
    moves.try.then: send pay(key = made(try))
    crashes: null
