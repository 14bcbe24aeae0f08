sccheck: 1
name: One client and two workers
roles: {client: 1, worker: 2}
commitments:
  task: {debtor: worker, creditor: client}
moves:
  request: {by: client, say: propose adopt task within 0, times: 2}
  agree:   {by: worker, say: accept adopt task}
  release: {by: client, say: propose discharge task within 0}
  thank:   {by: worker, say: accept discharge task}
