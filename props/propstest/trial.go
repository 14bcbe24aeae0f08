package propstest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

const (
	patience = 100   // the ticks that an agent may take over an eventual move, once nothing else is left
	mostFits = 2_000 // a trial with more is given up
)

// trial is one run with the agent in it.
//
// The agent's choices of referent cannot always be seen, so the trial keeps every state of the model that fits what
// was seen. All have the same steps. Only the agent's own conduct rules one out: the others take a step only if it
// is possible, and looks the same to the agent, in each.
type trial struct {
	*stage
	agent Agent
	fits  []*world.State
	ids   ids
	own   simulate.Script // the agent's steps
	fault *fault

	// Under sync a peer chooses its referent within the agent's step, where no script has a say. It draws from luck.
	luck uint64
	rng  *rand.Rand
}

func (st *stage) begin(luck uint64) *trial {
	st.steps++
	t := &trial{stage: st, fits: []*world.State{st.start}, ids: ids{}, luck: luck, rng: rand.New(rand.NewPCG(luck, 0))}
	var peers []string
	for _, pair := range st.start.Pairs() {
		for _, r := range pair.Records {
			if r.Self == st.self {
				peers = append(peers, string(r.Peer))
			}
		}
	}
	if t.call("the function that makes it", func() { t.agent = st.newAgent(peers) }) {
		t.poll()
	}
	return t
}

// at stands for all the fits, in what they have in common.
func (t *trial) at() *world.State { return t.fits[0] }

func (t *trial) now() int { return int(t.at().Clock(t.role)) }

func (t *trial) over() bool { return t.fault != nil || len(t.fits) > mostFits }

// offers lists the steps that the others might take. A tick is among them even if the agent forbids it in some fits.
func (t *trial) offers() []world.Step {
	var steps []world.Step
	for _, step := range t.at().Steps() {
		if step.Kind != world.Tick && !t.owns(step) {
			steps = append(steps, step)
		}
	}
	return append(steps, world.Step{Kind: world.Tick})
}

// playOne plays the first of the steps, in the order picked, that can be played.
func (t *trial) playOne(steps []world.Step, pick func([]world.Step) int) bool {
	for len(steps) > 0 {
		i := pick(steps)
		if t.play(steps[i]) {
			return true
		}
		steps = slices.Delete(steps, i, i+1)
	}
	return false
}

// play takes a step that is not the agent's, if it can, and lets the agent react.
func (t *trial) play(step world.Step) bool {
	t.steps++
	if step.Kind == world.Tick {
		return t.tick()
	}
	step.Choices = slices.DeleteFunc(slices.Clone(step.Choices), func(c world.Choice) bool { return c.Agent == t.self })
	var next []*world.State
	var m *Message
	for i, s := range t.fits {
		ways, err := t.ways(s, step)
		if err != nil {
			return false
		}
		seen := t.ids.incoming(ways[0], t.self)
		if i > 0 && !sameMessage(m, seen) {
			return false
		}
		m, next = seen, append(next, ways...)
		step.Message, step.Token = ways[0].Event().Step.Message, ways[0].Event().Step.Token
	}
	t.fits = t.distinct(next)
	if m == nil {
		t.heedSilence()
	} else if t.call("Receive", func() { t.agent.Receive(t.now(), *m) }) {
		t.poll()
	}
	return true
}

// tick rules out the fits in which the agent should have spoken first. There are others, or heedSilence had failed it.
func (t *trial) tick() bool {
	if slices.ContainsFunc(t.fits, t.othersHoldTime) {
		return false
	}
	var next []*world.State
	for _, s := range t.fits {
		if later, err := s.Apply(world.Step{Kind: world.Tick}); err == nil {
			next = append(next, later)
		}
	}
	t.fits = next
	t.poll()
	return true
}

// othersHoldTime reports whether anything but the agent forbids the next tick.
func (t *trial) othersHoldTime(s *world.State) bool {
	delay := s.Job().Network.Delay
	due := func(p world.Packet) bool { return delay != job.Unlimited && s.Tick()-p.Sent.Tick >= delay }
	for _, pair := range s.Pairs() {
		for i := range pair.Records {
			if r := &pair.Records[i]; r.Self != t.self && len(r.Owed) > 0 {
				return true
			}
		}
		if slices.ContainsFunc(pair.InFlight, due) {
			return true
		}
	}
	return slices.ContainsFunc(s.Urgent(), func(step world.Step) bool { return !t.owns(step) })
}

func (t *trial) poll() {
	var moves []Message
	var held []Commitment
	if !t.call("Poll", func() { moves = slices.Clone(t.agent.Poll(t.now())) }) {
		return
	}
	for _, m := range moves {
		if t.heedMove(m); t.over() {
			return
		}
	}
	if t.call("Commitments", func() { held = slices.Clone(t.agent.Commitments()) }) {
		t.heedCommitments(held)
	}
	if t.fault == nil {
		t.heedSilence()
	}
}

// call runs the user's code, and reports whether it returned.
func (t *trial) call(what string, f func()) (returned bool) {
	defer func() {
		if value := recover(); value != nil {
			t.fail(fault{deed: "panics", cause: fmt.Sprintf("panics in %s: %v", what, value), detail: panicStack()})
		}
	}()
	f()
	return true
}

// finish lets the others do all that they must, and time run out, to see whether the agent leaves a move undone.
// It gives the trial's fault, if it has one within about limit steps.
func (t *trial) finish(limit int) *fault {
	var stalled *world.State // since when all has waited for the agent
	for !t.over() && !slices.ContainsFunc(t.fits, (*world.State).Final) {
		at := t.at()
		duties := slices.DeleteFunc(t.offers(), func(step world.Step) bool { return !pressing(at, step) })
		waits := len(duties) == 0 && !slices.ContainsFunc(t.fits, func(s *world.State) bool { return !t.waitsForAgent(s) })
		switch {
		case !waits || stalled != nil && at.Len()-stalled.Len() != int(at.Tick()-stalled.Tick()):
			stalled = nil
		case stalled == nil:
			stalled = at
		case at.Tick()-stalled.Tick() >= patience:
			t.failIdle(stalled)
			continue
		}
		if !waits && at.Len() >= limit || !t.playOne(append(duties, world.Step{Kind: world.Tick}), func([]world.Step) int { return 0 }) {
			t.abandoned++
			break
		}
	}
	if len(t.fits) > mostFits {
		t.abandoned++
	}
	return t.fault
}

// pressing reports whether a run cannot end while the step is possible.
func pressing(s *world.State, step world.Step) bool {
	switch step.Kind {
	case world.Say, world.Do:
		return s.Job().Move(step.Move).Urgency != job.Optional
	case world.Deliver, world.Ask, world.Tell:
		return true
	}
	return false
}

// waitsForAgent reports whether only the agent keeps a state from being final, if anything does.
func (t *trial) waitsForAgent(s *world.State) bool {
	return s.Quiet() && s.TimeHasRunOut() &&
		!slices.ContainsFunc(s.Steps(), func(step world.Step) bool { return pressing(s, step) && !t.owns(step) })
}
