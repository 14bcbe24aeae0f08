// Package pfp is the protocol for proposals of Conversational Semantics with Social Commitments (§2.2), the levels
// of meaning that §4 builds on it, and one party's handling of what it witnesses, which is a [Record].
//
// Each schema of the paper is one declaration under the paper's name.
package pfp

import (
	"slices"

	"github.com/sccheck/sccheck/model"
)

// ToPropose is the well-formed proposals of a speech act: those of a commitment between its performers (§4.1). The
// second half of a counter is one.
func ToPropose(s model.ToSpeak) []model.Propose {
	var proposals []model.Propose
	for _, token := range s.Tokens {
		if p, ok := model.Proposal(token); ok && p.Proposing.Commitment.Between(s.Speaker, s.Addressee) {
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// ToReply is the well-formed replies of a speech act: those to a commitment between its performers that no other
// reply in it names (§4.1).
func ToReply(s model.ToSpeak) []model.Reply {
	var replies []model.Reply
	for _, token := range s.Tokens {
		r, ok := token.(model.Reply)
		if !ok || !r.Answers().Commitment.Between(s.Speaker, s.Addressee) {
			continue
		}
		rival := func(other model.Token) bool {
			r1, ok := other.(model.Reply)
			return ok && r1 != r && r1.Answers().Commitment == r.Answers().Commitment
		}
		if !slices.ContainsFunc(s.Tokens, rival) && !slices.Contains(replies, r) {
			replies = append(replies, r)
		}
	}
	return replies
}
