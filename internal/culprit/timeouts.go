package culprit

import (
	"cmp"
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// timeout is a sort of move that the passing of time allowed while something was still coming.
type timeout struct {
	awaited    bool // that was a likely answer to what started the wait. If not, the move may just be work that takes time
	justBefore bool // an `age` allowed the move, and it is enough for the thing to come just before it
}

// timeouts suspects each move that the passing of time allowed.
func (l *lab) timeouts(sort timeout) iter.Seq[Culprit] {
	return func(yield func(Culprit) bool) {
		for e := range l.latestFirst {
			if e.Move == nil || l.states[e.Number].Tick() == 0 {
				continue
			}
			w := l.waitBefore(e)
			if w.ended == 0 || sort.justBefore && len(w.ages) == 0 {
				continue
			}
			before := w.ended
			if sort.justBefore {
				before = e.Number
			}
			for c := range l.pending(before, e.Step.Agent) {
				c.Kind, c.Steps, c.At = Timeout, []int{e.Number}, e.Number
				stillComing := c.Packet == nil || !l.journey(*c.Packet).arrivedBy(e.Number)
				unrelated := !sort.awaited && c.Packet == nil && c.Pending.Peer != e.Step.Agent
				if stillComing && !unrelated && l.awaits(e, w, c) == sort.awaited && !yield(c) {
					return
				}
			}
		}
	}
}

// shortTimeouts suspects each move that an age allowed while another agent was at work on something that takes longer.
// That cannot be hurried, so the experiment is to wait for it.
func (l *lab) shortTimeouts(yield func(Culprit) bool) {
	for e := range l.latestFirst {
		if !isMove(e.Step) || l.states[e.Number].Tick() == 0 {
			continue
		}
		w := l.waitBefore(e)
		fits := func(c *Culprit, t *Trial) bool {
			for _, s := range t.End.History()[e.Number:] {
				if work := s.Event(); isMove(work.Step) && work.Step.Agent != e.Step.Agent && readsAge(work.Move.When) {
					c.Pending = evidence.StepOf(work.Move, work.Step.Agent, work.Step.Peer)
					return l.awaits(e, w, *c)
				}
			}
			return false
		}
		patient := edit{omit: []int{e.Number}, hold: habit{agent: e.Step.Agent, name: e.Step.Move}}
		if len(w.ages) > 0 && l.othersWait(e.Step.Agent) && !yield(Culprit{Kind: Timeout, Steps: []int{e.Number}, At: e.Number, edits: []edit{patient}, fits: fits}) {
			return
		}
	}
}

// fastClocks suspects each move that the passing of time allowed, if it waited on an agent with a slower clock.
func (l *lab) fastClocks(yield func(Culprit) bool) {
	for e := range l.latestFirst {
		if e.Move == nil || l.states[e.Number].Tick() == 0 {
			continue
		}
		facts := evidence.OfGuard(e).Facts
		i := slices.IndexFunc(facts, func(f evidence.Fact) bool {
			return f.Timed() && f.Other != "" && l.end().Role(f.Other).Clock < l.end().Role(f.Holder).Clock && f.LastChange(e.Judged) != nil
		})
		if i < 0 || l.waitBefore(e).ended == 0 {
			continue
		}
		if !yield(Culprit{Kind: Timeout, Steps: []int{e.Number}, At: e.Number, Behind: facts[i].Other, edits: []edit{{oneClock: true}}}) {
			return
		}
	}
}

// othersWait reports whether some other agent has a move that waits for time to pass.
func (l *lab) othersWait(agent model.AgentID) bool {
	role := l.end().Role(agent)
	return slices.ContainsFunc(l.job().Moves, func(m *job.Move) bool { return (m.By != role || role.Count > 1) && readsAge(m.When) })
}

// wait is the passing of time that a guard rested on.
type wait struct {
	began, ended int   // the first step at the time when its oldest age was 0, and the last tick that mattered
	ages         []int // the moves and messages whose ages it read
}

// waitBefore is zero if the guard of a step's move rested on no such thing.
func (l *lab) waitBefore(e world.Event) (w wait) {
	for _, f := range evidence.OfGuard(e).Facts {
		if !f.Timed() || f.Is(expr.Age) && f.Lean == evidence.Low {
			continue
		}
		s := f.LastChange(l.states[e.Number-1])
		if s == nil || s.Event().Step.Kind != world.Tick {
			continue
		}
		w.ended = max(w.ended, s.Len())
		if f.Is(expr.Age) {
			w.ages = append(w.ages, f.Subject)
			for began := s.Tick() - model.Tick(f.In(s)); s.Len() > 1 && s.Previous().Tick() >= began; {
				s = s.Previous()
			}
			w.began = min(cmp.Or(w.began, s.Len()), s.Len())
		}
		l.spend((e.Number - s.Len()) / 16)
	}
	return w
}

// awaits reports whether what is pending comes from an agent that has heard from the waiter since the wait began, or
// is a message whose age or arrival the waiter's guard reads.
func (l *lab) awaits(e world.Event, w wait, c Culprit) bool {
	source, by := c.Pending.Agent, e.Number
	if c.Packet != nil {
		source, by = c.Packet.From, c.Packet.Sent.Step
		m := l.program.Message(c.Packet.Utterance.SpeechAct.Label)
		if slices.Contains(w.ages, m.Index) || l.program.Reads(e.Move.When).Has(rule.Received, m.Index) {
			return true
		}
	}
	return w.began == 0 || w.began <= by && l.leadsTo(e.Step.Agent, w.began, source, by)
}

// pending yields a suspect, still to be given its kind, for each thing that is yet to come just before a step: a
// message, or a move or the restart of any agent but one. The last is for all of them at once.
func (l *lab) pending(before int, waiter model.AgentID) iter.Seq[Culprit] {
	var all []Culprit
	for p := range l.coming(before) {
		all = append(all, Culprit{Packet: &p, edits: []edit{hurried(before, p)}})
	}
	// What comes straight to the waiter is likeliest to be what it waited for.
	slices.SortStableFunc(all, func(a, b Culprit) int { return count(b.Packet.To == waiter) - count(a.Packet.To == waiter) })
	s := l.states[before-1]
	for _, step := range s.Openings() {
		due := step.Kind == world.Restart ||
			isMove(step) && s.Obstacle(step) == nil && (!optional(l.job(), step) || len(l.madeFrom(step, before)) > 0)
		if due && step.Agent != waiter {
			all = append(all, Culprit{Pending: step, edits: []edit{inserted(before, step)}})
		}
	}
	if l.spend(1) && len(all) > 1 {
		everything := all[0]
		for _, c := range all[1:] {
			everything.edits = []edit{everything.edits[0].and(c.edits[0])}
		}
		all = append(all, everything)
	}
	return slices.Values(all)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
