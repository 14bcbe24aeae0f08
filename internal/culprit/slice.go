package culprit

import (
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// mostFollowed bounds the values that a slice follows at once. Past it, every earlier step counts as bearing on the end.
const mostFollowed = 200

// Aside lists, in order, the steps of a run that have no bearing on the property that it shows or on some given steps.
// It slices the run back from the facts that decide the property, through writes, guards and messages.
func Aside(p *job.Property, end *world.State, given []int) (aside []int) {
	s := slicer{needed: make([]bool, end.Len()+1), followed: map[evidence.Reading]bool{}}
	for _, step := range given {
		s.needed[step] = true
	}
	ev, since := evidence.OfProperty(p, end), -1
	s.follow(ev)
	if p.Kind == job.Whenever {
		since = evidence.Unmet(p, end).Since
	}
	if !evidence.WaitsForEnd(p) {
		s.needed[end.Len()] = true
	}
	for at := end; at.Len() > 0 && !s.givenUp; at = at.Previous() {
		e := at.Event()
		if e.Number == since {
			s.follow(evidence.Gather(at, p.Body, world.Frame{Bound: evidence.Unmet(p, end).Values}))
		}
		counted := e.Step.Kind == world.Tick && (s.timed || p.Timed && e.Number > since)
		if s.writes(at) || s.needed[e.Number] || counted {
			s.followReads(at)
		} else {
			aside = append(aside, e.Number)
		}
	}
	if len(aside) == end.Len() {
		return nil
	}
	slices.Reverse(aside)
	return aside
}

// slicer goes through a run from its end.
type slicer struct {
	needed   []bool                    // by step
	followed map[evidence.Reading]bool // the values that a later step of the slice read
	timed    bool                      // such a step depended on how much time had passed
	givenUp  bool                      // there is too much to follow
}

func (s *slicer) follow(ev *evidence.Evidence) {
	for _, f := range ev.Facts {
		s.followed[f.Reading] = true
		if f.Is(expr.Conditional, expr.Active, expr.Fulfilled, expr.Violated, expr.Failed) { // a status is a copy and its condition
			for _, function := range []expr.Func{expr.Accepted, expr.Performed, expr.Failed} {
				part := f.Reading
				part.Func = function
				s.followed[part] = true
			}
		}
	}
	s.givenUp = s.givenUp || ev.Partial() || ev.Quiet || len(s.followed) > mostFollowed
}

// writes reports whether the step that led to a state gave a value that is followed. A cell's earlier values are then dead.
func (s *slicer) writes(at *world.State) bool {
	e, wrote := at.Event(), false
	for _, c := range e.Changes {
		if cell := evidence.Assigned(at.Job(), e.Step.Agent, c); s.followed[cell] {
			wrote = true
			delete(s.followed, cell)
		}
	}
	for r := range s.followed {
		wrote = wrote || r.Kind != evidence.Cell && r.ChangedBy(at) || r.Is(expr.Performed) && detaches(at, r)
	}
	return wrote
}

// detaches reports whether the holder of a query sees a message of its commitment's `if` in the step before a state.
func detaches(at *world.State, r evidence.Reading) bool {
	c := r.Instance(at)
	return at.Record(r.Holder, r.Other).Detached(c) != at.Previous().Record(r.Holder, r.Other).Detached(c)
}

// followReads follows what the step that led to a state depended on.
func (s *slicer) followReads(at *world.State) {
	e := at.Event()
	s.timed = s.timed || e.Step.Kind == world.Tick
	if e.Packet != nil {
		s.needed[e.Packet.Sent.Step], s.needed[e.Packet.Utterance.Time.Step] = true, true
	}
	if e.Vanished || e.Step.Kind == world.Restart {
		s.followed[evidence.Reading{Kind: evidence.Down, Holder: e.Step.Agent}] = true
	}
	if e.Move != nil {
		s.follow(evidence.OfGuard(e))
		s.follow(evidence.OfStatements(e))
		if deed := e.Move.Do; deed != nil {
			copies := evidence.Reading{Func: expr.Accepted, Subject: slices.Index(at.Job().Commitments, deed.Commitment), Holder: e.Step.Agent, Other: e.Step.Peer}
			copies, _ = copies.At(at.Job(), deed.Keys.Values(e.Step.With))
			s.followed[copies] = true
		}
	}
	for _, p := range e.Sent {
		for _, proposal := range pfp.ToPropose(p.Utterance.SpeechAct) {
			if op := proposal.Proposing; op.Kind == model.Discharge {
				s.followed[evidence.Copies(at, expr.Accepted, p.From, op.Commitment)] = true
			}
		}
	}
	if e.Unhandled {
		for _, o := range evidence.Blocked(at) {
			s.follow(evidence.OfObstacle(o))
		}
	}
	for _, receipt := range e.Receipts {
		for _, h := range receipt.Replies {
			s.timed = s.timed || len(h.Scope) == 0
			s.needed[h.At.Step] = true
			for _, w := range h.Scope {
				s.needed[w.At.Step] = true
			}
			s.followed[evidence.Copies(at, expr.Accepted, receipt.Agent, h.Reply.Answers().Commitment)] = true
		}
	}
}
