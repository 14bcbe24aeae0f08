# unhandled: the service answers only the first request of a session, and the second waits for ever.
sccheck: 1
roles: {client: 1, server: 1}
moves:
  ask: {by: client, to: server, times: 2, when: sent(ask) == received(answer)}
  answer: {by: server, on: ask, to: client, times: 1}
properties:
  answered: {finally: client.received(answer) == client.sent(ask)}
