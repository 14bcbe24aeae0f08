package search_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/machine"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/internal/search/clustertest"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

// digest has all of a result that a user can see.
func digest(r *props.Result, err error) []string {
	if err != nil {
		return []string{err.Error()}
	}
	lines := []string{fmt.Sprint(r.States, r.Transitions, r.Exhaustive, r.Stopped, r.Warnings)}
	for _, o := range r.Outcomes {
		lines = append(lines, fmt.Sprint(o.Property.Name, o.Verdict, o.Agents, o.Reason))
		if o.Run != nil {
			var saved strings.Builder
			err := o.Run.Save(&saved)
			lines = append(lines, fmt.Sprint(saved.String(), err))
		}
	}
	return lines
}

// jointly checks a job on a cluster, and demands the same result of every rank.
func jointly(t fataler, ranks int, check func(ctx context.Context, rank int) (*props.Result, error)) (*props.Result, error) {
	t.Helper()
	results, errs := make([]*props.Result, ranks), make([]error, ranks)
	clustertest.Run(ranks, func(r *clustertest.Rank) {
		results[r.Rank()], errs[r.Rank()] = check(search.WithCluster(context.Background(), r), r.Rank())
	})
	for rank := 1; rank < ranks; rank++ {
		if diff := cmp.Diff(digest(results[0], errs[0]), digest(results[rank], errs[rank])); diff != "" {
			t.Fatalf("(-rank 0 +rank %d):\n%s", rank, diff)
		}
	}
	return results[0], errs[0]
}

// agree compares clusters with a process on its own. Each rank has another number of workers.
func agree(t fataler, j *job.Job, opts props.Options, want []string, sizes ...int) {
	t.Helper()
	for _, ranks := range sizes {
		got := digest(jointly(t, ranks, func(ctx context.Context, rank int) (*props.Result, error) {
			return props.Check(ctx, j, props.Options{NoReduction: opts.NoReduction, Workers: rank + 1})
		}))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("(-alone +on %d ranks):\n%s", ranks, diff)
		}
	}
}

func jobsOf(t *testing.T, text []byte, settings ...string) []*job.Job {
	t.Helper()
	file, err := job.Parse("job", text)
	if err != nil {
		t.Fatal(err)
	}
	jobs, err := file.Jobs(settings...)
	if err != nil {
		t.Fatal(err)
	}
	return jobs
}

func TestClusterAgreesOnTheExamples(t *testing.T) {
	for _, name := range examples.Names() {
		t.Run(name, func(t *testing.T) {
			text, _ := examples.Source(name)
			for _, j := range jobsOf(t, text) {
				agree(t, j, props.Options{}, digest(props.Check(t.Context(), j, props.Options{})), 1, 2, 3)
			}
		})
	}
}

func TestClusterAgreesOnDrawnJobs(t *testing.T) {
	for name, shape := range map[string]jobgen.Shape{
		"pairs":  {Moves: 3, Window: 1, Extra: 1},
		"crowds": {Moves: 2, Window: 1, Extra: 4, Crowd: true},
		"any":    {Moves: 2, Window: 1, Any: true, Local: true},
	} {
		t.Run(name, func(t *testing.T) {
			jobs := jobgen.Jobs(shape)
			jobgen.Check(t, 60, func(t *rapid.T) {
				j := jobs.Draw(t, "job")
				opts := props.Options{NoReduction: rapid.Bool().Draw(t, "unreduced"), MaxStates: 10_000}
				alone, err := props.Check(context.Background(), j, opts)
				if err == nil && alone.Stopped != nil {
					t.Skip("too big")
				}
				agree(t, j, opts, digest(alone, err), rapid.IntRange(2, 5).Draw(t, "ranks"))
			})
		})
	}
}

func punctualNet(t *testing.T) *job.Job {
	t.Helper()
	text, _ := examples.Source("contract-net")
	file, err := job.Parse("contract-net", text)
	if err != nil {
		t.Fatal(err)
	}
	j, err := file.Job("punctual")
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestALimitOnOneRankStopsAll(t *testing.T) {
	j := punctualNet(t)
	for _, want := range []error{search.ErrStates, search.ErrMemory, context.Canceled, context.DeadlineExceeded} {
		for limited := range 3 {
			r, err := jointly(t, 3, func(ctx context.Context, rank int) (*props.Result, error) {
				opts, cancel := props.Options{NoReduction: true}, func() {}
				switch {
				case rank != limited:
				case want == search.ErrStates:
					opts.MaxStates = 50
				case want == search.ErrMemory:
					opts.MaxMemory = 1
				case want == context.DeadlineExceeded:
					ctx, cancel = context.WithTimeout(ctx, 0)
				default:
					ctx, cancel = context.WithCancel(ctx)
					opts.Progress = func(at props.Progress) {
						if at.Depth == 5 {
							cancel()
						}
					}
				}
				defer cancel()
				return props.Check(ctx, j, opts)
			})
			if err != nil || r.Stopped != want || r.Exhaustive {
				t.Fatalf("%q on rank %d gave %q", want, limited, digest(r, err))
			}
			for _, o := range r.Outcomes {
				if o.Run == nil && o.Verdict != job.Unknown {
					t.Errorf("%q on rank %d: %s is %s", want, limited, o.Property.Name, o.Verdict)
				}
			}
		}
	}
}

func TestLimitsApplyToEachRank(t *testing.T) {
	j := punctualNet(t)
	whole, err := props.Check(t.Context(), j, props.Options{})
	if err != nil {
		t.Fatal(err)
	}
	half := func(ctx context.Context, _ int) (*props.Result, error) {
		return props.Check(ctx, j, props.Options{MaxStates: whole.States / 2})
	}
	if r, err := jointly(t, 1, half); err != nil || r.Stopped != search.ErrStates {
		t.Errorf("one rank gave %q", digest(r, err))
	}
	if diff := cmp.Diff(digest(whole, nil), digest(jointly(t, 3, half))); diff != "" {
		t.Errorf("(-no limit +three ranks):\n%s", diff)
	}
}

// Callers act on the kind of an error, so it must survive the trip from the one rank that met it.
func TestAModelsErrorReachesEveryRank(t *testing.T) {
	j := jobsOf(t, []byte(`
sccheck: 1
roles: {a: 1, b: 1}
commitments: {c: {debtor: a, creditor: b}}
moves:
  ask: {by: a, say: propose adopt c within 0, times: 70}
  yes: {by: b, say: accept adopt c, when: received(ask) == 70}
replies: {match: id}
`))[0]
	_, want := props.Check(t.Context(), j, props.Options{})
	_, got := jointly(t, 3, func(ctx context.Context, _ int) (*props.Result, error) {
		return props.Check(ctx, j, props.Options{})
	})
	if !errors.Is(got, machine.ErrTooBig) || errors.Is(got, search.ErrMemory) || got.Error() != want.Error() {
		t.Errorf("got %q, which is not of the kind of %q", got, want)
	}
}

func TestRanksThatAreOutOfStepAllFail(t *testing.T) {
	j := punctualNet(t)
	clustertest.Run(3, func(r *clustertest.Rank) {
		var err error
		if r.Rank() == 1 {
			_, err = search.Gather(r, struct{}{})
		} else {
			_, err = props.Check(search.WithCluster(t.Context(), r), j, props.Options{})
		}
		if !errors.Is(err, search.ErrOutOfStep) {
			t.Errorf("rank %d got %v", r.Rank(), err)
		}
	})
}
