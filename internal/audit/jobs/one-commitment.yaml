sccheck: 1
name: All that can happen to one commitment
roles: {alice: 1, bob: 1}
commitments:
  task: {debtor: bob, creditor: alice}
moves:
  request:  {by: alice, say: propose adopt task within 0, times: 2}
  agree:    {by: bob, say: accept adopt task}
  perform:  {by: bob, do: fulfil task}
  fail:     {by: bob, do: violate task}
  release:  {by: alice, say: propose discharge task within 0}
  thank:    {by: bob, say: accept discharge task}
  back_out: {by: bob, say: propose discharge task within 0}
  let_go:   {by: alice, say: accept discharge task}
