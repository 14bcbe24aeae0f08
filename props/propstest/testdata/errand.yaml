sccheck: 1
name: An errand
roles: {boss: 1, runner: 1}
commitments:
  errand: {debtor: runner, creditor: boss}
moves:
  order: {by: boss, say: propose adopt errand within 2}
  agree: {by: runner, say: accept adopt errand}
  run:   {by: runner, do: fulfil errand}
check: [same_commitments]
variants:
  tangled:                        # several proposals and copies are open at once
    moves.order.times: 3
    moves.drop: {by: boss, say: propose discharge errand within 1..2, times: 2}
    moves.stop: {by: runner, say: accept discharge errand, urgency: timely}
    replies.match: id
