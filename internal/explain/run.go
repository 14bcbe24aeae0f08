package explain

import (
	"slices"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// run is a run, indexed by what became of each reply.
type run struct {
	end     *world.State
	states  []*world.State // the state after each step, from 0
	events  []world.Event  // from step 1
	replies []*reply       // in the order said
	acts    []*act
	pairs   [][2]model.AgentID // those that take a step, in the order of their first
}

// reply is one reply token, as its speaker meant it and as its addressee handled it.
type reply struct {
	said  *act
	heard []*act // one for each arrival that was noticed, and one for each tell that released it
}

// act is one agent's handling of a reply in one step.
type act struct {
	pfp.Handling
	of       *reply
	agent    model.AgentID
	step     int
	before   pfp.Record
	released bool // by a tell, after it was held
}

func newRun(end *world.State) *run {
	r := &run{end: end, states: end.History()}
	for _, s := range r.states[1:] {
		e := s.Event()
		r.events = append(r.events, e)
		if pair := r.pairOf(e.Step.Agent, e.Step.Peer); e.Step.Kind != world.Tick && !slices.Contains(r.pairs, pair) {
			r.pairs = append(r.pairs, pair)
		}
		for _, receipt := range e.Receipts {
			before := s.Previous().Record(receipt.Agent, other(e.Step, receipt.Agent))
			for _, h := range receipt.Replies {
				r.add(&act{Handling: h, agent: receipt.Agent, step: e.Number, before: before, released: h.At.Step != e.Number})
			}
		}
	}
	return r
}

func (r *run) event(step int) world.Event { return r.events[step-1] }

// pairOf puts two agents in the order of their roles.
func (r *run) pairOf(a, b model.AgentID) [2]model.AgentID {
	if roles := r.end.Job().Roles; slices.Index(roles, r.end.Role(a)) > slices.Index(roles, r.end.Role(b)) {
		a, b = b, a
	}
	return [2]model.AgentID{a, b}
}

func other(step world.Step, agent model.AgentID) model.AgentID {
	if agent == step.Agent {
		return step.Peer
	}
	return step.Agent
}

func (r *run) add(a *act) {
	r.acts = append(r.acts, a)
	if a.speaking() {
		a.of = &reply{said: a}
		r.replies = append(r.replies, a.of)
		return
	}
	a.of = first(r.replies, func(p *reply) bool { return p.said.Utterance == a.Utterance && p.said.Token == a.Token })
	a.of.heard = append(a.of.heard, a)
}

// first is the first item that fits, or the zero value.
func first[T any](items []T, fits func(T) bool) (found T) {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		found = items[i]
	}
	return found
}

func where[T any](items []T, fits func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !fits(item) })
}

// arrivals lists the steps in which the network handed an utterance to its addressee.
func (r *run) arrivals(u *model.Utterance) []int {
	var numbers []int
	for _, e := range r.events {
		if (e.Step.Kind == world.Deliver || e.Step.Kind == world.Duplicate) && e.Step.Message == u.Time.Step {
			numbers = append(numbers, e.Number)
		}
	}
	return numbers
}

// loss is the step in which an utterance was lost before it had ever arrived, or 0.
func (r *run) loss(u *model.Utterance) int {
	if len(r.arrivals(u)) > 0 {
		return 0
	}
	return first(r.events, func(e world.Event) bool {
		return e.Step.Kind == world.Lose && e.Step.Message == u.Time.Step
	}).Number
}

func (a *act) speaking() bool { return a.agent == a.Utterance.SpeechAct.Speaker }

func (a *act) accepts() bool {
	_, ok := a.Reply.(model.Accept)
	return ok
}

func (a *act) commitment() model.SocialCommitment { return a.Reply.Answers().Commitment }

func (a *act) adopts() bool {
	return a.Outcome == pfp.Taken && a.accepts() && a.Reply.Answers().Kind == model.Adopt
}

func (a *act) cancels() bool { return a.Outcome == pfp.Taken && a.Taken.Copy > 0 }

// referent is what a reply was taken to be about, in terms that do not depend on whose record it is.
type referent struct {
	proposal *model.Utterance
	copy     model.Agreement // the adoption of the copy that it cancels
}

// referent is zero unless the agent took one.
func (a *act) referent() (ref referent) {
	if a.Outcome == pfp.Taken {
		ref.proposal = first(a.Candidates, func(p pfp.Proposal) bool { return p.At.Step == a.Taken.Proposal }).Utterance
	}
	if a.cancels() {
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
