package props_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/plain"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// tally makes sure that a test of drawn jobs is not hollow.
type tally struct {
	agreed, skipped int
	coverage        jobgen.Coverage
}

func newTally(t *testing.T) *tally {
	n := &tally{coverage: jobgen.Coverage{}}
	t.Cleanup(func() {
		t.Logf("%d jobs agreed, and %d were too big", n.agreed, n.skipped)
		if t.Failed() || testing.Short() {
			return
		}
		if n.skipped*5 > n.agreed+n.skipped {
			t.Error("more than a fifth of the jobs were skipped")
		}
		if missing := n.coverage.Missing(); len(missing) > 0 {
			t.Errorf("no job had %q", missing)
		}
	})
	return n
}

func (n *tally) agree(t *rapid.T, j *job.Job, want, got map[string]answer) {
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
	n.agreed++
	n.coverage.Add(j, jobgen.Shape{})
}

func TestAgreesWithPlainSearch(t *testing.T) {
	n, jobs := newTally(t), jobgen.Jobs(jobgen.Shape{Moves: 3, Window: 1, Extra: 1})
	jobgen.Check(t, 300, func(t *rapid.T) {
		j := jobs.Draw(t, "job")
		shortest, err := plain.Search(j, 8000)
		if errors.Is(err, plain.ErrBudget) {
			n.skipped++
			return
		} else if err != nil {
			t.Fatal(err)
		}
		want := map[string]answer{}
		for _, p := range j.Properties {
			steps, shown := shortest[p.Name]
			a := answer{Verdict: p.Decide(shown).String()}
			if shown {
				a.Steps = &steps
			}
			want[p.Name] = a
		}
		n.agree(t, j, want, answers(check(t, j, props.Options{NoReduction: rapid.Bool().Draw(t, "unreduced")})))
	})
}

func TestSymmetryChangesNoAnswer(t *testing.T) {
	n, jobs := newTally(t), jobgen.Jobs(jobgen.Shape{Moves: 2, Window: 1, Extra: 4, Crowd: true})
	jobgen.Check(t, 400, func(t *rapid.T) {
		j := jobs.Draw(t, "job")
		whole := check(t, j, props.Options{NoReduction: true, MaxStates: 50_000})
		if whole.Stopped != nil {
			n.skipped++
			return
		}
		n.agree(t, j, answers(whole), answers(check(t, j, props.Options{})))
	})
}
