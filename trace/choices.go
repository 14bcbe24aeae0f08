package trace

import (
	"errors"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// maxRetries bounds the steps that are taken again, in search of the choices that a run leaves open.
const maxRetries = 20_000

var errTooOpen = errors.New(`the run leaves too many choices open to try them all; give its steps "message" and "choices"`)

// chooser fills in what the steps of a run leave out. A run that was written by hand need not say which of two like
// messages arrives or which referent is taken, and it would be wrong to call it harmless after trying only the first.
type chooser struct {
	property *job.Property
	steps    []world.Step
	budget   int

	end *world.State // the furthest that any way has come; of equals, the first
	err error        // why it came no further
}

// replay takes steps in a way that shows the property, if there is one, and otherwise in the way that gets furthest.
func replay(j *job.Job, p *job.Property, steps []world.Step) (*world.State, error) {
	end, err := world.Replay(j, steps)
	if end == nil || err == nil && end.Shows(p) {
		return end, err
	}
	c := chooser{property: p, steps: steps, budget: len(steps) + maxRetries, end: end, err: err}
	if !c.from(end.History()[0]) && c.budget < 0 {
		return nil, errTooOpen
	}
	return c.end, c.err
}

// from reports whether the steps after a state can show the property.
func (c *chooser) from(s *world.State) bool {
	if s.Len() < len(c.steps) {
		return slices.ContainsFunc(withMessages(s, c.steps[s.Len()]), func(step world.Step) bool { return c.take(s, step) })
	}
	shows := s.Shows(c.property)
	if shows || c.err != nil {
		c.end, c.err = s, nil
	}
	return shows
}

// take tries a step with each referent for the first choice that it leaves open.
func (c *chooser) take(s *world.State, step world.Step) bool {
	if c.budget--; c.budget < 0 {
		return false
	}
	next, err := s.Apply(step)
	if err != nil {
		if s.Len() > c.end.Len() {
			c.end, c.err = s, err
		}
		return false
	}
	for _, receipt := range next.Event().Receipts {
		for _, h := range receipt.Replies {
			made := func(c world.Choice) bool { return c.Agent == receipt.Agent && c.Token == h.Token }
			if len(h.Options) < 2 || slices.ContainsFunc(step.Choices, made) {
				continue
			}
			return slices.ContainsFunc(h.Options, func(referent pfp.Referent) bool {
				chosen := step
				chosen.Choices = append(slices.Clip(step.Choices), world.Choice{Agent: receipt.Agent, Token: h.Token, Referent: referent})
				return c.take(s, chosen)
			})
		}
	}
	return c.from(next)
}

// withMessages repeats a step that names no message for each that it could mean.
func withMessages(s *world.State, step world.Step) (ways []world.Step) {
	add := func(m pfp.Message, number, token int) {
		if m.Utterance.SpeechAct.Label == step.Move {
			way := step
			way.Message, way.Token = number, token
			ways = append(ways, way)
		}
	}
	switch kind := step.Kind; {
	case step.Message != 0:
	case kind == world.Ask || kind == world.Tell:
		for _, m := range s.Record(step.Agent, step.Peer).Owed {
			add(m, m.Utterance.Time.Step, m.Token)
		}
	case kind == world.Deliver || kind == world.Duplicate || kind == world.Lose:
		for _, pair := range s.Pairs() {
			for _, p := range pair.InFlight {
				if p.To == step.Agent && p.From == step.Peer {
					add(p.Message, p.Sent.Step, 0)
				}
			}
		}
	}
	if ways == nil {
		return []world.Step{step}
	}
	return ways
}
