package props_test

import (
	"context"
	"flag"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

var bench = flag.Bool("bench-jobs", false, "also check the verdicts on the jobs of the benchmark")

type answer = known.Answer

func eachKnown(t *testing.T, test func(*testing.T, known.Case)) {
	for _, k := range known.Cases(t, "..") {
		if !k.Big || *bench {
			t.Run(k.Name, func(t *testing.T) { test(t, k) })
		}
	}
}

func check(t rapid.TB, j *job.Job, opts props.Options) *props.Result {
	t.Helper()
	r, err := props.Check(context.Background(), j, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func answers(r *props.Result) map[string]answer {
	all := map[string]answer{}
	for _, o := range r.Outcomes {
		all[o.Property.Name] = answerOf(o)
	}
	return all
}

func answerOf(o props.Outcome) answer {
	if o.Run == nil {
		return answer{Verdict: o.Verdict.String()}
	}
	return answer{Verdict: o.Verdict.String(), Steps: new(o.Run.Len()), Agents: o.Agents}
}

// checkGives checks a job with and without reductions.
func checkGives(t *testing.T, j *job.Job, want map[string]answer, opts props.Options) {
	t.Helper()
	for _, opts.NoReduction = range []bool{false, true} {
		if diff := cmp.Diff(want, answers(check(t, j, opts))); diff != "" {
			t.Errorf("NoReduction %v (-want +got):\n%s", opts.NoReduction, diff)
		}
	}
}

func TestKnownAnswers(t *testing.T) {
	eachKnown(t, func(t *testing.T, k known.Case) { checkGives(t, k.Job, k.Answers, props.Options{}) })
}

func TestWorkersChangeNothing(t *testing.T) {
	eachKnown(t, func(t *testing.T, k known.Case) {
		one, eight := check(t, k.Job, props.Options{Workers: 1}), check(t, k.Job, props.Options{Workers: 8})
		if one.States != eight.States || one.Transitions != eight.Transitions {
			t.Errorf("%d states and %d transitions became %d and %d", one.States, one.Transitions, eight.States, eight.Transitions)
		}
		for i, o := range one.Outcomes {
			if o.Run == nil {
				continue
			}
			if diff := cmp.Diff(o.Run.Steps(), eight.Outcomes[i].Run.Steps()); diff != "" {
				t.Errorf("%s (-one +eight):\n%s", o.Property.Name, diff)
			}
		}
	})
}
