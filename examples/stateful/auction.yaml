sccheck: 1
name: English auction
about: >-
  After the FIPA English Auction Interaction Protocol Specification: a bid commits the bidder to pay the price called,
  if the lot is sold to it. A bid that crosses the hammer is the highest, yet loses, and its bidder is never let off.
roles: {seller: 1, bidder: 2}
define: {top: 3, prices: 1..top}
commitments:
  pay: {debtor: bidder, creditor: seller, with: {price: prices}, if: sold, then: remit}
vars:
  seller: {high: 0..top, leader: bidder, closed: bool}
messages:
  call:    {from: seller, to: bidder, with: {price: prices}}
  bid:     {from: bidder, to: seller, with: {price: prices}, say: create pay(price)}
  let_off: {from: seller, to: bidder, with: {price: prices}, say: release pay(price)}
  sold:    {from: seller, to: bidder, with: {price: prices}}
  remit:   {from: bidder, to: seller, with: {price: prices}}
moves:
  begin: {by: seller, then: send call(price = 1) to all, urgency: immediate}
  nod:   {by: bidder, on: call, then: send bid(price = call.price), times: top, urgency: optional}
  take:
    by: seller
    on: bid
    when: not closed and bid.price > high
    then:
      - send let_off(price = high) to leader if leader != none
      - high = bid.price
      - leader = peer
      - send call(price = high + 1) to b for b in bidder if b != leader and high < top
  turn_down: {by: seller, on: bid, when: not closed and bid.price <= high, then: send let_off(price = bid.price)}
  hammer:
    by: seller
    when: all(age(call, b) > 1 for b in bidder)
    then: [closed = true, send sold(price = high) to leader if leader != none]
  settle: {by: bidder, on: sold, then: send remit(price = sold.price)}
network: {order: fifo, delay: 1}
check: [aligned]
properties:
  highest_wins:
    finally: not any(b.accepted(pay(p)) or b.cancelled(pay(p)) for b in bidder for p in prices if p > seller.high)
  losers_freed: {finally: not any(b.conditional(pay(p)) for b in bidder for p in prices)}
  bidding_war:  {possible: any(b.fulfilled(pay(top)) for b in bidder)}
expect: {highest_wins: violated, losers_freed: violated}
variants:
  reject_late:                    # FIPA's answer: the late bidder is told and is free, but its bid still loses
    moves.turn_down.when: closed or bid.price <= high
    expect: {highest_wins: violated}
  going_going_gone:               # the repair: wait out a whole round trip after the last call
    moves.hammer.when: all(age(call, b) > 2 for b in bidder)
    expect: {}
