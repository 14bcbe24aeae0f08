package world

import (
	"slices"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// transition is a step while it is being taken. It copies each part of the state before it first changes it.
type transition struct {
	from, to *State
	asked    Step
	shared   sharedParts

	chooser      chooser
	recordedUsed int // how many of the asked step's choices have been used
	utterances   int // that the step has handled so far

	// What can follow the opening part of the step: a move of its own, or one of these handlers.
	move     *turn
	handlers []turn
	incoming []int // the fields of the message that arrived
}

// sharedParts is what some other state or transition still reads.
type sharedParts struct {
	pairs  []*Pair
	locals []*local
}

func (s *State) begin(step Step, c chooser) *transition {
	next := *s
	next.previous, next.event = s, Event{Number: s.Len() + 1, Step: Step{Kind: step.Kind}}
	return &transition{from: s, to: &next, asked: step, chooser: c, shared: sharedParts{s.pairs, s.locals}}
}

// fork gives a transition that goes on from here without changing this one.
func (t *transition) fork() *transition {
	branch := *t
	branch.to, branch.shared = t.snapshot(), sharedParts{t.to.pairs, t.to.locals}
	e := &branch.to.event
	e.Receipts, e.Sent, e.Changes, e.Failed = slices.Clip(e.Receipts), slices.Clip(e.Sent), slices.Clip(e.Changes), slices.Clip(e.Failed)
	e.Step.Choices = slices.Clip(e.Step.Choices)
	return &branch
}

// snapshot gives the state as it is now, in the middle of the step.
func (t *transition) snapshot() *State {
	now := *t.to
	t.shared = sharedParts{now.pairs, now.locals}
	return &now
}

func (t *transition) finish() *State {
	if t.to.event.Overflow == nil {
		t.to.updateWaits()
	}
	return t.to
}

// now is the time of the step's next utterance, by an agent's clock.
func (t *transition) now(a *agent) model.Time {
	return model.Time{Tick: t.to.Clock(a.role), Step: t.to.Len(), Part: t.utterances}
}

// pair gives a pair to change.
func (t *transition) pair(i int) *Pair {
	if t.to.pairs[i] != t.shared.pairs[i] {
		return t.to.pairs[i]
	}
	if &t.to.pairs[0] == &t.shared.pairs[0] {
		t.to.pairs = slices.Clone(t.to.pairs)
	}
	pair := *t.to.pairs[i]
	t.to.pairs[i] = &pair
	return &pair
}

// record gives a record to change.
func (t *transition) record(holder, peer *agent) *pfp.Record {
	link := holder.links[peer]
	return &t.pair(link.pair).Records[link.side]
}

// local gives an agent's own state to change. The tables in its cells are still shared.
func (t *transition) local(a *agent) *local {
	if t.to.locals[a.index] != t.shared.locals[a.index] {
		return t.to.locals[a.index]
	}
	if &t.to.locals[0] == &t.shared.locals[0] {
		t.to.locals = slices.Clone(t.to.locals)
	}
	l := *t.to.locals[a.index]
	l.cells = slices.Clone(l.cells)
	t.to.locals[a.index] = &l
	return &l
}

// table gives the cells of a variable to change.
func (t *transition) table(a *agent, variable int) []int {
	l := t.local(a)
	if &l.cells[variable][0] == &t.shared.locals[a.index].cells[variable][0] {
		l.cells[variable] = slices.Clone(l.cells[variable])
	}
	return l.cells[variable]
}

// count gives a tally to add to, and starts its age again. The peer is nil for a move that has none.
func (t *transition) count(holder, peer *agent, subject int) *tally {
	var tallies *[]tally
	if peer == nil {
		tallies = &t.local(holder).tallies
	} else {
		link := holder.links[peer]
		tallies = &t.pair(link.pair).tallies[link.side]
	}
	*tallies = slices.Clone(*tallies)
	(*tallies)[subject].last = t.to.tick
	return &(*tallies)[subject]
}
