# unhandled: a delete that arrives while the volume is attaching is dropped, and the volume leaks.
sccheck: 1
roles: {api: 1, agent: 1, cloud: 1}
vars: {agent: {volume: [absent, attaching, attached, deleted]}}
messages:
  create: {from: api, to: agent}
  delete: {from: api, to: agent}
  attach: {from: agent, to: cloud}
  ready: {from: cloud, to: agent}
moves:
  make: {by: api, then: send create}
  remove: {by: api, when: sent(create), then: send delete}
  start: {by: agent, on: create, then: [volume = attaching, send attach]}
  work: {by: cloud, on: attach, then: send ready}
  mount: {by: agent, on: ready, then: volume = attached}
  destroy: {by: agent, on: delete, when: volume == attached, then: volume = deleted}
check: [handled]
properties:
  no_leak: {finally: agent.volume == deleted}
