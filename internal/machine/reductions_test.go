package machine

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/plain"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/internal/search/clustertest"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// answers is all that a reduction must leave as it is.
type answers struct {
	Lengths         map[string]int
	Triggered       []string
	Enabled, CutOff []bool
}

func answersOf(t rapid.TB, j *job.Job, r *Result) answers {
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

func mustCheck(ctx context.Context, t rapid.TB, c *checker) *Result {
	r, err := c.check(ctx)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// eager makes a checker that tries for a proof from so few states on.
func eager(j *job.Job, workers, proofAfter int) *checker {
	c := newChecker(j, Options{Limits: search.Limits{Workers: workers, MaxStates: 100_000}, Reduce: true})
	c.prover.after = proofAfter
	return c
}

// compareWithLiteral checks a job with every reduction and with none. It gives nil if the job is too big for that.
func compareWithLiteral(t *rapid.T, j *job.Job) *checker {
	literal := newChecker(j, Options{Limits: search.Limits{Workers: 1, MaxStates: 10_000}})
	literal.room.literal = true
	want := mustCheck(context.Background(), t, literal)
	if want.Stopped != nil {
		return nil
	}
	reduced := eager(j, 1, rapid.SampledFrom([]int{0, 0, 30}).Draw(t, "proof after"))
	reduced.room.UseInputs = rapid.SampledFrom([]bool{false, false, true}).Draw(t, "inputs")
	if diff := cmp.Diff(answersOf(t, j, want), answersOf(t, j, mustCheck(context.Background(), t, reduced))); diff != "" {
		t.Fatalf("(-literal +reduced):\n%s", diff)
	}
	if reduced.prover.proof != nil {
		checkProof(t, reduced.prover.proof, want)
	}
	if s := reduced.prover.scout; s != nil && want.Exhaustive {
		met := s.w.marksOf(s.w.marked)
		if !includes(want.Enabled, met.Enabled) || !includes(want.CutOff, met.CutOff) {
			t.Fatalf("the scout has the marks %v, and the job only %v", met, want.Marks)
		}
	}
	return reduced
}

func includes(all, some []bool) bool {
	return !slices.ContainsFunc(lists.UpTo(len(all)), func(i int) bool { return some[i] && !all[i] })
}

// checkProof catches a wrong proof even where the search for runs went on, and so made up for it.
func checkProof(t *rapid.T, p *proof, want *Result) {
	for _, property := range p.noRun {
		if _, shown := want.Runs[property]; shown || want.Triggered[property] && !p.Triggered[property] {
			t.Fatalf("the proof missed the run or the trigger of %s", property.Name)
		}
	}
	if !includes(p.Enabled, want.Enabled) || !includes(p.CutOff, want.CutOff) {
		t.Fatalf("the job has the marks %v, and the proof only %v", want.Marks, p.Marks)
	}
}

// reductionsIn names those that had a part in a check.
func reductionsIn(t *rapid.T, c *checker) (names []string) {
	m, err := c.compile(c.job.Properties, c.room)
	if err != nil {
		t.Fatal(err)
	}
	proof := c.prover.proof
	for name, applied := range map[string]bool{
		"values":     slices.ContainsFunc(m.Sorts.List, func(s *sorts.Sort) bool { return !slices.Contains(m.Sorts.OfRole, s) }),
		"colours":    m.symmetry != nil && m.symmetry.Rows == nil,
		"forgetting": slices.ContainsFunc(m.Upkeep, func(u ground.Upkeep) bool { return !u.Monitor }),
		"times":      slices.ContainsFunc(m.Free, isIdle),
		"ample":      proof != nil && c.prover.shortcuts > 0,
		"scout":      c.prover.scout != nil,
		"clocks":     proof != nil && !proof.exact,
	} {
		if applied {
			names = append(names, name)
		}
	}
	return names
}

func isIdle(w *ground.Way) bool { return w.Rule.Times != job.Unlimited && w.Turn.Used == nil }

func themed(theme jobgen.Theme) *rapid.Generator[*job.Job] {
	return jobgen.JobsOf(jobgen.ThemedTexts(theme))
}

func TestReductionsChangeNoAnswer(t *testing.T) {
	for reduction, jobs := range map[string]*rapid.Generator[*job.Job]{
		"values": themed(jobgen.Keys), "colours": themed(jobgen.Names), "forgetting": themed(jobgen.Phases),
		"ample": themed(jobgen.Spokes), "clocks": themed(jobgen.Clocks),
		"any": jobgen.Jobs(jobgen.Shape{Moves: 3, Window: 1, Extra: 2, Crowd: true, State: true}),
	} {
		t.Run(reduction, func(t *testing.T) {
			drawn, compared, applied := 0, 0, map[string]int{}
			jobgen.Check(t, 60, func(t *rapid.T) {
				drawn++
				c := compareWithLiteral(t, jobs.Draw(t, "job"))
				if c == nil {
					return
				}
				compared++
				names := reductionsIn(t, c)
				for _, name := range names {
					applied[name]++
				}
				applied["any"] += min(len(names), 1)
			})
			t.Logf("%d jobs drawn, %d small enough to compare; the reductions applied to %v", drawn, compared, applied)
			if applied[reduction]*6 < drawn && !testing.Short() {
				t.Error("too few of the jobs put the reduction to the test")
			}
		})
	}
}

// Even a literal machine drops what nothing ever reads, so forgetting is held to a search that shares no code with it.
func TestForgettingAgreesWithPlainSearch(t *testing.T) {
	jobs, drawn, compared, applied := themed(jobgen.Phases), 0, 0, 0
	jobgen.Check(t, 60, func(t *rapid.T) {
		j := jobs.Draw(t, "job")
		drawn++
		c := newChecker(j, Options{Limits: search.Limits{Workers: 1, MaxStates: 200}})
		got := mustCheck(context.Background(), t, c)
		if got.Stopped != nil {
			return
		}
		runs, err := plain.Search(j, 2000)
		if errors.Is(err, plain.ErrBudget) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		want := map[string]int{}
		for name, end := range runs {
			want[name] = end.Len()
		}
		if diff := cmp.Diff(want, answersOf(t, j, got).Lengths); diff != "" {
			t.Fatalf("(-plain +machine):\n%s", diff)
		}
		compared++
		applied += term.Truth(slices.Contains(reductionsIn(t, c), "forgetting"))
	})
	t.Logf("%d jobs drawn, %d small enough to compare, and forgetting applied to %d", drawn, compared, applied)
	if applied*6 < drawn && !testing.Short() {
		t.Error("too few of the jobs put forgetting to the test")
	}
}

func TestCarryingChangesNoResult(t *testing.T) {
	jobs := rapid.OneOf(jobgen.Jobs(jobgen.Shape{Moves: 4, Window: 2}), jobgen.Jobs(jobgen.Shape{Moves: 3, Window: 1, Extra: 1, State: true}))
	drawn, compared := 0, 0
	jobgen.Check(t, 200, func(t *rapid.T) {
		j := jobs.Draw(t, "job")
		drawn++
		interning, carrying := eager(j, 1, 30), eager(j, 2, 30)
		interning.MaxStates, carrying.room.carry = 3000, true
		m, err := carrying.compile(j.Properties, carrying.room)
		if err != nil {
			t.Fatal(err)
		}
		if m.carried == nil {
			return
		}
		want := mustCheck(context.Background(), t, interning)
		if want.Stopped != nil {
			return
		}
		if diff := cmp.Diff(want, mustCheck(context.Background(), t, carrying)); diff != "" {
			t.Fatalf("(-interned +carried):\n%s", diff)
		}
		compared++
	})
	t.Logf("%d jobs drawn, and %d compared", drawn, compared)
	if compared*4 < drawn && !testing.Short() {
		t.Error("too few of the jobs have one pair")
	}
}

func TestReductionsAreTheSameOnACluster(t *testing.T) {
	jobs := rapid.OneOf(themed(jobgen.Spokes), themed(jobgen.Clocks), themed(jobgen.Keys), themed(jobgen.Names), themed(jobgen.Phases))
	jobgen.Check(t, 25, func(t *rapid.T) {
		j := jobs.Draw(t, "job")
		alone := mustCheck(context.Background(), t, eager(j, 1, 0))
		if alone.States > 5000 {
			return
		}
		results, errs := make([]*Result, 3), make([]error, 3)
		clustertest.Run(3, func(r *clustertest.Rank) {
			results[r.Rank()], errs[r.Rank()] = eager(j, 1+r.Rank(), 0).check(search.WithCluster(context.Background(), r))
		})
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
		for rank, got := range results {
			if diff := cmp.Diff(alone, got); diff != "" {
				t.Fatalf("(-alone +rank %d):\n%s", rank, diff)
			}
		}
	})
}
