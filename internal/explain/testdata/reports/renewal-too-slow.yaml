# timeout: a session expires while its renewal is on the way, and the client goes on as if it were alive.
sccheck: 1
roles: {client: 1, server: 1}
vars:
  server: {session: [alive, expired]}
  client: {thinks: [alive, expired]}
moves:
  renew: {by: client, to: server, times: 2, when: not sent(renew) or age(renew) >= 2, urgency: immediate}
  expire: {by: server, when: received(renew) == 1 and age(renew) > 2, then: session = expired}
network: {order: fifo, delay: 2}
properties:
  kept: {never: server.session == expired and client.sent(renew) == 2}
