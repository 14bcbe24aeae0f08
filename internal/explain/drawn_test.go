package explain_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Random runs go on past their first fault, as runs written by hand may, so they are far more tangled than shortest ones.
func TestRandomRunsHaveTrueCauses(t *testing.T) {
	uses, kinds := map[*regexp.Regexp]int{}, map[job.PropertyKind]bool{}
	jobgen.Check(t, 1500, func(t *rapid.T) {
		j := jobgen.Jobs(jobgen.Shape{Moves: 6, Window: 2, Extra: 2}).Draw(t, "job")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		start, err := world.Start(j)
		if err != nil {
			t.Fatal(err)
		}
		for range 4 {
			states := wander(t, start, random).History()
			for _, p := range j.Properties {
				shown := slices.DeleteFunc(slices.Clone(states), func(s *world.State) bool { return !s.Shows(p) })
				if len(shown) > 0 {
					kinds[p.Kind] = true
					checkAccount(t, p, shown[0], uses)
					checkAccount(t, p, shown[len(shown)-1], uses)
				}
			}
		}
	})
	if t.Failed() || testing.Short() {
		return
	}
	if len(kinds) != 9 {
		t.Errorf("only these kinds of property were shown: %v", kinds)
	}
	for _, c := range claims {
		if uses[c.words] == 0 {
			t.Errorf("no cause matched %s", c.words)
		}
	}
}

func wander(t *rapid.T, s *world.State, random *rand.Rand) *world.State {
	var err error
	for last := s.Len() + 40; err == nil && s.Len() < last; {
		steps := s.Steps()
		if len(steps) == 0 || s.Final() && (len(steps) == 1 || random.IntN(4) == 0) {
			break
		}
		step := steps[random.IntN(len(steps))]
		if step.Kind == world.Tick { // windows are short, so little would be agreed if ticks came as often as the rest
			step = steps[random.IntN(len(steps))]
		}
		s, err = s.Apply(step)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func checkAccount(t *rapid.T, p *job.Property, end *world.State, uses map[*regexp.Regexp]int) {
	account := explain.Property(p, end)
	if err := verify(account, uses); err != nil {
		t.Fatalf("%s: %v", p.Name, err)
	}
	if !strings.Contains(account.Cause, "\n") || p.Kind.BuiltIn() && len(account.Marked) == 0 {
		t.Fatalf("%s has no reason, or no step to blame:\n%s", p.Name, account.Chart().Text(0))
	}
	if strings.Contains(account.Cause, "No move of the job could") {
		checkHopeless(t, p, end)
	}
	run := account.Report()
	if len(run.Chart.Rows) != end.Len() || len(run.States) != end.Len()+1 {
		t.Fatalf("%d rows and %d states for %d steps", len(run.Chart.Rows), len(run.States), end.Len())
	}
	for i, s := range end.History()[1:] {
		step := s.Event().Step
		if label := run.Chart.Rows[i].Label; step.Kind == world.Say &&
			(label == "" || (label == "plain message") != (len(s.Job().Move(step.Move).Say) == 0)) {
			t.Fatalf("step %d is labelled %q:\n%s", i+1, label, account.Chart().Text(0))
		}
	}
}

// checkHopeless looks for a way on from the end that makes the property's expression true after all.
func checkHopeless(t *rapid.T, p *job.Property, end *world.State) {
	goal, binding := p.Body, []model.AgentID(nil)
	if p.Kind == job.Whenever {
		goal, binding = p.Eventually, end.Waiting(p)[0].Binding
	}
	for _, s := range wander(t, end, rand.New(rand.NewPCG(1, 1))).History()[end.Len():] {
		if s.Value(goal, binding...) != 0 {
			t.Fatalf("it is true after step %d:\n%s", s.Len(), explain.Property(p, end).Chart().Text(0))
		}
	}
}
