# unhandled: a disconnect that comes before the handshake has finished is dropped, and the session is left open.
sccheck: 1
roles: {client: 1, gateway: 1}
vars: {gateway: {session: [none_yet, handshaking, live, closed]}}
messages:
  hello: {from: client, to: gateway}
  bye: {from: client, to: gateway}
  ping: {from: client, to: gateway}
moves:
  connect: {by: client, then: send hello}
  quit: {by: client, when: sent(hello), then: send bye}
  greet: {by: gateway, on: hello, then: session = handshaking}
  verified: {by: gateway, when: session == handshaking, then: session = live}
  close: {by: gateway, on: bye, then: session = closed if session == live}
properties:
  cleaned_up: {finally: gateway.session == closed}
