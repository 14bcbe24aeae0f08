# The policies of "Using a Performative Subsumption Lattice to Support Commitment-based Conversations".
# To do without acknowledgements, as its section 5.1 does, delete P-inform and P-ack.
version: 1

# A message to one of these binds nobody in particular. JADE's topics end in @TOPIC_.
everyone: [broadcast, all, everyone, "*", "@TOPIC_"]

# Each performative, with those that subsume it.
performatives:
  # The paper's text and its Figures 5 and 6 force these.
  inform: []
  ack: []
  reply: [ack, inform]
  affirmative-reply: [reply]
  agree: [affirmative-reply]
  propose-discharge: [inform]
  done: [reply, propose-discharge]
  confirm: [inform]
  # These are placed as in CASA's own ontology, unless noted. The text forces only that request is under inform, and that
  # failure, not-understood, refuse and reject-proposal are under both nack and reply.
  nack: [ack]
  negative-reply: [reply, nack]
  refuse: [negative-reply]
  reject-proposal: [negative-reply] # not under refuse, which is about its sender's own task
  not-understood: [negative-reply]
  disconfirm: [negative-reply]
  timeout: [negative-reply]
  failure: [negative-reply]
  accept-proposal: [reply] # nor is this under agree
  cancel: [inform]
  propagate: [inform]
  proxy: [inform]
  notify: [inform]
  petition: [inform]
  subscribe: [petition]
  propose: [petition, reply]
  inform-if: [propose]
  inform-ref: [propose]
  request: [petition]
  cfp: [request]
  call-for-proposal: [cfp]
  query-if: [request]
  query-ref: [request]
  request-when: [request]
  request-whenever: [request]

# Each action, with those that subsume it. To delete a commitment to an action deletes those to its ancestors too.
actions:
  ack: []
  reply: [ack]
  propose-discharge: []
  reply-propose-discharge: []
  perform: [propose-discharge] # once a task is confirmed, there is no need to say that it is done

policies:
  P-request:
    performative: request
    operators:
      - {add: reply, debtor: receiver}
  P-counteroffer:
    performative: propose
    operators:
      - {add: reply, debtor: receiver}
  P-reply:
    performative: reply
    operators:
      - {delete: reply, debtor: sender, state: fulfilled}
  P-ack:
    performative: ack
    operators:
      - {delete: ack, debtor: sender, state: fulfilled}
  P-agree:
    performative: affirmative-reply
    operators:
      - {add: perform, debtor: sender}
      - {add: propose-discharge, debtor: sender}
  P-propose-discharge:
    performative: propose-discharge
    operators:
      - {delete: propose-discharge, debtor: sender, state: fulfilled, scope: conversation}
      - {add: reply-propose-discharge, debtor: receiver}
  P-done:
    performative: confirm
    operators:
      - {delete: perform, debtor: receiver, state: fulfilled, scope: conversation}
  P-reply-propose-discharge:
    performative: confirm
    operators:
      - {delete: reply-propose-discharge, debtor: sender, state: fulfilled, scope: conversation}
  P-inform:
    performative: inform
    operators:
      - {add: ack, debtor: receiver}
  # The paper follows only a request that goes well. These three are ours.
  P-accept:
    performative: accept-proposal # of an offer, so the work falls to the agent who made that
    operators:
      - {add: perform, debtor: receiver}
      - {add: propose-discharge, debtor: receiver}
  P-failure:
    performative: failure
    operators:
      - {delete: perform, debtor: sender, state: violated}
  P-refuse:
    performative: refuse
    operators:
      - {delete: perform, debtor: sender, state: violated}
