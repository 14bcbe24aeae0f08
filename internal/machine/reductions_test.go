package machine

import (
	"context"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// answers is all that a reduction must leave as it is.
type answers struct {
	Lengths         map[string]int
	Triggered       []string
	Enabled, CutOff []bool
}

func answersOf(t *rapid.T, j *job.Job, r *Result) answers {
	a := answers{Lengths: map[string]int{}}
	for _, p := range j.Properties {
		steps, shown := r.Runs[p]
		if !shown {
			if r.Triggered[p] {
				a.Triggered = append(a.Triggered, p.Name)
			}
			a.Enabled, a.CutOff = r.Enabled, r.CutOff
			continue
		}
		a.Lengths[p.Name] = len(steps)
		if end, err := world.Replay(j, steps); err != nil || !end.Shows(p) {
			t.Fatalf("the run does not show %s: %v", p.Name, err)
		}
	}
	return a
}

// compareWithLiteral checks a job with every reduction and with none. It gives nil if the job is too big for that.
func compareWithLiteral(t *rapid.T, j *job.Job) *checker {
	check := func(c *checker) *Result {
		r, err := c.check(context.Background())
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	defer LimitCopies(rapid.SampledFrom([]int{2048, 2048, 0}).Draw(t, "copies"))()
	literal := newChecker(j, Options{Limits: search.Limits{Workers: 1, MaxStates: 30_000}})
	literal.room.literal = true
	want := check(literal)
	if want.Stopped != nil {
		return nil
	}
	reduced := newChecker(j, Options{Limits: search.Limits{Workers: 1}, Reduce: true})
	reduced.prover.after = rapid.SampledFrom([]int{0, 0, 30}).Draw(t, "proof after")
	if diff := cmp.Diff(answersOf(t, j, want), answersOf(t, j, check(reduced))); diff != "" {
		t.Fatalf("(-literal +reduced):\n%s", diff)
	}
	return reduced
}

// applies says, for each theme, whether its reduction had a part in a check.
var applies = map[jobgen.Theme]func(*checker, *Machine) bool{
	jobgen.Keys: func(_ *checker, m *Machine) bool {
		return slices.ContainsFunc(m.sorts.list, func(s *sort) bool { return !slices.Contains(m.sorts.ofRole, s) })
	},
	jobgen.Names: func(_ *checker, m *Machine) bool { return m.symmetry != nil && m.symmetry.rows == nil },
	jobgen.Phases: func(_ *checker, m *Machine) bool {
		return slices.ContainsFunc(m.upkeep, func(u upkeep) bool { return !u.monitor })
	},
	jobgen.Spokes: func(c *checker, _ *Machine) bool { return c.prover.proof != nil && c.prover.shortcuts > 0 },
	jobgen.Clocks: func(c *checker, _ *Machine) bool { return c.prover.proof != nil && !c.prover.proof.exact },
}

func TestReductionsChangeNoAnswer(t *testing.T) {
	for _, theme := range []jobgen.Theme{jobgen.Keys, jobgen.Names, jobgen.Phases, jobgen.Spokes, jobgen.Clocks} {
		t.Run(theme.String(), func(t *testing.T) {
			texts, drawn, compared, applied := jobgen.ThemedTexts(theme), 0, 0, 0
			jobgen.Check(t, 60, func(t *rapid.T) {
				text := texts.Draw(t, "job")
				t.Log("\n" + text)
				j, err := jobgen.Read(text)
				if err != nil {
					t.Fatal(err)
				}
				drawn++
				c := compareWithLiteral(t, j)
				if c == nil {
					return
				}
				m, err := c.compile(j.Properties, c.room)
				if err != nil {
					t.Fatal(err)
				}
				compared, applied = compared+1, applied+truth(applies[theme](c, m))
			})
			t.Logf("%d jobs drawn, %d small enough to compare, and the reduction applied to %d", drawn, compared, applied)
			if applied*6 < drawn && !testing.Short() {
				t.Error("too few of the jobs put the reduction to the test")
			}
		})
	}
}

func TestReductionsOnAnyJob(t *testing.T) {
	jobs := jobgen.Jobs(jobgen.Shape{Moves: 3, Window: 1, Extra: 2, Crowd: true, State: true})
	jobgen.Check(t, 60, func(t *rapid.T) { compareWithLiteral(t, jobs.Draw(t, "job")) })
}
