// Package pfp is the protocol for proposals of Conversational Semantics with Social Commitments (§2.2), the levels
// of meaning that §4 builds on it, and one party's handling of what it witnesses, which is a [Record].
//
// Each schema of the paper is one declaration under the paper's name. One that the paper describes or uses without
// printing it is marked as reconstructed. Where a printed schema and the prose disagree, the declaration follows
// the prose and says so.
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

// ToAccept is the acceptances of a speech act: its accept tokens that are well-formed replies. Reconstructed from
// §4.1, which neither names nor prints it.
func ToAccept(s model.ToSpeak) []model.Accept { return only[model.Accept](ToReply(s)) }

// ToReject is the rejections of a speech act: its reject tokens that are well-formed replies. Reconstructed from §4.1.
func ToReject(s model.ToSpeak) []model.Reject { return only[model.Reject](ToReply(s)) }

// ToCounter is the counterproposals of a speech act: its counter tokens that are both a well-formed reply and a
// well-formed proposal. Reconstructed from §4.1.
func ToCounter(s model.ToSpeak) []model.Counter { return countersAmong(ToReply(s), ToPropose(s)) }

// ToOffer is the offers of a speech act: its well-formed proposals, to adopt or to discharge, of a commitment whose
// debtor is the speaker. Reconstructed from §4.1.
func ToOffer(s model.ToSpeak) []model.Propose { return owedBy(s.Speaker, ToPropose(s)) }

// ToRequest is the requests of a speech act: its well-formed proposals, to adopt or to discharge, of a commitment
// whose debtor is the addressee. Reconstructed from §4.1.
func ToRequest(s model.ToSpeak) []model.Propose { return owedBy(s.Addressee, ToPropose(s)) }

func only[T model.Reply](replies []model.Reply) []T {
	var found []T
	for _, r := range replies {
		if token, ok := r.(T); ok {
			found = append(found, token)
		}
	}
	return found
}

func countersAmong(replies []model.Reply, proposals []model.Propose) []model.Counter {
	return where(only[model.Counter](replies), func(c model.Counter) bool { return slices.Contains(proposals, c.Propose) })
}

func owedBy(debtor model.AgentID, proposals []model.Propose) []model.Propose {
	return where(proposals, func(p model.Propose) bool { return p.Proposing.Commitment.Debtor == debtor })
}

// where is the set comprehension {x : set | keep(x)}.
func where[T any](set []T, keep func(T) bool) []T {
	var kept []T
	for _, x := range set {
		if keep(x) {
			kept = append(kept, x)
		}
	}
	return kept
}
