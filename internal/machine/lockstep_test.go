package machine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/machine"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// TestLockstep takes random runs on the machine and on the literal model together. After every step, the two must
// agree on the steps that are possible, on whether the run may end, and on each property.
func TestLockstep(t *testing.T) {
	t.Run("protocols", func(t *testing.T) { lockstep(t, jobgen.Shape{Moves: 7, Window: 3, Extra: 3}) })
	t.Run("state", func(t *testing.T) { lockstep(t, jobgen.Shape{Moves: 5, Window: 2, Extra: 3, State: true}) })
}

func lockstep(t *testing.T, shape jobgen.Shape) {
	jobs := jobgen.Jobs(shape)
	jobgen.Check(t, 300, func(t *rapid.T) {
		j := jobs.Draw(t, "job")
		m, err := machine.NewWithInputs(j, rapid.Bool().Draw(t, "symmetric"), rapid.Bool().Draw(t, "inputs"))
		if err != nil {
			t.Fatal(err)
		}
		start, err := world.Start(j)
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 8 {
			walk(t, m.Start(), start, random)
		}
	})
}

func walk(t *rapid.T, c *machine.Cursor, s *world.State, random *rand.Rand) {
	var weights [world.Restart + 1]float64 // vary, or few runs would have many messages in flight at once
	for kind := range weights {
		weights[kind] = 0.05 + random.Float64()*random.Float64()
	}
	broken := map[*job.Property]bool{}
	for s.Len() < 60 {
		view, err := c.View()
		if err != nil {
			t.Fatal(err)
		}
		if mismatch := compare(view, s, broken); mismatch != "" {
			for _, before := range s.History()[1:] {
				t.Log(before.Len(), exactly(before.Event().Step))
			}
			t.Fatal(mismatch)
		}
		var next machine.Transition
		total := 0.0
		for _, option := range view.Transitions {
			if total += weights[option.Step.Kind]; random.Float64()*total < weights[option.Step.Kind] {
				next = option
			}
		}
		if next.To == nil || view.Final && len(view.Transitions) == 1 && random.IntN(3) == 0 {
			return
		}
		if s, err = s.Apply(next.Step); err != nil {
			t.Fatal(err)
		}
		c = next.To
	}
}

func exactly(s world.Step) string {
	return fmt.Sprint(s.Kind, s.Agent, s.Peer, s.Move, s.Message, s.Part, s.Token, s.Choices, s.Handler, s.With)
}

// byStep lists the properties that a cursor shows from the step that breaks them on.
var byStep = []job.PropertyKind{job.Consent, job.SoundReplies, job.Handled, job.Assertions}

func compare(view machine.View, s *world.State, broken map[*job.Property]bool) string {
	var got, want []string
	for _, option := range view.Transitions {
		got = append(got, exactly(option.Step))
	}
	for _, step := range s.Steps() {
		want = append(want, exactly(step))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(slices.Compact(got), want) {
		return fmt.Sprintf("the machine has the steps %q, and the model %q", got, want)
	}
	if view.Final != s.Final() {
		return fmt.Sprint("final in the model: ", s.Final())
	}
	for i, p := range s.Job().Properties {
		broken[p] = s.Shows(p) || broken[p] && slices.Contains(byStep, p.Kind) && s.Event().Overflow == nil
		if view.Shows[i] != broken[p] {
			return fmt.Sprintf("the model shows %s: %v", p.Name, s.Shows(p))
		}
	}
	return ""
}
