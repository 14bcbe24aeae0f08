# timeout: the client gives up on one call and makes the next on the same connection, and takes the first answer for the second.
sccheck: 1
roles: {client: 1, server: 1}
vars: {client: {asked: 0..2, waiting: bool}}
messages:
  get: {from: client, to: server, with: {key: 1..2}}
  value: {from: server, to: client, with: {key: 1..2}}
moves:
  call: {by: client, when: not waiting, times: 2, then: [asked = asked + 1, waiting = true, send get(key = asked)]}
  give_up: {by: client, when: waiting and age(get) > 1, times: 2, then: waiting = false}
  serve: {by: server, on: get, then: send value(key = get.key)}
  take: {by: client, on: value, when: waiting, then: [assert value.key == asked, waiting = false]}
network: {order: fifo}
