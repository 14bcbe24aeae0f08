package conform

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// trial is one run with the agent in it.
//
// The agent's private moves and its choices cannot be seen, so the trial keeps every state that fits what was. Only the
// agent's own conduct rules one out: the others take a step only if it is possible, and looks the same to the agent,
// in each.
type trial struct {
	*stage
	follower *follow.Follower
	fits     follow.Set // closed
	shown    follow.Set // those of the fits that the agent can have been in when it last answered
	ids      ids
	spared   bool // the agent does not crash in this run

	script    Script // that has been played
	pick      int    // of the last cue
	seenSteps int    // the cues played, and the agent's messages

	fault     *Fault
	abandoned bool // the run cannot go on, through no fault of the agent's
}

func (st *stage) begin() *trial {
	st.effort++
	t := &trial{stage: st, ids: ids{}}
	t.follower = follow.New(st.start, follow.Rules{
		Free: st.owns, Outputs: t.outputs, Marks: st.coverage.marks, Identity: t.identity, Limit: st.MaxStates,
	})
	t.fits = t.follower.Start()
	t.tell(Event{Kind: Start})
	return t
}

// owns reports whether it is for the agent to take a step.
func (st *stage) owns(step world.Step) bool {
	return st.chooses(step.Agent, step.Move) && !isNetwork(step.Kind) && step.Kind != world.Crash && step.Kind != world.Restart
}

// chooses reports whether the choices in a step with this agent and move are those of the agent under test.
func (st *stage) chooses(agent model.AgentID, move string) bool {
	return agent == st.self && !st.standsIn(move)
}

// outputs is what shows of a step: the agent's messages, and its deeds if it reports those.
func (t *trial) outputs(after *world.State) []follow.Output {
	if after.Event().Step.Agent != t.self {
		return nil
	}
	return slices.DeleteFunc(follow.OutputsOf(after), func(o follow.Output) bool { return o.Kind == follow.Deed && !t.deeds })
}

// at stands for all the fits, in what they have in common.
func (t *trial) at() *world.State { return t.fits[0].State }

func (t *trial) over() bool { return t.fault != nil || t.abandoned || t.halted() }

// abandon ends the run without a verdict on the rest of it.
func (t *trial) abandon(why abandonment) {
	t.abandoned = true
	t.abandonments[why]++
}

// play takes a step that is not the agent's, if it can, and lets the agent react.
func (t *trial) play(c Cue) bool {
	t.effort++
	t.seenSteps++
	next, seen := t.step(c)
	if len(next) == 0 {
		t.seenSteps--
		return false
	}
	t.fits, t.pick, t.script = next, c.Pick, append(t.script, c)
	if slices.ContainsFunc(next, (*follow.Fit).Overflowed) {
		t.abandon(overflowed)
		return true
	}
	switch {
	case c.is(world.Crash) && c.Agent == t.self:
		t.crashes++
		t.shown = t.fits
		t.heedError(t.agent.Crash(t.ctx, t.stepLimit))
	case t.at().Down(t.self):
		t.shown = t.fits
	case c.is(world.Restart) && c.Agent == t.self:
		t.tell(Event{Kind: Restart})
	case c.is(world.Tick):
		t.tell(Event{Kind: Tick})
	case len(seen) > 0:
		var events []Event
		for _, m := range seen {
			events = append(events, Event{Kind: Arrival, Message: m})
		}
		t.tell(events...)
	case t.close():
		t.shown = nil
		t.heedSilence()
	}
	return true
}

