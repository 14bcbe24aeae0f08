package explain

import (
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// reply is one reply token, as its speaker meant it and as its addressee handled it.
type reply struct {
	said  *act
	heard []*act // one for each arrival that was noticed, and one for each tell that released it
}

// act is one agent's handling of a reply in one step.
type act struct {
	pfp.Handling
	of            *reply
	agent         model.AgentID
	step          int
	before, after pfp.Record
	released      bool // by a tell, after it was held
}

func (a *act) speaking() bool { return a.agent == a.Utterance.SpeechAct.Speaker }

func (a *act) accepts() bool {
	_, ok := a.Reply.(model.Accept)
	return ok
}

func (a *act) commitment() model.SocialCommitment { return a.Reply.Answers().Commitment }

func (a *act) adopts() bool {
	return a.applies(model.Adopt) && len(a.after.Copies(a.commitment())) > len(a.before.Copies(a.commitment()))
}

func (a *act) cancels() bool {
	return a.Outcome == pfp.Taken && a.Taken.Copy > 0 ||
		a.applies(model.Discharge) && a.once() && held(a.after, a.commitment()) < held(a.before, a.commitment())
}

// applies reports whether the agent took the reply to accept an operation of this kind.
func (a *act) applies(kind model.OperationKind) bool {
	return a.Outcome == pfp.Taken && a.accepts() && a.Reply.Answers().Kind == kind
}

func (a *act) once() bool { return a.before.Terms[a.commitment().Action].Once }

// referent is what a reply was taken to be about, in terms that do not depend on whose record it is.
type referent struct {
	proposal *model.Utterance
	copy     model.Agreement // the adoption of the copy that it cancels
}

// referent is zero unless the agent took one.
func (a *act) referent() (ref referent) {
	ref.proposal = evidence.Answered(a.Handling)
	if a.cancels() && !a.once() {
		ref.copy = a.before.Copies(a.commitment())[a.Taken.Copy-1].Adopt
	}
	return ref
}

// takes is the occasions on which the addressee acted on the reply.
func (p *reply) takes() []*act {
	return where(p.heard, func(a *act) bool { return a.Outcome == pfp.Taken })
}

// understood reports whether the addressee took the reply just once, and as it was meant.
func (p *reply) understood() bool {
	takes := p.takes()
	return len(takes) == 1 && takes[0].referent() == p.said.referent()
}

// surplus is how many more accepted copies the reply has left its speaker than its addressee.
func (p *reply) surplus() int {
	n := p.said.gain()
	for _, a := range p.heard {
		n -= a.gain()
	}
	return n
}

func (a *act) gain() int {
	switch {
	case a.adopts():
		return 1
	case a.cancels():
		return -1
	}
	return 0
}

// splits reports whether the reply has had different effects on the two agents' copies.
func (p *reply) splits() bool {
	changes := where(p.heard, func(a *act) bool { return a.gain() != 0 })
	return p.surplus() != 0 || len(changes) == 1 && changes[0].referent() != p.said.referent()
}

// stillHeld is an arrival of the reply that no tell had released before the given step, or nil.
func (p *reply) stillHeld(step int) *act {
	return first(p.heard, func(held *act) bool {
		return held.Outcome == pfp.Held && held.step < step &&
			!slices.ContainsFunc(p.heard, func(a *act) bool { return a.released && a.At == held.At && a.step < step })
	})
}
