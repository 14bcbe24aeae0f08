# crash: a voter answers before it has written its vote down, restarts, and votes again in the same term.
sccheck: 1
roles: {candidate: 2, voter: 1}
vars:
  voter: {voted: candidate, disk: candidate}
  candidate: {leader: bool}
messages:
  request: {from: candidate, to: voter}
  vote: {from: voter, to: candidate}
moves:
  stand: {by: candidate, then: send request}
  grant: {by: voter, on: request, when: voted == none, then: [voted = peer, send vote]}
  flush: {by: voter, when: voted != none and disk == none, then: disk = voted}
  recover: {by: voter, on: restart, then: voted = disk}
  win: {by: candidate, on: vote, then: leader = true}
crashes: {voter: {forgets: [voted]}}
network: {order: unordered, lose: 1}
properties:
  one_leader: {always: count(c.leader for c in candidate) <= 1}