// step gives the fits after a cue, and what the agent sees of it. It gives none if the cue cannot be played.
func (t *trial) step(c Cue) (next follow.Set, seen []Message) {
	if c.is(world.Tick) {
		// This rules out the fits in which the agent should have moved first.
		if slices.ContainsFunc(t.fits, t.othersHoldTime) {
			return nil, nil
		}
		return t.follower.Tick(t.fits), nil
	}
	if !t.allowed(c) {
		return nil, nil
	}
	for i, fit := range t.fits {
		outcomes := t.outcomes(fit.State, c)
		if len(outcomes) == 0 || c.Agent != t.self && outcomes[0].Event().Overflow != nil {
			return nil, nil
		}
		for _, after := range outcomes {
			if c.Agent != t.self {
				t.ids.name(after.Event().Sent, t.seenSteps)
			}
			next = append(next, t.follower.Step(fit, after))
		}
		incoming := t.incoming(outcomes[0])
		if i > 0 && !reflect.DeepEqual(seen, incoming) {
			return nil, nil
		}
		seen = incoming
	}
	return next, seen
}

// allowed is false for a step that cannot be played with this agent, whatever the state.
func (t *trial) allowed(c Cue) bool {
	if c.is(world.Crash) && c.Agent == t.self {
		return !t.noCrashes && !t.spared
	}
	return !t.owns(c.opening()) && t.allowsDeed(c)
}

// othersHoldTime reports whether anything but the agent forbids the next tick.
func (t *trial) othersHoldTime(fit *follow.Fit) bool {
	obstacle := t.follower.TickObstacle(fit)
	othersDuty := func(step world.Step) bool { return !t.owns(step) }
	pressingMessage := func(step world.Step) bool {
		return othersDuty(step) && slices.Contains([]world.Kind{world.Deliver, world.Ask, world.Tell}, step.Kind)
	}
	switch {
	case obstacle == nil:
		return false
	case obstacle.Kind == world.DialogueOwed && !slices.ContainsFunc(fit.State.Openings(), pressingMessage),
		obstacle.Kind == world.UrgentMove && obstacle.Agent == t.self:
		return slices.ContainsFunc(fit.State.Urgent(), othersDuty)
	}
	return true
}

// tell hands the agent the events of one step, and judges its answers.
func (t *trial) tell(events ...Event) {
	t.coverage.noteBoundaries(t.fits)
	var whole Answer
	early := false // it spoke before it had heard all of the step
	for _, e := range events {
		early = len(whole.Send) > 0
		e.Now = int(t.at().Clock(t.role))
		asked := time.Now()
		answer, err := t.agent.Answer(t.ctx, e, t.stepLimit)
		if !t.heedError(err) {
			return
		}
		if e.Kind == Start {
			t.deeds, t.noCrashes = answer.Deeds, answer.NoCrashes
		} else if e.Kind != Restart {
			t.slowest = max(t.slowest, time.Since(asked))
		}
		answer.Send = slices.Concat(whole.Send, answer.Send)
		whole = answer
	}
	t.heed(whole)
	if early && t.fault != nil {
		t.fault = nil
		t.abandon(undecided)
	}
}

// heedError reports whether a call to the agent went well.
func (t *trial) heedError(err error) bool {
	misconduct, isMisconduct := errors.AsType[*Misconduct](err)
	switch {
	case isMisconduct && t.fault == nil:
		t.effort += t.CrashCost // the next run needs a new process
		t.fail(Fault{deed: misconduct.Deed, Misconduct: true, Hang: misconduct.Hang, Detail: misconduct.Detail, Cause: misconduct.Cause})
	case !isMisconduct && t.err == nil:
		t.err = err
	}
	return err == nil
}

// followed reports whether a call to the follower went well. If not, the run is over.
func (t *trial) followed(err error) bool {
	if _, tooMany := errors.AsType[*follow.LimitError](err); tooMany {
		t.abandon(tooManyStates)
	}
	return err == nil
}

// close adds what the agent's private moves lead to, and reports whether the run can go on.
func (t *trial) close() bool {
	closed, err := t.follower.Close(t.ctx, t.fits)
	if !t.followed(err) {
		return false
	}
	t.effort += len(closed) / 4
	t.fits = closed.Keep(func(fit *follow.Fit) bool { return !fit.Overflowed() })
	return true
}
