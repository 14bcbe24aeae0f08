package explain_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// checkCulprit checks that a culprit is in the run, and that the run without it is a run, lacks it, and has no fault.
func checkCulprit(p *job.Property, end *world.State, c culprit.Culprit, all []culprit.Culprit) error {
	run, trial := history(end.History()), history(c.Without.End.History())
	if !slices.IsSorted(c.Steps) || len(c.Steps) == 0 && c.Kind != culprit.Silent || !run.has(c) {
		return fmt.Errorf("%s %v is not in the run", c.Kind, c.Steps)
	}
	var steps []world.Step
	for _, s := range trial[1:] {
		steps = append(steps, s.Event().Step)
	}
	// A trial that makes a move despite its guard is not a run of any job.
	if !slices.ContainsFunc(all, func(other culprit.Culprit) bool { return other.Kind == culprit.Unhandled && other.Without == c.Without }) {
		if _, err := world.Replay(c.Without.End.Job(), steps); err != nil {
			return fmt.Errorf("without %s %v: %w", c.Kind, c.Steps, err)
		}
	}
	same := 0
	for same+1 < min(len(run), len(trial)) && fmt.Sprintf("%#v", run[same+1].Event().Step) == fmt.Sprintf("%#v", steps[same]) {
		same++
	}
	if err := run.differsOnlyBy(c, all, trial, same); err != nil {
		return fmt.Errorf("without %s %v %w: %#v", c.Kind, c.Steps, err, c.Without.End)
	}
	p = c.Without.End.Job().Property(p.Name)
	if p.Kind != job.Handled { // which is about a step, and so cannot outlast one that is left out
		same = min(same, len(trial)-2)
	}
	if slices.ContainsFunc(trial[same+1:], func(s *world.State) bool { return s.Shows(p) }) {
		return fmt.Errorf("without %s %v the fault is still there: %#v", c.Kind, c.Steps, c.Without.End)
	}
	if (p.Kind == job.Finally || p.Kind == job.Whenever) && !c.Without.End.Final() {
		return errors.New("the trial stops short of its end")
	}
	kind := run[c.At].Event().Step.Kind
	if ofKind := func(s world.Step) bool { return s.Kind == kind }; c.Kind.IsMishap() && trial.count(ofKind) >= run.count(ofKind) {
		return fmt.Errorf("without %s %v there are as many mishaps: %#v", c.Kind, c.Steps, c.Without.End)
	}
	return nil
}

// differsOnlyBy checks that a trial is not just any run without the fault: it has the first steps of the run, it has
// no new mishap, and the message that lost a race no longer does.
func (r history) differsOnlyBy(c culprit.Culprit, all []culprit.Culprit, trial history, same int) error {
	for _, kind := range []world.Kind{world.Lose, world.Duplicate, world.Crash} {
		if ofKind := func(s world.Step) bool { return s.Kind == kind }; trial.count(ofKind) > r.count(ofKind) {
			return errors.New("there is a new mishap")
		}
	}
	shared := slices.ContainsFunc(all, func(other culprit.Culprit) bool { return other.Without == c.Without && other.At != c.At })
	otherRules := c.Kind == culprit.Mismatched || c.Behind != "" || c.Kind == culprit.Late && r[c.At].Event().Step.Kind != world.Tick
	if shared || otherRules || c.Packet == nil && c.Kind != culprit.Crash {
		return nil
	}
	untouched := c.At - 1
	if c.Packet != nil {
		untouched = min(untouched, c.Packet.Sent.Step)
	}
	if same < untouched {
		return fmt.Errorf("step %d is changed too", same+1)
	}
	reached := c.Without.Before[c.At]
	if c.Kind.IsMishap() || c.Kind == culprit.Unhandled || reached == nil || !r.inFlight(c.At-1, func(p world.Packet) bool { return p.Sent == c.Packet.Sent }) {
		return nil
	}
	like := func(s world.Step) bool {
		return s.Kind == world.Deliver && s.Agent == c.Packet.To && s.Peer == c.Packet.From && s.Move == c.Packet.Utterance.SpeechAct.Label
	}
	if history(reached.History()).count(like) <= r[:c.At].count(like) {
		return errors.New("the message comes no sooner")
	}
	return nil
}

// has reports whether the run has what a culprit says, by the meaning of its kind.
func (r history) has(c culprit.Culprit) bool {
	e := r[c.At].Event()
	arrives := e.Step.Kind == world.Deliver || e.Step.Kind == world.Duplicate
	pending := func(step int) bool {
		if c.Packet == nil {
			return r[step-1].Obstacle(c.Pending) == nil
		}
		return r.inFlight(step-1, func(p world.Packet) bool { return p.Sent == c.Packet.Sent })
	}
	switch c.Kind {
	case culprit.Lost:
		return e.Step.Kind == world.Lose
	case culprit.Duplicated:
		return e.Step.Kind == world.Duplicate
	case culprit.Crash:
		return e.Step.Kind == world.Crash
	case culprit.Overtaken:
		return arrives && c.Packet.Sent.Before(e.Packet.Sent) && (pending(c.At) || c.Packet.To != e.Packet.To)
	case culprit.Crossed:
		oncoming := c.Packet != nil && c.Packet.Sent.Step > c.At && r.inFlight(c.Packet.Sent.Step-1, func(p world.Packet) bool { return p.Sent.Step == c.At })
		return e.Move != nil && (pending(c.At) || oncoming)
	case culprit.Late:
		return e.Step.Kind == world.Tick && pending(c.At) || c.Packet != nil && r[0].Role(c.Packet.From).Clock != r[0].Role(c.Packet.To).Clock
	case culprit.Timeout:
		timed := false
		expr.Walk(e.Move.When, func(e expr.Expr) {
			q, ok := e.(*expr.Query)
			timed = timed || ok && !slices.Contains([]expr.Func{expr.Sent, expr.Received, expr.Made, expr.Accepted}, q.Func)
		})
		return timed && r[c.At].Tick() > 0 && (c.Packet == nil || pending(c.At))
	case culprit.Unhandled:
		return arrives && len(e.Sent)+len(e.Changes) == 0 || c.Obstacle != nil && (e.Unhandled || r[0].Job().Network.Order == job.Sync)
	case culprit.Mismatched:
		return slices.ContainsFunc(e.Receipts, func(r world.Receipt) bool {
			return slices.ContainsFunc(r.Replies, func(h pfp.Handling) bool { return h.Outcome == pfp.Taken })
		})
	case culprit.Silent:
		if c.Pending.Handler != "" {
			return e.Move == nil && r[0].Job().Move(c.Pending.Handler).Urgency == job.Optional && pending(c.At)
		}
		return r[0].Job().Move(c.Pending.Move).Urgency == job.Optional && pending(c.At+1)
	}
	return false
}

func (r history) inFlight(after int, fits func(world.Packet) bool) bool {
	return slices.ContainsFunc(r[after].Pairs(), func(p *world.Pair) bool { return slices.ContainsFunc(p.InFlight, fits) })
}
