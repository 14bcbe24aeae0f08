# overtaken: the retry of an old webhook arrives after a newer one, and a cancelled subscription is active again.
sccheck: 1
roles: {billing: 1, app: 1}
define: {status: [trial, active, cancelled]}
vars: {billing: {plan: status}, app: {plan: status}}
messages:
  event: {from: billing, to: app, with: {now: status}}
moves:
  activate: {by: billing, when: plan == trial, then: [plan = active, send event(now = active)]}
  churn: {by: billing, when: plan == active, urgency: optional, then: [plan = cancelled, send event(now = cancelled)]}
  mirror: {by: app, on: event, then: plan = event.now}
network: {order: unordered, duplicate: 1}
properties:
  in_step: {always: quiet implies app.plan == billing.plan}
