# crossed: the client opens a stream as the server sends GOAWAY, and the request is never answered or retried.
sccheck: 1
roles: {client: 1, server: 1}
vars:
  client: {closed: bool, request: [unsent, waiting, answered]}
  server: {draining: bool}
messages:
  headers: {from: client, to: server}
  response: {from: server, to: client}
  goaway: {from: server, to: client}
moves:
  open_stream: {by: client, when: not closed, then: [request = waiting, send headers]}
  shut_down: {by: server, urgency: optional, then: [draining = true, send goaway]}
  serve: {by: server, on: headers, when: not draining, then: send response}
  ignore: {by: server, on: headers, when: draining}
  close: {by: client, on: goaway, then: closed = true}
  finish: {by: client, on: response, then: request = answered}
properties:
  answered: {whenever: client.request == waiting, eventually: client.request == answered}
