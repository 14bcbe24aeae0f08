# timeout: the candidate starts a new term while a vote for the old one is on its way, and then counts that vote.
sccheck: 1
roles: {candidate: 1, voter: 1}
vars:
  candidate: {term: 0..2, leads: 0..2}
  voter: {voted_in: 0..2}
messages:
  request: {from: candidate, to: voter, with: {term: 1..2}}
  vote: {from: voter, to: candidate, with: {term: 1..2}}
moves:
  campaign: {by: candidate, times: 2, when: leads == 0 and (term == 0 or age(campaign) > 1), then: [term = term + 1, send request(term = term)]}
  grant: {by: voter, on: request, when: request.term > voted_in, then: [voted_in = request.term, send vote(term = request.term)]}
  tally: {by: candidate, on: vote, when: leads == 0, then: leads = term}
network: {order: unordered}
properties:
  elected_in_its_term: {always: candidate.leads <= voter.voted_in}
