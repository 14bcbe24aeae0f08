# crash: the server restarts and forgets the session, and drops the client's next request without an answer.
sccheck: 1
roles: {client: 1, server: 1}
vars: {server: {session: bool}}
messages:
  hello: {from: client, to: server}
  welcome: {from: server, to: client}
  query: {from: client, to: server}
  rows: {from: server, to: client}
moves:
  connect: {by: client, then: send hello}
  admit: {by: server, on: hello, then: [session = true, send welcome]}
  ask: {by: client, on: welcome, then: send query}
  answer: {by: server, on: query, when: session, then: send rows}
crashes: {server: {forgets: [session]}}
network: {reliable: [hello, query]}
check: [handled]
properties:
  answered: {whenever: client.sent(query), eventually: client.received(rows), }
