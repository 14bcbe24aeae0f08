package pfp

import (
	"slices"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/internal/growing"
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

	Terms map[model.Action]Terms // of the commitments that have any; never changed

	standings map[model.SocialCommitment]standing
	spare     spareRoom
}

// spareRoom lets the lists that only grow do so without a copy for each step of a long run.
type spareRoom struct {
	history   growing.Room[Witnessing]
	witnessed growing.Room[*model.Utterance]
	proposals growing.Room[Proposal]
	replies   growing.Room[Handling]
	copies    growing.Room[model.SocialCommitmentState]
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

// entry is the index in Proposals of the proposal of op that was witnessed at the given step and part.
func (r Record) entry(at model.Time, op model.Operation) int {
	first, _ := slices.BinarySearchFunc(r.Proposals, at, func(p Proposal, at model.Time) int { return inOrder(p.At, at) })
	return first + slices.IndexFunc(r.Proposals[first:], func(p Proposal) bool { return p.Proposing == op })
}

// take marks a referent's proposal as answered, and applies the operation if the reply accepts.
func (r Record) take(h Handling) Record {
	op := h.Reply.Answers()
	r.Proposals = r.spare.proposals.Clone(r.Proposals)
	proposal := &r.Proposals[r.entry(h.Taken.at(), op)]
	if _, accepts := h.Reply.(model.Accept); !accepts {
		proposal.Answer = Refused
		return r
	}
	proposal.Answer = Agreed
	by := model.Agreement{Proposal: proposal.Utterance, Acceptance: h.Utterance}
	if op.Kind == model.Adopt {
		return r.adopt(op.Commitment, by)
	}
	return r.discharge(op.Commitment, by, func(copy int) bool { return copy == h.Taken.Copy })
}

// with appends without writing to an array that an earlier record may share.
func with[T any](list []T, item T) []T { return append(slices.Clip(list), item) }

func without[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:]) }
