package audit

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// upperLevelClaims is the claims of the commitment state level and the joint activity level.
func (s schemas) upperLevelClaims() []Claim {
	withdrawals := func(schema stateSchema) Check {
		return s.runsOf("one-commitment", byOldest).upTo(oneCommitmentSteps, misreadWithdrawal(schema))
	}
	return []Claim{{
		Name: "withdrawal", Section: "4.3", Expect: job.Violated, Fault: Slip,
		Text:    "A withdrawal is a proposal to discharge an active commitment, by the agent that proposed its adoption.",
		Reading: "The schema puts its condition under a universal quantifier over active states, which is true of any commitment that is not active. The prose is right.",
		Bounds:  oneCommitmentBounds,
		Check:   withdrawals(s.withdrawal),
		Repair:  &Repair{Text: "Make the quantifier existential, as pfp.Withdrawal does.", Check: withdrawals(pfp.Withdrawal)},
	}, {
		Name: "call-for-proposals", Section: "4.4", Expect: job.Violated, Fault: Slip,
		Text:    "A call for proposals is a manager's request that a bidder produce a bid.",
		Reading: "The schema puts its condition under a universal quantifier over bidding actions, which is true of any other action. The prose is right. RequestingAdoption is not printed, and is read as any sound request to adopt.",
		Bounds:  "Every proposal between a manager, alice, and a bidder, bob, about one of the contract net's three actions.",
		Check:   talks(contractNetProposals).upTo(1, misreadCall(s.callforProposals)),
		Repair: &Repair{
			Text:  "Make the quantifier existential, as pfp.CallforProposals does.",
			Check: talks(contractNetProposals).upTo(1, misreadCall(pfp.CallforProposals)),
		},
	}}
}

func misreadWithdrawal(withdrawal stateSchema) func(*world.State) string {
	return func(s *world.State) string {
		u := lastUtterance(s)
		if u == nil {
			return ""
		}
		ground, speaker := pfp.SharedGround(s.Previous().Agent(alice), s.Previous().Agent(bob)), u.SpeechAct.Speaker
		discharges := slices.ContainsFunc(pfp.ToPropose(u.SpeechAct), func(p model.Propose) bool { return p.Proposing.Kind == model.Discharge })
		for _, sc := range ground.Commitments {
			proposer := sc.State.Adopt.Proposal.SpeechAct.Speaker
			meant := discharges && sc.State.Status == model.Active && proposer == speaker
			if found := slices.Contains(withdrawal(u, ground), sc); found != meant {
				return fmt.Sprintf("By the schema, %s's last utterance %s a withdrawal. The commitment is %s, and %s proposed it.",
					speaker, isOrNot(found), sc.State.Status, proposer)
			}
		}
		return ""
	}
}

func contractNetProposals(t talk) []model.ToSpeak {
	var tokens []model.Token
	for _, action := range []model.Action{"bid", "work", "evaluation"} {
		for _, c := range []model.SocialCommitment{{Debtor: bob, Creditor: alice, Action: action}, {Debtor: alice, Creditor: bob, Action: action}} {
			for _, kind := range []model.OperationKind{model.Adopt, model.Discharge} {
				tokens = append(tokens, model.Propose{Proposing: model.Operation{Kind: kind, Commitment: c}, Reply: window(len(t)+1, 1, 1)})
			}
		}
	}
	return byEither(tokens...)
}

func misreadCall(callforProposals stateSchema) func(talk) string {
	adoptBid := model.Operation{Commitment: model.SocialCommitment{Debtor: bob, Creditor: alice, Action: "bid"}}
	return func(t talk) string {
		u := t.last()
		op := pfp.ToPropose(u.SpeechAct)[0].Proposing
		found := len(callforProposals(u, pfp.Ground{Activity: pfp.ContractNet(alice, bob)})) > 0
		if meant := u.SpeechAct.Speaker == alice && op == adoptBid; found != meant {
			return fmt.Sprintf("By the schema, %s's proposal to %s %s a call for proposals.", u.SpeechAct.Speaker, op, isOrNot(found))
		}
		return ""
	}
}

func isOrNot(is bool) string {
	if is {
		return "is"
	}
	return "is not"
}
