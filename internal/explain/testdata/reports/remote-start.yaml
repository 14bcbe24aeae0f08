# late: the confirmation of a remote start misses its window, after the backend has given up and released the hold.
sccheck: 1
roles: {backend: 1, charger: 1}
commitments:
  session: {debtor: charger, creditor: backend}
vars:
  backend: {hold: bool}
moves:
  start: {by: backend, say: propose adopt session within 2, then: hold = true}
  started: {by: charger, say: accept adopt session}
  release: {by: backend, when: expired(start), then: hold = false, urgency: immediate}
network: {order: fifo, delay: 2}
check: []
properties:
  paid_for: {finally: charger.accepted(session) implies backend.hold}
