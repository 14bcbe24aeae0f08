# crossed: a change is made between the list and the arrival of the watch, so it is sent to nobody and the cache stays stale.
sccheck: 1
roles: {informer: 1, server: 1, admin: 1}
vars: {server: {version: 0..1, watched: bool}, informer: {version: 0..1}}
messages:
  list: {from: informer, to: server}
  items: {from: server, to: informer, with: {v: 0..1}}
  watch: {from: informer, to: server}
  changed: {from: server, to: informer}
  update: {from: admin, to: server}
moves:
  begin: {by: informer, then: send list}
  answer: {by: server, on: list, then: send items(v = version)}
  fill: {by: informer, on: items, then: [version = items.v, send watch]}
  subscribe: {by: server, on: watch, then: watched = true}
  edit: {by: admin, then: send update}
  apply: {by: server, on: update, then: [version = 1, send changed if watched]}
  refresh: {by: informer, on: changed, then: version = 1}
properties:
  fresh: {finally: informer.version == server.version}
