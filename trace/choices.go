package trace

import (
	"context"
	"errors"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// maxRetries bounds the steps that are taken again, in search of the choices that a run leaves open.
const maxRetries = 20_000

var errUntried = errors.New("no step has been tried")

var errTooOpen = errors.New(`the run leaves too many choices open to try them all; give its steps "message" and "choices"`)

// chooser fills in what the steps of a run leave out. A run that was written by hand need not say which of two like
// messages arrives, what handles it or which referent is taken, and it would be wrong to call it harmless after trying
// only the first.
type chooser struct {
	ctx      context.Context
	property *job.Property
	steps    []world.Step
	budget   int

	end *world.State // the furthest that any way has come; of equals, the first
	err error        // why it came no further
}

// replay takes steps in a way that shows the property, if there is one, and otherwise in the way that gets furthest.
func replay(ctx context.Context, j *job.Job, p *job.Property, steps []world.Step) (*world.State, error) {
	start, err := world.Start(j)
	if err != nil {
		return nil, err
	}
	c := chooser{ctx: ctx, property: p, steps: steps, budget: len(steps) + maxRetries, end: start, err: errUntried}
	shown := c.from(start)
	switch {
	case shown:
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case c.budget < 0:
		return nil, errTooOpen
	}
	return c.end, c.err
}

// from reports whether the steps after a state can show the property. It recurses only where there is a choice.
func (c *chooser) from(s *world.State) bool {
	for s.Len() < len(c.steps) {
		var ways []world.Step
		for _, step := range withMessages(s, c.steps[s.Len()]) {
			ways = append(ways, withMoves(s, step)...)
		}
		if len(ways) > 1 {
			return slices.ContainsFunc(ways, func(step world.Step) bool { return c.take(s, step) })
		}
		next := c.apply(s, ways[0])
		if next == nil {
			return false
		}
		if len(withReferents(ways[0], next.Event())) > 0 {
			return c.take(s, ways[0])
		}
		s = next
	}
	shows := s.Shows(c.property)
	if shows || c.err != nil {
		c.end, c.err = s, nil
	}
	return shows
}

// take tries a step with each referent that it leaves open.
func (c *chooser) take(s *world.State, step world.Step) bool {
	next := c.apply(s, step)
	if next == nil {
		return false
	}
	if ways := withReferents(step, next.Event()); len(ways) > 0 {
		return slices.ContainsFunc(ways, func(way world.Step) bool { return c.take(s, way) })
	}
	return c.from(next)
}

// apply gives the state after a step, or nil if that is not possible or there is no time left to try.
func (c *chooser) apply(s *world.State, step world.Step) *world.State {
	c.budget--
	if c.budget < 0 || c.ctx.Err() != nil {
		return nil
	}
	next, err := s.Apply(step)
	if err != nil && (s.Len() > c.end.Len() || c.err == errUntried) {
		c.end, c.err = s, err
	}
	return next
}

// withReferents repeats a step for each referent of the first choice that it left open. The event is what came of it.
func withReferents(step world.Step, e world.Event) []world.Step {
	for _, taken := range e.Step.Choices {
		same := func(c world.Choice) bool {
			return c.Agent == taken.Agent && c.Utterance == taken.Utterance && c.Token == taken.Token
		}
		if slices.ContainsFunc(step.Choices, same) {
			continue
		}
		return list(options(e, taken), func(referent pfp.Referent) world.Step {
			way, choice := step, taken
			choice.Referent = referent
			way.Choices = append(slices.Clip(step.Choices), choice)
			return way
		})
	}
	return nil
}

// options is the referents among which a choice was made.
func options(e world.Event, c world.Choice) []pfp.Referent {
	for _, receipt := range e.Receipts {
		for _, h := range receipt.Replies {
			if receipt.Agent == c.Agent && h.At.Part == c.Utterance && h.Token == c.Token {
				return h.Options
			}
		}
	}
	return nil
}

// withMoves repeats a step for each value of the parameters that it leaves out. One that names no handler makes none
// if it can, and otherwise any.
func withMoves(s *world.State, step world.Step) (ways []world.Step) {
	open := len(step.With) == 0 && len(parameters(s.Job(), step)) > 0
	if step.Handler == "" && slices.Contains(shapes[step.Kind].optional, "handler") {
		_, err := s.Apply(step)
		open = err != nil
	}
	if !open {
		return []world.Step{step}
	}
	opening := step
	opening.Handler, opening.Choices = "", nil
	for next := range s.Ways(opening) {
		way := next.Event().Step
		again := len(ways) > 0 && ways[len(ways)-1].Handler == way.Handler && slices.Equal(ways[len(ways)-1].With, way.With)
		if !again && (step.Handler == "" || way.Handler == step.Handler) {
			way.Choices = step.Choices
			ways = append(ways, way)
		}
	}
	if ways == nil {
		return []world.Step{step}
	}
	return ways
}

// withMessages repeats a step that does not name its message in full for each that it could mean.
func withMessages(s *world.State, step world.Step) (ways []world.Step) {
	add := func(m pfp.Message, sent model.Time, token int) {
		if m.Utterance.SpeechAct.Label == step.Move && (step.Message == 0 || step.Message == sent.Step && step.Token == token) {
			way := step
			way.Message, way.Part, way.Token = sent.Step, sent.Part, token
			ways = append(ways, way)
		}
	}
	switch step.Kind {
	case world.Ask, world.Tell:
		for _, m := range s.Record(step.Agent, step.Peer).Owed {
			add(m, m.Utterance.Time, m.Token)
		}
	case world.Deliver, world.Duplicate, world.Lose:
		for _, pair := range s.Pairs() {
			for _, p := range pair.InFlight {
				if p.To == step.Agent && p.From == step.Peer {
					add(p.Message, p.Sent, 0)
				}
			}
		}
	case world.Say, world.Do, world.Act, world.Tick, world.Crash, world.Restart:
	}
	named := func(way world.Step) bool { return way.Message == step.Message && way.Part == step.Part }
	if ways == nil || step.Part > 0 || slices.ContainsFunc(ways, named) {
		return []world.Step{step}
	}
	return ways
}
