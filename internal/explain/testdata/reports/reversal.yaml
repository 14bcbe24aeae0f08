# timeout: the terminal gives up and declines while the approval is on its way, and sends no reversal.
sccheck: 1
roles: {terminal: 1, switch: 1, issuer: 1}
vars: {terminal: {sale: [idle, waiting, approved, declined]}, issuer: {held: bool}}
messages:
  auth: {from: terminal, to: switch}
  route: {from: switch, to: issuer}
  yes: {from: issuer, to: switch}
  approval: {from: switch, to: terminal}
moves:
  swipe: {by: terminal, then: [sale = waiting, send auth]}
  out: {by: switch, on: auth, then: send route}
  hold: {by: issuer, on: route, then: [held = true, send yes]}
  back: {by: switch, on: yes, then: send approval}
  print: {by: terminal, on: approval, then: sale = approved if sale == waiting}
  give_up: {by: terminal, when: sale == waiting and age(auth) > 2, urgency: immediate, then: sale = declined}
network: {order: fifo, delay: 1}
properties:
  no_stray_hold: {finally: issuer.held == (terminal.sale == approved)}
