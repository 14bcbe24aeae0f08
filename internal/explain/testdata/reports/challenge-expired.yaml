# late: the signed challenge reaches the server after the nonce has expired, so a valid login is turned away.
sccheck: 1
roles: {server: 1, device: 1}
vars:
  server: {verdict: [pending, admitted, denied]}
messages:
  nonce: {from: server, to: device}
  proof: {from: device, to: server}
moves:
  challenge: {by: server, then: send nonce}
  sign: {by: device, on: nonce, then: send proof}
  admit: {by: server, on: proof, when: age(nonce) <= 1, then: verdict = admitted}
  deny: {by: server, on: proof, when: age(nonce) > 1, then: verdict = denied}
network: {order: fifo, delay: 1}
properties:
  valid_is_admitted: {never: server.verdict == denied}
