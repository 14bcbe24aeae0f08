# What well-behaved JADE agents do in the FIPA interaction protocols. A healthy log leaves nothing open.
version: 1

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
    operators:
      - {add: perform, debtor: receiver}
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
