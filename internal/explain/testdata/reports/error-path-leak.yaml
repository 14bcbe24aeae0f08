# none: the path for a failed request never gives its permit back, so the next request waits for ever.
sccheck: 1
roles: {client: 1, backend: 1}
vars: {client: {permits: {values: 0..1, start: 1}}}
messages:
  get: {from: client, to: backend}
  ok: {from: backend, to: client}
  error: {from: backend, to: client}
moves:
  fetch: {by: client, times: 2, when: permits > 0, then: [permits = permits - 1, send get]}
  succeed: {by: backend, on: get, then: send ok}
  fail: {by: backend, on: get, then: send error}
  done: {by: client, on: ok, then: permits = permits + 1}
  log: {by: client, on: error}
properties:
  both_sent: {finally: client.sent(get) == 2}
