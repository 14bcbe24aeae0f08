package props_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

var bench = flag.Bool("bench-jobs", false, "also check the verdicts on the jobs of the benchmark")

type answer struct {
	Verdict string
	Steps   *int
	Agents  int // that the run needs, of a role of any number
}

// known is a job with the answers on which two independent checkers agree.
type known struct {
	Job, Variant string
	Properties   map[string]answer
}

func eachKnown(t *testing.T, test func(*testing.T, *job.Job, known)) {
	text, err := os.ReadFile("../testdata/expected.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var k known
		if err := json.Unmarshal(line, &k); err != nil {
			t.Fatal(err)
		}
		folder := "../examples"
		if strings.HasPrefix(k.Job, "bench/") {
			if folder = "../testdata"; !*bench {
				continue
			}
		}
		t.Run(k.Job+"/"+k.Variant, func(t *testing.T) { test(t, load(t, filepath.Join(folder, k.Job), k.Variant), k) })
	}
}

func load(t testing.TB, path, variant string, settings ...string) *job.Job {
	t.Helper()
	file, err := job.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	j, err := file.Job(variant, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return j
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

func TestKnownAnswers(t *testing.T) {
	eachKnown(t, func(t *testing.T, j *job.Job, k known) {
		for _, unreduced := range []bool{false, true} {
			if diff := cmp.Diff(k.Properties, answers(check(t, j, props.Options{NoReduction: unreduced}))); diff != "" {
				t.Errorf("NoReduction %v (-want +got):\n%s", unreduced, diff)
			}
		}
	})
}

func TestWorkersChangeNothing(t *testing.T) {
	eachKnown(t, func(t *testing.T, j *job.Job, _ known) {
		one, eight := check(t, j, props.Options{Workers: 1}), check(t, j, props.Options{Workers: 8})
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
