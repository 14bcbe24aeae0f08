# timeout: a leader that was given up for dead still writes, after its successor has.
sccheck: 1
roles: {controller: 1, node: 2, store: 1}
vars: {store: {epoch: 0..2}, controller: {issued: 0..2}, node: {mine: 0..2}}
messages:
  lead: {from: controller, to: node, with: {epoch: 1..2}}
  write: {from: node, to: store, with: {epoch: 1..2}}
moves:
  elect: {by: controller, peer: node, when: "all(not sent(lead, n) or age(lead, n) > 1 for n in node)", then: [issued = issued + 1, send lead(epoch = issued)]}
  rise: {by: node, on: lead, then: mine = lead.epoch}
  save: {by: node, when: mine > 0, urgency: optional, then: send write(epoch = mine)}
  apply: {by: store, on: write, then: [assert write.epoch >= epoch, epoch = write.epoch]}
network: {order: fifo, delay: 0}
