# overtaken: a read reaches a deposed leader before the news of its successor does, and is answered from stale state.
sccheck: 1
roles: {old: 1, new: 1, client: 1}
vars: {old: {leads: {values: bool, start: true}}, new: {leads: bool}, client: {wrote: bool}}
messages:
  depose: {from: new, to: old}
  put: {from: client, to: new}
  stored: {from: new, to: client}
  get: {from: client, to: old}
  value: {from: old, to: client}
moves:
  take_over: {by: new, then: [leads = true, send depose]}
  step_down: {by: old, on: depose, then: leads = false}
  write: {by: client, then: send put}
  apply: {by: new, on: put, when: leads, then: send stored}
  read: {by: client, on: stored, then: [wrote = true, send get]}
  answer: {by: old, on: get, when: leads, then: send value}
properties:
  stale_read: {never: client.received(value)}
