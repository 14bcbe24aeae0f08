# mismatched: two requests share a connection with no ids, and the answer to one is taken for the other's.
sccheck: 1
roles: {client: 1, server: 1}
commitments:
  job: {debtor: server, creditor: client}
moves:
  urgent: {by: client, say: propose adopt job}
  batch: {by: client, say: propose adopt job, when: sent(urgent)}
  take: {by: server, say: accept adopt job, times: 1}
replies: {match: {client: oldest, server: newest}}
network: {order: fifo}
check: [shared_state]
properties:
  same_request: {finally: client.agreed(urgent) == server.agreed(urgent)}
