# crossed: two nodes dial each other at once, and each refuses the other's connection as a duplicate.
sccheck: 1
roles: {node: 2}
vars: {node: {link: [down, dialling, up]}}
messages:
  hello: {from: node, to: node}
  welcome: {from: node, to: node}
  busy: {from: node, to: node}
moves:
  dial: {by: node, peer: node, when: link == down, then: [link = dialling, send hello]}
  accept: {by: node, on: hello, when: link == down, then: [link = up, send welcome]}
  refuse: {by: node, on: hello, when: link != down, then: send busy}
  join: {by: node, on: welcome, then: link = up}
properties:
  connected: {finally: all(n.link == up for n in node)}
