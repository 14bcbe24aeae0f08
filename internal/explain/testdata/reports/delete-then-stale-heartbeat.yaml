# overtaken: a heartbeat sent before the node left arrives after its goodbye, and registers the node again.
sccheck: 1
roles: {node: 2, registry: 1}
vars: {node: {left: bool}, registry: {member(node): bool}}
messages:
  beat: {from: node, to: registry}
  leave: {from: node, to: registry}
moves:
  pulse: {by: node, times: 2, when: not left, then: send beat}
  quit: {by: node, when: sent(beat), urgency: optional, then: [left = true, send leave]}
  upsert: {by: registry, on: beat, then: member(peer) = true}
  remove: {by: registry, on: leave, then: member(peer) = false}
network: {order: unordered, delay: 2}
properties:
  no_ghost: {finally: all(n.left implies not registry.member(n) for n in node)}
