sccheck: 1
name: Travel saga
about: >-
  After Garcia-Molina and Salem's "Sagas": book two suppliers in turn, and after a refusal or a crash compensate for
  every step begun. A compensation that overtakes its booking finds nothing to undo, and the booking then stands.
roles: {coordinator: 1, supplier: 2}
commitments:
  booking: {debtor: supplier, creditor: coordinator}
vars:
  coordinator:
    outcome: [running, committed, aborted]
    log(supplier): [idle, begun, booked]
moves:
  book:
    by: coordinator
    say: propose adopt booking
    when: outcome == running and all(log(s) != begun for s in supplier)
    then: log(peer) = begun
  confirm:  {by: supplier, on: book, say: accept adopt booking, when: not cancelled(booking)}
  sold_out: {by: supplier, on: book, say: reject adopt booking}
  note:     {by: coordinator, on: confirm, then: log(peer) = booked}
  commit:
    by: coordinator
    when: outcome == running and all(log(s) == booked for s in supplier)
    then: outcome = committed
  abort:    {by: coordinator, on: sold_out, when: outcome == running, then: outcome = aborted}
  recover:  {by: coordinator, on: restart, when: outcome == running, then: outcome = aborted}
  undo:     {by: coordinator, say: release booking, when: outcome == aborted and log(peer) != idle}
network: {order: unordered}
crashes:
  coordinator: {forgets: []}      # the log is on disk, but replies that arrive while it is down are gone
check: []
properties:
  all_or_nothing:
    finally: all(s.accepted(booking) == (coordinator.outcome == committed) for s in supplier)
  books_agree:    {finally: "all(s.accepted(booking) == coordinator.accepted(booking, s) for s in supplier)"}
  can_commit:     {possible: coordinator.outcome == committed}
  can_compensate: {possible: any(s.sent(confirm) and s.cancelled(booking) for s in supplier)}
expect: {all_or_nothing: violated, books_agree: violated}
variants:
  fenced:                         # the repair: an early compensation leaves a tombstone that bars the booking
    commitments.booking.once: true
    expect: {}
  fenced_without_log:             # the fence is no help if the coordinator forgets whom to compensate
    from: fenced
    crashes.coordinator.forgets: [log]
    expect: {all_or_nothing: violated, books_agree: violated}
