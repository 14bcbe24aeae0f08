# lost: the last acknowledgement of a close is lost, and the server stays half closed for ever.
sccheck: 1
roles: {client: 1, server: 1}
vars:
  client: {state: [open, fin_wait, closed]}
  server: {state: [open, last_ack, closed], tries: 0..2}
messages:
  fin: {from: client, to: server}
  fin_ack: {from: server, to: client}
  ack: {from: client, to: server}
moves:
  close: {by: client, when: state == open, then: [state = fin_wait, send fin]}
  answer: {by: server, on: fin, then: [state = last_ack, send fin_ack]}
  resend: {by: server, when: state == last_ack and age(fin_ack) > 1, then: send fin_ack}
  finish: {by: client, on: fin_ack, when: state == fin_wait, then: [state = closed, send ack]}
  free: {by: server, on: ack, then: state = closed}
network: {order: fifo, delay: 0, lose: 1, reliable: [fin]}
properties:
  freed: {finally: server.state == closed}
