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
	shape           jobgen.Shape
	coverage        jobgen.Coverage
}

func newTally(t *testing.T, shape jobgen.Shape) *tally {
	n := &tally{shape: shape, coverage: jobgen.Coverage{}}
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
	n.coverage.Add(j, n.shape)
}

func plainAnswers(j *job.Job, budget int) (map[string]answer, error) {
	runs, err := plain.Search(j, budget)
	all := map[string]answer{}
	for _, p := range j.Properties {
		end := runs[p.Name]
		a := answer{Verdict: p.Decide(end != nil).String()}
		if end != nil {
			a.Steps = new(end.Len())
		}
		all[p.Name] = a
	}
	return all, err
}

// draw is a number of jobs of a shape.
type draw struct {
	jobs  int
	shape jobgen.Shape
}

func overDrawnJobs(t *testing.T, draws map[string]draw, test func(*rapid.T, *job.Job, *tally)) {
	for name, d := range draws {
		t.Run(name, func(t *testing.T) {
			n, jobs := newTally(t, d.shape), jobgen.Jobs(d.shape)
			jobgen.Check(t, d.jobs, func(t *rapid.T) { test(t, jobs.Draw(t, "job"), n) })
		})
	}
}

func TestAgreesWithPlainSearch(t *testing.T) {
	draws := map[string]draw{
		"stateless": {300, jobgen.Shape{Moves: 3, Window: 1, Extra: 1}},
		"stateful":  {250, jobgen.Shape{Moves: 2, Window: 1, Extra: 1, State: true}},
	}
	overDrawnJobs(t, draws, func(t *rapid.T, j *job.Job, n *tally) {
		want, err := plainAnswers(j, 1500)
		if errors.Is(err, plain.ErrBudget) {
			n.skipped++
			return
		} else if err != nil {
			t.Fatal(err)
		}
		n.agree(t, j, want, answers(check(t, j, props.Options{NoReduction: rapid.Bool().Draw(t, "unreduced")})))
	})
}

func TestSymmetryChangesNoAnswer(t *testing.T) {
	draws := map[string]draw{
		"stateless": {400, jobgen.Shape{Moves: 2, Window: 1, Extra: 4, Crowd: true}},
		"stateful":  {300, jobgen.Shape{Moves: 2, Window: 1, Extra: 2, Crowd: true, State: true}},
	}
	overDrawnJobs(t, draws, func(t *rapid.T, j *job.Job, n *tally) {
		whole := check(t, j, props.Options{Workers: 1, NoReduction: true, MaxStates: 50_000})
		if whole.Stopped != nil {
			n.skipped++
			return
		}
		n.agree(t, j, answers(whole), answers(check(t, j, props.Options{Workers: 1})))
	})
}
