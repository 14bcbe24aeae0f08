package conform

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Script is the steps of a run that are not the agent's own. After an edit, or with another agent, some of them may
// not be possible, and those are skipped.
type Script []Cue

// Cue names a step of the others, the network or the clock in terms that hold in every fit.
type Cue struct {
	Kind   cueKind       `json:"step"`
	Agent  model.AgentID `json:"agent,omitempty"`
	Peer   model.AgentID `json:"peer,omitempty"`
	Move   string        `json:"move,omitempty"`
	Fields string        `json:"fields,omitempty"` // of the message that arrives or is lost
	Nth    int           `json:"nth,omitempty"`    // among the steps that agree in all of the above, from 0

	// These are left empty where the choice is the agent's.
	Handler string `json:"handler,omitempty"`
	With    string `json:"with,omitempty"`

	// Pick chooses the referents of the other agents, in this step and in those that the agent answers it with.
	Pick int `json:"pick,omitempty"`
}

// cueKind is a kind of step, saved by its name.
type cueKind world.Kind

func (k cueKind) MarshalText() ([]byte, error) { return []byte(world.Kind(k).String()), nil }

func (k *cueKind) UnmarshalText(text []byte) error {
	for kind := range world.Restart + 1 {
		if kind.String() == string(text) {
			*k = cueKind(kind)
			return nil
		}
	}
	return fmt.Errorf("%q is no kind of step", text)
}

func (c Cue) is(kinds ...world.Kind) bool { return slices.Contains(kinds, world.Kind(c.Kind)) }

// opening is as much of the cue's step as tells whose it is.
func (c Cue) opening() world.Step {
	return world.Step{Kind: world.Kind(c.Kind), Agent: c.Agent, Move: c.Move}
}

var tickCue = Cue{Kind: cueKind(world.Tick)}

// cueOf names the step that led to a state.
func (st *stage) cueOf(after *world.State) Cue {
	e := after.Event()
	c := Cue{Kind: cueKind(e.Step.Kind), Agent: e.Step.Agent, Peer: e.Step.Peer, Move: e.Step.Move}
	if c.is(world.Tick) {
		return c
	}
	c.Fields = fieldsOf(after.Previous(), e.Step)
	c.Nth = slices.IndexFunc(c.openings(after.Previous()), func(o world.Step) bool {
		return o.Message == e.Step.Message && o.Part == e.Step.Part && o.Token == e.Step.Token
	})
	if !st.chooses(c.Agent, c.Move) {
		c.Handler, c.With = e.Step.Handler, st.parametersOf(e.Step)
	}
	return c
}

// openings lists those of a state that differ from the cue at most in their place.
func (c Cue) openings(s *world.State) []world.Step {
	return slices.DeleteFunc(s.Openings(), func(o world.Step) bool {
		return !c.is(o.Kind) || o.Agent != c.Agent || o.Peer != c.Peer || o.Move != c.Move || fieldsOf(s, o) != c.Fields
	})
}

// fieldsOf gives the fields of the message that a step takes from the network.
func fieldsOf(s *world.State, step world.Step) string {
	message := s.Job().Message(step.Move)
	if !isNetwork(step.Kind) || len(message.With) == 0 {
		return ""
	}
	for _, pair := range s.Pairs() {
		for _, p := range pair.InFlight {
			if p.To == step.Agent && p.Sent.Step == step.Message && p.Sent.Part == step.Part {
				return follow.FormatFields(message.With, p.Utterance.SpeechAct.Fields)
			}
		}
	}
	return ""
}

func (st *stage) parametersOf(step world.Step) string {
	if len(step.With) == 0 {
		return ""
	}
	return follow.FormatFields(st.job.Move(cmp.Or(step.Handler, step.Move)).With, step.With)
}

func isNetwork(kind world.Kind) bool {
	return kind == world.Deliver || kind == world.Duplicate || kind == world.Lose
}

// outcomes gives the states that a cue leads to: one for each choice that the agent has in it.
func (st *stage) outcomes(s *world.State, c Cue) (all []*world.State) {
	openings := c.openings(s)
	if c.Nth >= len(openings) {
		return nil
	}
	for after := range follow.Outcomes(st.ctx, s, openings[c.Nth]) {
		step := after.Event().Step
		if !st.chooses(c.Agent, c.Move) && (step.Handler != c.Handler || st.parametersOf(step) != c.With) {
			continue
		}
		if st.picked(after, c.Pick) {
			all = append(all, after)
		}
	}
	if st.halted() { // some may be missing
		return nil
	}
	return all
}

// picked reports whether the other agents took, in the last step, the referents that a number stands for.
func (st *stage) picked(after *world.State, pick int) bool {
	for _, receipt := range after.Event().Receipts {
		for _, h := range receipt.Replies {
			n := len(h.Options)
			if receipt.Agent == st.self || n < 2 {
				continue
			}
			if h.Taken != h.Options[pick%n] {
				return false
			}
			pick /= n
		}
	}
	return true
}

// scriptOf gives the steps between two states of one run that are not the agent's own.
func (st *stage) scriptOf(from, to *world.State) (script Script) {
	for s := to; s != from; s = s.Previous() {
		if !st.owns(s.Event().Step) {
			script = append(script, st.cueOf(s))
		}
	}
	slices.Reverse(script)
	return script
}
