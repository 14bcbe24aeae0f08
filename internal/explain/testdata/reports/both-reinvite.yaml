# crossed: both ends make an offer at once, and each gets the other's in the wrong state.
sccheck: 1
roles: {end: 2}
vars: {end: {signalling: [stable, local_offer]}}
messages:
  offer: {from: end, to: end}
  answer: {from: end, to: end}
moves:
  negotiate: {by: end, peer: end, when: signalling == stable, urgency: optional, then: [signalling = local_offer, send offer]}
  respond: {by: end, on: offer, then: [assert signalling == stable, send answer]}
  settle: {by: end, on: answer, then: signalling = stable}
