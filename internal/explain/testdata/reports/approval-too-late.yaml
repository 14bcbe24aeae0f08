# late: the approval is sent in time but arrives after the request has expired.
sccheck: 1
roles: {terminal: 1, issuer: 1}
commitments:
  payment: {debtor: issuer, creditor: terminal}
moves:
  authorise: {by: terminal, say: propose adopt payment within 2}
  approve: {by: issuer, say: accept adopt payment, urgency: timely}
network: {order: fifo, delay: 2}
check: [same_commitments]
properties:
  no_phantom_hold: {finally: issuer.accepted(payment) implies terminal.accepted(payment)}
