sccheck: 1
name: Contract net with a real bidder
about: >-
  A manager calls for bids, awards the work, and may call it off. The queue between them can be slower than a
  deadline, and can deliver a message twice. Replies name what they answer, and count from when they were sent.
roles: {manager: 1, bidder: 2}
commitments:
  bid:  {debtor: bidder, creditor: manager}
  work: {debtor: bidder, creditor: manager}
moves:
  call:    {by: manager, say: propose adopt bid within 1}
  join:    {by: bidder, say: accept adopt bid, urgency: timely}
  decline: {by: bidder, say: reject adopt bid, urgency: timely}
  submit:  {by: bidder, do: fulfil bid}
  award:
    by: manager
    say: propose adopt work within 1
    when: fulfilled(bid) and not any(sent(award, b) for b in bidder)
  sign:    {by: bidder, say: accept adopt work, urgency: timely}
  finish:  {by: bidder, do: fulfil work}
  cancel:  {by: manager, say: propose discharge work within 1, when: active(work), urgency: optional}
  release: {by: bidder, say: accept discharge work, urgency: timely}
replies: {match: id, timed: sent}
network: {order: fifo, delay: 2, duplicate: 1}
properties:
  one_contractor:
    always: count(b.accepted(work) for b in bidder) <= 1
  can_call_off:
    possible: any(manager.cancelled(work, b) for b in bidder)
