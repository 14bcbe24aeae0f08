# crash: the primary acknowledges a write and dies before it has replicated it, so the promoted replica lacks it.
sccheck: 1
roles: {client: 1, primary: 1, replica: 1}
vars: {primary: {stored: bool}, replica: {stored: bool, promoted: bool}}
messages:
  set: {from: client, to: primary}
  ok: {from: primary, to: client}
  copy: {from: primary, to: replica}
moves:
  write: {by: client, then: send set}
  apply: {by: primary, on: set, then: [stored = true, send ok]}
  ship: {by: primary, when: stored, then: send copy}
  follow: {by: replica, on: copy, then: stored = true}
crashes: {primary: {forgets: [], down: forever}}
properties:
  durable: {finally: client.received(ok) implies replica.stored}
