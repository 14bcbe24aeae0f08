sccheck: 1
name: Both parties propose, answer and discharge one commitment
roles: {alice: 1, bob: 1}
commitments:
  task: {debtor: bob, creditor: alice}
moves:
  urgent:   {by: alice, say: propose adopt task within 0}
  relaxed:  {by: alice, say: propose adopt task within 1}
  agree:    {by: bob, say: accept adopt task}
  postpone: {by: bob, say: counter adopt task with adopt task within 1..1}
  settle:   {by: alice, say: accept adopt task}
  refuse:   {by: alice, say: reject adopt task}
  release:  {by: alice, say: propose discharge task within 1}
  thank:    {by: bob, say: accept discharge task}
  withdraw: {by: bob, say: propose discharge task within 0}
  let_go:   {by: alice, say: accept discharge task}
