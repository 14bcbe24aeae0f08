// Package culprit finds by experiment what a fault is owed to. Each suspect is a mishap or a race in the run. It is a
// culprit if the run, tried again without it and then left to go on undisturbed, no longer shows the fault.
package culprit

import (
	"context"
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostCulprits bounds those of one run.
const mostCulprits = 3

// Kind is a kind of culprit.
type Kind uint8

// The kinds of culprit.
const (
	Lost       Kind = iota // a message
	Duplicated             // a message
	Crash                  // of an agent
	Overtaken              // a message arrived before an earlier one
	Crossed                // an agent spoke or acted while news that would have changed its mind was on its way
	Late                   // a message missed its window or its deadline
	Timeout                // a move that waits for time gave up on something that was still coming
	Unhandled              // a message arrived, and nothing acted on it
	Mismatched             // two agents took different referents
	Silent                 // an optional move was not made
)

func (k Kind) String() string {
	return [...]string{
		"lost", "duplicated", "crash", "overtaken", "crossed", "late", "timeout", "unhandled", "mismatched", "silent",
	}[k]
}

// IsMishap reports whether a culprit of this kind is a step of its own, which a job can rule out.
func (k Kind) IsMishap() bool { return k == Lost || k == Duplicated || k == Crash }

// Culprit is something in a run without which it would not show its fault.
type Culprit struct {
	Kind  Kind
	Steps []int // those to look at, in order

	// At is the step in which it happened: the mishap, the arrival that came first or was not handled, the move that did
	// not wait, or the tick at which time ran out. For an optional move, it is the one that made it possible, or 0.
	At int

	// What was lost, repeated, not handled or misread, or what was still to come at that step: a message, or else a move
	// or a restart.
	Packet  *world.Packet
	Pending world.Step

	Behind   model.AgentID   // of a Timeout that came early only by the slower clock of this agent
	Lapsed   expr.Expr       // of a Late message: the part of a guard of its addressee that time had made false, if any
	Obstacle *world.Obstacle // to the move that would have acted on an Unhandled message; nil if one ran to no effect
	Without  *Trial

	edits []edit                      // ways to take it out of the run, of which one must work
	fits  func(*Culprit, *Trial) bool // whether a trial bears out this kind of culprit; nil if any does
}

// Finding is what the experiments showed.
type Finding struct {
	Culprits []Culprit // the one that says most first
	Complete bool      // every suspect that could have changed the list was tried
	Skewed   bool      // there is no culprit, but the run does not show the fault if all clocks agree
}

// Find looks for the culprits of a run that violates a property. Its work is bounded by the length of the run, and its
// answer depends on nothing else unless the context ends.
func Find(ctx context.Context, p *job.Property, end *world.State) Finding {
	l := newLab(ctx, p, end)
	found := l.oneByOne(l.suspects(), edit{})
	if len(found) == 0 {
		found = l.together()
	}
	if len(found) == 0 && !l.waitsForEnd() {
		// The job has some other way to the fault. What counts is then how this run came to it.
		found = l.oneByOne(slices.DeleteFunc(l.suspects(), func(g group) bool { return !g.abnormal }), edit{unfinished: true})
	}
	skewed := len(found) == 0 && slices.ContainsFunc(l.job().Roles, func(r *job.Role) bool { return r.Clock != 0 }) &&
		l.try(edit{oneClock: true}) != nil
	return Finding{Culprits: found, Complete: !l.exhausted(), Skewed: skewed}
}

// oneByOne finds the suspects that are culprits each by itself.
func (l *lab) oneByOne(groups []group, common edit) (found []Culprit) {
	for _, group := range groups {
		if len(found) > 0 && group.lastResort {
			continue
		}
		for suspect := range group.members {
			if len(found) == mostCulprits || l.exhausted() {
				break
			}
			if l.addsTo(found, suspect) && l.confirm(&suspect, common) {
				found = append(found, suspect)
			}
		}
	}
	return found
}

// group is suspects of one sort.
type group struct {
	members    iter.Seq[Culprit]
	lastResort bool // they say little, and are tried only while there is no culprit
	abnormal   bool // they are out of the ordinary, whatever comes of them
}

// suspects orders the suspects by how much they say. A fault often needs both a mishap that the protocol is meant to
// survive and a race that it then loses, and the race says more unless the mishap destroyed something.
func (l *lab) suspects() []group {
	return []group{
		{members: l.crashes(true), abnormal: true},
		{members: l.duplicates, abnormal: true},
		{members: l.overtakings(true), abnormal: true},
		{members: l.crashes(false), abnormal: true},
		{members: l.losses, abnormal: true},
		{members: l.mismatches, abnormal: true, lastResort: true},
		{members: l.fastClocks},
		{members: l.timeouts(timeout{awaited: true, justBefore: true})},
		{members: l.skews, abnormal: true},
		{members: l.missedDeadlines},
		{members: l.timeouts(timeout{awaited: true})},
		{members: l.shortTimeouts, lastResort: true},
		{members: l.delays, lastResort: true},
		{members: l.crossings(crossing{mutual: true, needed: true, decisive: true})},
		{members: l.crossings(crossing{mutual: true, needed: true})},
		{members: l.timeouts(timeout{justBefore: true}), lastResort: true},
		{members: l.timeouts(timeout{}), lastResort: true},
		{members: l.unhandled},
		{members: l.crossings(crossing{mutual: true}), lastResort: true},
		{members: l.crossings(crossing{decisive: true}), lastResort: true},
		{members: l.overtakings(false), lastResort: true},
		{members: l.crossings(crossing{}), lastResort: true},
		{members: l.unsentNews, lastResort: true},
		{members: l.silences, lastResort: true},
		{members: l.unread, lastResort: true},
	}
}

// addsTo reports whether a suspect would say something that the culprits do not. One race can be seen in many ways.
func (l *lab) addsTo(culprits []Culprit, s Culprit) bool {
	samePacket := func(c Culprit) bool { return c.Packet != nil && s.Packet != nil && c.Packet.Sent == s.Packet.Sent }
	switch {
	case len(culprits) == 0 || s.Kind.IsMishap():
		return true
	case s.Kind == Crossed && culprits[0].Kind == Timeout && culprits[0].At == s.At && samePacket(culprits[0]):
		// Nobody was owed this message, so the crossing says as much as the timeout.
		sending := l.event(s.Packet.Sent.Step)
		return len(culprits) == 1 && sending.Move != nil && sending.Move.Urgency == job.Optional
	case s.Kind == Timeout && culprits[0].Kind == Late && samePacket(culprits[0]):
		// Its addressee had not only stopped listening when it came, but acted on the silence.
		return len(culprits) == 1 && s.At < culprits[0].Steps[0]
	case s.Kind == Unhandled:
		return culprits[len(culprits)-1].Kind != Unhandled &&
			slices.ContainsFunc(culprits, func(c Culprit) bool { return samePacket(c) || c.At == s.At })
	}
	return !slices.ContainsFunc(culprits, func(c Culprit) bool {
		triggers := c.Kind == Overtaken && s.Kind == Timeout
		return c.Kind == s.Kind || !c.Kind.IsMishap() && !triggers && (samePacket(c) || s.Kind != Overtaken)
	})
}

// confirm tries the run without a suspect, and with some other changes.
func (l *lab) confirm(suspect *Culprit, others edit) bool {
	for _, e := range suspect.edits {
		if t := l.try(e.and(others)); t != nil && (suspect.fits == nil || suspect.fits(suspect, t)) {
			suspect.Without = t
			return true
		}
	}
	return false
}

// together finds culprits of which each would do the harm without the others: mishaps, and perhaps one race.
func (l *lab) together() []Culprit {
	mishaps := slices.Concat(
		slices.Collect(l.crashes(true)), slices.Collect(l.crashes(false)), slices.Collect(l.duplicates), slices.Collect(l.losses))
	if len(mishaps) == 0 {
		return nil
	}
	var race []Culprit // at most one
	try := func(mishaps []Culprit) *Trial {
		if len(race) == 0 {
			return l.try(without(mishaps))
		}
		if l.confirm(&race[0], without(mishaps)) {
			return race[0].Without
		}
		return nil
	}
	trial := try(mishaps)
	for _, group := range l.suspects() {
		for suspect := range group.members {
			if trial != nil || suspect.Kind.IsMishap() || l.exhausted() {
				break
			}
			race = []Culprit{suspect}
			trial = try(mishaps)
		}
	}
	if trial == nil {
		return nil
	}
	for i := len(mishaps) - 1; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(mishaps), i, i+1)
		if t := try(fewer); t != nil {
			mishaps, trial = fewer, t
		}
	}
	found := append(race, mishaps...)
	for i := range found {
		found[i].Without = trial
	}
	return found[:min(len(found), mostCulprits)]
}

// without takes some mishaps out of the run.
func without(mishaps []Culprit) (e edit) {
	for _, c := range mishaps {
		e = e.and(c.edits[0])
	}
	return e
}
