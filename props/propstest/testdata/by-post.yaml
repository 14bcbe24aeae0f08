sccheck: 1
name: An errand by post
roles: {boss: 1, runner: 1}
commitments:
  errand: {debtor: runner, creditor: boss}
moves:
  order: {by: boss, say: propose adopt errand within 0}
  agree: {by: runner, say: accept adopt errand}
network: {order: fifo, delay: 1}
check: [same_commitments]
properties:
  can_agree:
    possible: boss.accepted(errand)
variants:
  postmark:                       # the repair: a reply counts from when it was sent
    replies.timed: sent
