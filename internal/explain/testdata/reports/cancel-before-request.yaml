# overtaken: a cancellation goes by another connection, arrives before the call that it names, and is ignored.
sccheck: 1
roles: {host: 1, tool: 1}
define: {ids: 1..2}
vars:
  host: {next: 0..2, dropped(ids): bool}
  tool: {running(ids): bool, finished(ids): bool}
messages:
  call: {from: host, to: tool, with: {id: ids}}
  cancelled: {from: host, to: tool, with: {id: ids}}
moves:
  invoke: {by: host, times: 2, then: [next = next + 1, send call(id = next)]}
  abort: {by: host, with: {n: ids}, when: n <= next, urgency: optional, then: [dropped(n) = true, send cancelled(id = n)]}
  start: {by: tool, on: call, then: running(call.id) = true}
  stop: {by: tool, on: cancelled, then: running(cancelled.id) = false}
network: {order: unordered}
properties:
  stops: {for: n in ids, whenever: host.dropped(n), eventually: tool.received(call) == 2 and not tool.running(n)}
