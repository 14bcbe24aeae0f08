// Package images is §3 of Conversational Semantics with Social Commitments: agents as holders of images, and what
// it means for two of them to share an utterance or a commitment.
//
// An invariant here is a predicate and never a refusal, because a faulty network can break it.
package images

import (
	"slices"

	"github.com/sccheck/sccheck/model"
)

// UtteranceHolder holds a set of utterances.
type UtteranceHolder struct {
	Witnessed []*model.Utterance
}

// Has reports whether the utterance has been witnessed.
func (h UtteranceHolder) Has(u *model.Utterance) bool { return slices.Contains(h.Witnessed, u) }

// Invariant is that different utterances occur at different times.
func (h UtteranceHolder) Invariant() bool {
	for i, u1 := range h.Witnessed {
		for _, u2 := range h.Witnessed[:i] {
			if u1 != u2 && u1.Time == u2.Time {
				return false
			}
		}
	}
	return true
}

// SocialCommitmentHolder holds commitments with their states, in the order of their adoption. The paper describes
// this schema but does not print it.
type SocialCommitmentHolder struct {
	Commitments []model.SocialCommitmentState
}

// Invariant is that identical commitments were adopted, and discharged, through different utterances. It passes
// over changes that rest on no proposal.
func (h SocialCommitmentHolder) Invariant() bool {
	for i, a := range h.Commitments {
		for _, b := range h.Commitments[:i] {
			if a.Commitment == b.Commitment &&
				(overlap(a.State.Adopt, b.State.Adopt) || overlap(a.State.Discharge, b.State.Discharge)) {
				return false
			}
		}
	}
	return true
}

func overlap(a, b model.Agreement) bool {
	return a.Proposal != nil && b.Proposal != nil && (a.Proposal == b.Proposal || a.Acceptance == b.Acceptance)
}

// Image is one agent's picture of an agent: what it has witnessed of it, and the commitments that it is party to.
type Image struct {
	UtteranceHolder
	SocialCommitmentHolder
}

// Invariant is those of its two parts.
func (i Image) Invariant() bool {
	return i.UtteranceHolder.Invariant() && i.SocialCommitmentHolder.Invariant()
}

// concerns reports whether the agent performs every utterance of the image, and is party to every commitment.
func (i Image) concerns(agent model.AgentID) bool {
	for _, u := range i.Witnessed {
		if !u.SpeechAct.PerformedBy(agent) {
			return false
		}
	}
	for _, sc := range i.Commitments {
		if !sc.Commitment.Involves(agent) {
			return false
		}
	}
	return true
}

// grounded reports whether the image has the utterances behind each of its adoptions and discharges.
func (i Image) grounded() bool {
	has := func(a model.Agreement) bool { return (a.Proposal == nil || i.Has(a.Proposal)) && i.Has(a.Acceptance) }
	for _, sc := range i.Commitments {
		if sc.State.Status != model.Inactive && !sc.State.Given && !has(sc.State.Adopt) ||
			sc.State.Status == model.Cancelled && !has(sc.State.Discharge) {
			return false
		}
	}
	return true
}
