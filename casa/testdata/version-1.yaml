# A policy set of format version 1, with every key. Never edit it: files like it must always be read the same way.
version: 1
performatives:
  order: []
  rush-order: [order]
  watch:
  answer: []
  promise: answer
  delivered: [answer]
  lost: [answer]
  lost-at-sea: [lost]
  withdraw: []
actions:
  acknowledge: []
  answer: [acknowledge]
  deliver: []
  report: []
policies:
  P-order:
    performative: order
    operators:
      - {add: answer, debtor: receiver}
      - {add: acknowledge, debtor: receiver}
  P-watch:
    performative: watch
    operators: {add: report, debtor: receiver, standing: true}
  P-answer:
    performative: answer
    operators:
      - {delete: answer, debtor: sender, state: fulfilled, scope: message}
  P-promise:
    performative: promise
    operators:
      - {add: deliver, debtor: sender, unless: report}
  P-delivered:
    performative: delivered
    operators:
      - {delete: deliver, debtor: sender, state: fulfilled}
  P-lost:
    performative: lost
    operators:
      - {delete: deliver, debtor: sender, state: violated}
  P-returned:
    performative: lost
    inherited: false
    sender: post
    operators:
      - {delete: answer, debtor: in-reply-to, state: cancelled}
  P-withdraw:
    performative: withdraw
    operators:
      - {delete: deliver, debtor: receiver, state: cancelled, scope: conversation}
