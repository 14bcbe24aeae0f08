package pfp

import (
	"maps"
	"slices"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/model"
)

// Record is what one agent keeps for one peer. Set Self, Peer and Rules to start one. It is a value: its methods
// return the next record and leave this one as it is.
type Record struct {
	Self, Peer model.AgentID
	Rules      Rules

	Image     images.Image // of the peer; its commitments are the agent's copies
	History   Conversation
	Proposals []Proposal // in the order witnessed
	Replies   []Handling // how each reply was handled when it was witnessed
	Held      []Handling // the replies that wait for a tell
	Owed      []Message  // the asks and tells that the agent has yet to send

	conditions map[model.SocialCommitment]model.Condition
}

// Proposal is one entry in a record's list of proposals.
type Proposal struct {
	Witnessing
	model.Propose
	Answer Answer
}

// Open reports whether the proposal is unanswered, and its window has yet to end on a clock that reads now.
func (p Proposal) Open(now model.Tick) bool {
	return p.Answer == Unanswered && now <= p.Reply.Until.Tick
}

// Answer is how a proposal is marked.
type Answer uint8

// The marks of a proposal.
const (
	Unanswered Answer = iota
	Agreed
	Refused
)

func (a Answer) String() string { return [...]string{"unanswered", "agreed", "refused"}[a] }

// Condition is the state of a commitment's condition of satisfaction.
func (r Record) Condition(c model.SocialCommitment) model.Condition { return r.conditions[c] }

// Observe notes that the condition of a commitment is decided. Its active copies follow at once, and so will any
// that are adopted later.
func (r Record) Observe(c model.SocialCommitment, outcome model.Condition) Record {
	if r.conditions[c] != model.Undecided {
		return r
	}
	conditions := map[model.SocialCommitment]model.Condition{c: outcome}
	maps.Copy(conditions, r.conditions)
	r.conditions = conditions
	r.Image.Commitments = slices.Clone(r.Image.Commitments)
	for i, sc := range r.Image.Commitments {
		if sc.Commitment == c {
			r.Image.Commitments[i].State = sc.State.Satisfied(outcome)
		}
	}
	return r
}

// Copies is the states of the agent's copies of a commitment, in the order of adoption.
func (r Record) Copies(c model.SocialCommitment) []model.State {
	var copies []model.State
	for _, sc := range r.Image.Commitments {
		if sc.Commitment == c {
			copies = append(copies, sc.State)
		}
	}
	return copies
}

// Consensual reports whether both parties had a say in every change to a copy, and no identical copies have an
// utterance in common for the same change.
func (r Record) Consensual() bool {
	for _, sc := range r.Image.Commitments {
		for _, a := range []model.Agreement{sc.State.Adopt, sc.State.Discharge} {
			if a.Proposal != nil && a.Proposal.SpeechAct.Speaker == a.Acceptance.SpeechAct.Speaker {
				return false
			}
		}
	}
	return r.Image.SocialCommitmentHolder.Invariant()
}

// Sound reports whether the agent has taken or held only replies that were sound.
func (r Record) Sound() bool {
	return !slices.ContainsFunc(r.Replies, func(h Handling) bool { return h.Outcome != Ignored && !h.Sound })
}

// entry is the index in Proposals of the proposal of op that was witnessed in the given step.
func (r Record) entry(step int, op model.Operation) int {
	return slices.IndexFunc(r.Proposals, func(p Proposal) bool { return p.At.Step == step && p.Proposing == op })
}

// take marks a referent's proposal as answered, and applies the operation if the reply accepts.
func (r Record) take(h Handling) Record {
	op := h.Reply.Answers()
	r.Proposals = slices.Clone(r.Proposals)
	proposal := &r.Proposals[r.entry(h.Taken.Proposal, op)]
	if _, accepts := h.Reply.(model.Accept); !accepts {
		proposal.Answer = Refused
		return r
	}
	proposal.Answer = Agreed
	by := model.Agreement{Proposal: proposal.Utterance, Acceptance: h.Utterance}
	if op.Kind == model.Adopt {
		adopted := model.State{}.Adopted(by, r.conditions[op.Commitment])
		r.Image.Commitments = with(r.Image.Commitments, model.SocialCommitmentState{Commitment: op.Commitment, State: adopted})
		return r
	}
	r.Image.Commitments = slices.Clone(r.Image.Commitments)
	n := 0
	for i, sc := range r.Image.Commitments {
		if sc.Commitment != op.Commitment {
			continue
		}
		if n++; n == h.Taken.Copy {
			r.Image.Commitments[i].State = sc.State.Discharged(by)
		}
	}
	return r
}

// with appends without writing to an array that an earlier record may share.
func with[T any](list []T, item T) []T { return append(slices.Clip(list), item) }

func without[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:]) }
