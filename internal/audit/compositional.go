package audit

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

func (s schemas) compositionalClaims() []Claim {
	const bounds = "Every message of up to 3 tokens about three commitments: one owed by each party, and one owed by a third agent."
	return []Claim{{
		Name: "to-propose", Section: "4.1", Expect: job.Holds,
		Text:    "ToPropose keeps the proposals about the two parties' own commitments, and each is either an offer or a request.",
		Reading: "The second half of a counter is a proposal. A debtor and a creditor are different agents.",
		Bounds:  bounds,
		Check:   talks(messages).upTo(1, s.misreadProposal),
	}, {
		Name: "to-reply", Section: "4.1", Expect: job.Holds,
		Text:    "ToReply keeps one message from ending a protocol instance in two ways, and drops no other reply about the parties' own commitments.",
		Reading: "Two replies are rivals if they name one commitment, whatever the operation.",
		Bounds:  bounds,
		Check:   talks(messages).upTo(1, s.misreadReply),
	}}
}

// messages is every set of up to three tokens, the smallest first, as a message from alice to bob.
func messages(t talk) []model.ToSpeak {
	gift := model.SocialCommitment{Debtor: carol, Creditor: alice, Action: "gift"}
	reply := window(len(t)+1, 1, 1)
	var tokens []model.Token
	for _, c := range []model.SocialCommitment{adoptTask.Commitment, adoptPay.Commitment, gift} {
		for _, kind := range []model.OperationKind{model.Adopt, model.Discharge} {
			op := model.Operation{Kind: kind, Commitment: c}
			reject := model.Reject{Replying: op}
			tokens = append(tokens, model.Propose{Proposing: op, Reply: reply}, model.Accept{Replying: op}, reject,
				model.Counter{Reject: reject, Propose: model.Propose{Proposing: adoptPay, Reply: reply}})
		}
	}
	var acts []model.ToSpeak
	for i, first := range tokens {
		acts = append(acts, says(alice, bob, first))
		for j, second := range tokens[:i] {
			acts = append(acts, says(alice, bob, first, second))
			for _, third := range tokens[:j] {
				acts = append(acts, says(alice, bob, first, second, third))
			}
		}
	}
	slices.SortStableFunc(acts, func(a, b model.ToSpeak) int { return len(a.Tokens) - len(b.Tokens) })
	return acts
}

func (s schemas) misreadProposal(t talk) string {
	act := t.last().SpeechAct
	for _, token := range act.Tokens {
		p, proposes := model.Proposal(token)
		if !proposes {
			continue
		}
		kept := slices.Contains(s.toPropose(act), p)
		offer, request := slices.Contains(pfp.ToOffer(act), p), slices.Contains(pfp.ToRequest(act), p)
		switch {
		case kept == p.Proposing.Commitment.Involves(carol):
			return fmt.Sprintf("%q %s well formed, though it is about whether %s.", p, isOrNot(kept), p.Proposing.Commitment)
		case kept && offer == request:
			return fmt.Sprintf("%q is both an offer and a request, or neither.", p)
		}
	}
	return ""
}

func (s schemas) misreadReply(t talk) string {
	act := t.last().SpeechAct
	said, kept := map[model.SocialCommitment]int{}, map[model.SocialCommitment]int{}
	var named []model.SocialCommitment
	for _, token := range act.Tokens {
		if r, replies := token.(model.Reply); replies {
			said[r.Answers().Commitment]++
			named = append(named, r.Answers().Commitment)
		}
	}
	for _, r := range s.toReply(act) {
		kept[r.Answers().Commitment]++
	}
	for _, c := range named {
		if lone := said[c] == 1 && !c.Involves(carol); lone != (kept[c] > 0) {
			return fmt.Sprintf("ToReply keeps %d of the %d replies about whether %s.", kept[c], said[c], c)
		}
	}
	return ""
}
