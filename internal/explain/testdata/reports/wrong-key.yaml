# none: the key for recognising repeats leaves out the tenant, so a second tenant's first request is dropped.
sccheck: 1
roles: {tenant: 2, api: 1}
vars: {api: {seen: bool}}
messages:
  order: {from: tenant, to: api}
  placed: {from: api, to: tenant}
moves:
  buy: {by: tenant, then: send order}
  place: {by: api, on: order, when: not seen, then: [seen = true, send placed]}
  replay: {by: api, on: order, when: seen, then: send placed}
properties:
  each_placed: {finally: "all(api.made(place, t) for t in tenant)"}
