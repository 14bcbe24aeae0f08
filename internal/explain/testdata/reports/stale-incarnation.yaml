# overtaken: gossip that a node is suspect arrives after its refutation, and a live node is marked as suspect for good.
sccheck: 1
roles: {node: 1, prober: 1, observer: 1}
vars:
  observer: {view: [alive, suspect]}
messages:
  doubt: {from: prober, to: node}
  rumour: {from: prober, to: observer}
  refute: {from: node, to: observer}
moves:
  probe_fails: {by: prober, urgency: optional, then: [send doubt, send rumour]}
  object: {by: node, on: doubt, then: send refute}
  mark: {by: observer, on: rumour, then: view = suspect}
  clear: {by: observer, on: refute, then: view = alive}
properties:
  converges: {finally: observer.view == alive}
