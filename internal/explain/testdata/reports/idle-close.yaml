# timeout: the server closes an idle connection just as the pool reuses it, and the request fails with a reset.
sccheck: 1
roles: {pool: 1, server: 1}
vars: {pool: {usable: {values: bool, start: true}, failed: bool}, server: {closed: bool}}
messages:
  request: {from: pool, to: server}
  response: {from: server, to: pool}
  fin: {from: server, to: pool}
  rst: {from: server, to: pool}
moves:
  use: {by: pool, times: 2, when: usable and sent(request) == received(response), urgency: optional, then: send request}
  serve: {by: server, on: request, when: not closed, then: send response}
  reset: {by: server, on: request, when: closed, then: send rst}
  idle_out: {by: server, when: age(response) > 2, then: [closed = true, send fin]}
  evict: {by: pool, on: fin, then: usable = false}
  fail: {by: pool, on: rst, then: failed = true}
network: {order: fifo, delay: 1}
properties:
  no_reset: {never: pool.failed}
