# overtaken: a webhook for an update arrives before the one that creates the object, and is dropped.
sccheck: 1
roles: {billing: 1, app: 1}
vars: {app: {status: [unknown, trial, active]}}
moves:
  created: {by: billing, to: app}
  updated: {by: billing, to: app, when: sent(created)}
  insert: {by: app, on: created, then: status = trial}
  activate: {by: app, on: updated, when: status != unknown, then: status = active}
network: {order: unordered}
check: [handled]
properties:
  ends_active: {finally: app.status == active}
