sccheck: 1
name: Lease with fencing tokens
about: >-
  From Kleppmann's "How to do distributed locking": two clients each add one to a counter under a lease. A client that
  is paused after checking its lease writes when the lease has expired, and an update is lost.
roles: {lock: 1, client: 2, storage: 1}
define: {term: 1, tokens: 1..2}
vars:
  lock:    {issued: 0..2}
  client:  {mine: 0..2, result: 0..2}
  storage: {total: 0..2, writes: 0..2, newest: 0..2}
messages:
  grant: {from: lock, to: client, with: {token: tokens}}
  read:  {from: client, to: storage, with: {token: tokens}}
  data:  {from: storage, to: client, with: {value: 0..2}}
  write: {from: client, to: storage, with: {token: tokens, value: 1..2}}
moves:
  acquire: {by: client, to: lock}
  lease:                          # a request that finds the lock taken is dropped
    by: lock
    on: acquire
    when: all(not sent(grant, c) or age(grant, c) > term for c in client)
    then: [issued = issued + 1, send grant(token = issued)]
  begin:  {by: client, on: grant, then: [mine = grant.token, send read(token = mine)]}
  serve:  {by: storage, on: read, then: [newest = read.token if read.token > newest, send data(value = total)]}
  verify: {by: client, on: data, when: age(acquire) <= term, then: result = data.value + 1}   # the lease still runs
  save:   {by: client, when: result > 0, then: "send write(token = mine, value = result)", urgency: immediate}
  store:
    by: storage
    on: write
    then: [total = write.value, writes = writes + 1, newest = write.token if write.token > newest]
network: {order: fifo, delay: 0, reliable: [grant, data]}
crashes:
  client: {forgets: [], down: unbounded}          # a pause: it forgets nothing, and its messages wait for it
properties:
  no_lost_update: {always: storage.total == storage.writes}
  both_write:     {possible: storage.total == 2}
expect: {no_lost_update: violated}
variants:
  no_pause: {crashes: null, expect: {}}
  fenced:                         # the repair: storage refuses a token older than any that it has seen
    moves.store.when: write.token >= newest
    expect: {}
  reads_unfenced:                 # not enough: the stale write can land between the new holder's read and write
    from: fenced
    moves.serve.then: send data(value = total)
    expect: {no_lost_update: violated}
