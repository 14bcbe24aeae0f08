# What well-behaved JADE agents do in the FIPA interaction protocols. A healthy log leaves nothing open.
version: 1

# A message to one of these binds nobody in particular. JADE's topics end in @TOPIC_.
everyone: [broadcast, all, everyone, "*", "@TOPIC_"]

# Each performative, with those that subsume it. Petition, reply and subscription are classes, which nobody sends.
performatives:
  petition: []
  request: [petition]
  request-when: [request]
  query-if: [request]
  query-ref: [request]
  proxy: [request]
  reply: []
  cfp: [petition, reply] # in an iterated contract net, a new call answers the proposals
  call-for-proposal: [cfp]
  propose: [petition, reply]
  agree: [reply]
  refuse: [reply]
  accept-proposal: [reply]
  reject-proposal: [reply]
  not-understood: [reply]
  failure: [reply]
  inform: [reply]
  inform-if: [inform]
  inform-ref: [inform]
  confirm: [inform]
  disconfirm: [inform]
  subscription: []
  subscribe: [subscription]
  request-whenever: [subscription]
  cancel: []
  propagate: []
  # GAMA's own.
  query: [request]
  end-conversation: []
  # KQML's. Those with no parent commit nobody.
  achieve: [request]
  ask-if: [request]
  ask-one: [request]
  ask-all: [request]
  ask-about: [request]
  evaluate: [request]
  recommend-one: [request]
  recommend-all: [request]
  broker-one: [proxy]
  broker-all: [proxy]
  recruit-one: [proxy]
  recruit-all: [proxy]
  stream-all: [subscription]
  stream-about: [subscription]
  monitor: [subscription]
  tell: [inform]
  untell: [inform]
  deny: [inform]
  sorry: [refuse]
  error: [not-understood]
  discard: [cancel]
  eos: []
  unachieve: []
  advertise: []
  unadvertise: []
  register: []
  unregister: []
  insert: []
  uninsert: []
  delete-one: []
  delete-all: []
  undelete: []
  forward: []
  broadcast: []
  standby: []
  ready: []
  next: []
  rest: []
  transport-address: []

actions:
  reply: []
  perform: []
  notify: []

policies:
  P-request:
    performative: petition
    operators:
      - {add: reply, debtor: receiver}
  P-reply:
    performative: reply
    operators:
      - {delete: reply, debtor: sender, state: fulfilled}
  P-agree:
    performative: agree
    operators:
      - {add: perform, debtor: sender, unless: notify} # to agree to a subscription adds nothing to it
  P-accept:
    performative: accept-proposal
    except-protocol: fipa-propose
    operators:
      - {add: perform, debtor: receiver}
  # JADE's propose protocol ends at the acceptance, so no result is awaited. A failure still violates.
  P-accept-offer:
    performative: accept-proposal
    protocol: fipa-propose
    operators:
      - {add: perform, debtor: receiver, standing: true}
  # In JADE's two-phase commit, the call to vote answers a proposal, and a vote in favour awaits the decision.
  P-prepare:
    performative: query-if
    protocol: two-ph
    operators:
      - {delete: reply, debtor: sender, state: fulfilled}
  P-vote:
    performative: confirm
    protocol: two-ph
    operators:
      - {add: reply, debtor: receiver}
  P-done:
    performative: inform
    operators:
      - {delete: perform, debtor: sender, state: fulfilled}
  P-failure:
    performative: failure
    operators:
      - {delete: perform, debtor: sender, state: violated}
      - {delete: notify, debtor: sender, state: violated}
  P-refuse:
    performative: refuse
    operators:
      - {delete: perform, debtor: sender, state: violated}
      - {delete: notify, debtor: sender, state: cancelled}
  P-not-understood:
    performative: not-understood
    operators:
      - {delete: perform, debtor: sender, state: cancelled}
      - {delete: notify, debtor: sender, state: cancelled}
  # JADE's directory says nothing until it has news, so a subscription needs no reply.
  P-subscribe:
    performative: subscription
    operators:
      - {add: notify, debtor: receiver, standing: true}
  P-end-of-stream:
    performative: eos
    operators:
      - {delete: notify, debtor: sender, state: fulfilled}
  P-cancel:
    performative: cancel
    operators:
      - {delete: reply, debtor: receiver, state: cancelled, scope: conversation}
      - {delete: perform, debtor: receiver, state: cancelled, scope: conversation}
      - {delete: notify, debtor: receiver, state: cancelled, scope: conversation}
  # The platform answers in the stead of an agent that it cannot reach.
  P-undelivered:
    performative: failure
    inherited: false
    sender: ams
    operators:
      - {delete: reply, debtor: in-reply-to, state: cancelled}
      - {delete: perform, debtor: in-reply-to, state: cancelled}
      - {delete: notify, debtor: in-reply-to, state: cancelled}
