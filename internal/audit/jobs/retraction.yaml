sccheck: 1
name: Either party proposes, and may take back or replace its own proposal, as in Figure 2
roles: {alice: 1, bob: 1}
commitments:
  task: {debtor: bob, creditor: alice}
moves:
  request: {by: alice, say: propose adopt task within 1}
  offer:   {by: bob, say: propose adopt task within 1}
  agree:   {by: bob, say: accept adopt task}
  settle:  {by: alice, say: accept adopt task}
  refuse:  {by: bob, say: reject adopt task}
  retract: {by: alice, say: reject adopt task}
  revise:  {by: alice, say: counter adopt task with adopt task within 1}
replies: {match: id, admit: retractable}
