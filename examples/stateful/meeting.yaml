sccheck: 1
name: Meeting scheduling among peers
about: >-
  After Sen and Durfee's "A Formal Study of Distributed Meeting Scheduling": everyone may host, and anyone may be
  invited. A host who leaves a proposed slot open can accept another meeting in it, and is then booked twice.
roles: {person: 3}
define:
  slots: 2
  diary: 1..slots
  free(t): not any(meets(p, t) for p in person)
vars:
  person:
    meets(person, diary): bool
    offered: 0..slots             # the slot of my unanswered invitation; 0 if there is none
messages:
  yes: {from: person, to: person, with: {slot: diary}}
  no:  {from: person, to: person}
moves:
  invite:
    by: person
    to: person
    with: {slot: diary}
    when: free(slot) and not any(sent(invite, p) for p in person)     # each hosts one meeting
    then: offered = slot
  agree:
    by: person
    on: invite
    when: free(invite.slot)
    then: ["meets(peer, invite.slot) = true", send yes(slot = invite.slot)]
  decline: {by: person, on: invite, when: not free(invite.slot), then: send no}
  book:    {by: person, on: yes, then: ["meets(peer, yes.slot) = true", offered = 0]}
  give_up: {by: person, on: no, then: offered = 0}
network: {order: fifo}
properties:
  no_clash:
    always: all(count(p.meets(q, t) for q in person) <= 1 for p in person for t in diary)
  mutual:
    finally: all(p.meets(q, t) == q.meets(p, t) for p in person for q in person for t in diary)
  full_diary:
    possible: any(all(any(p.meets(q, t) for q in person) for t in diary) for p in person)
expect: {no_clash: violated}
variants:
  hold_slot:                      # the repair; its price is that invitations that cross can all be declined
    define.free(t): offered != t and not any(meets(p, t) for p in person)
    properties.all_declined.possible: all(any(p.received(no, q) for q in person) for p in person)
    expect: {}
