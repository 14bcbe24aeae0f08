# overtaken: a close reaches the server before a slow worker has had the region opened, so the region stays open.
sccheck: 1
roles: {master: 1, worker: 1, server: 1}
vars:
  master: {plan: [none_yet, opening, closing]}
  worker: {todo: bool}
  server: {serving: bool}
messages:
  assign: {from: master, to: worker}
  opened: {from: worker, to: server}
  close: {from: master, to: server}
moves:
  begin: {by: master, then: [plan = opening, send assign]}
  give_up: {by: master, when: plan == opening and age(assign) > 1, urgency: optional, then: [plan = closing, send close]}
  queue: {by: worker, on: assign, then: todo = true}
  work: {by: worker, when: todo, then: [todo = false, send opened]}
  serve: {by: server, on: opened, then: serving = true}
  unserve: {by: server, on: close, then: serving = false}
network: {order: fifo, delay: 0}
properties:
  closed: {finally: master.plan == closing implies not server.serving}
