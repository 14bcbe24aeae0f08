package explain_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/plain"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

var update = flag.Bool("update", false, "rewrite the expected causes")

// Each job opens with a comment in the words of a bug report, after the kind of culprit that those name.
func TestTheFirstCulpritIsTheOneThatABugReportNames(t *testing.T) {
	var causes strings.Builder
	for _, path := range reportedJobs() {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		want, _, _ := strings.Cut(strings.TrimPrefix(string(text), "# "), ":")
		for _, f := range faults(t, text) {
			a, got := checked(t, f.property, f.end), "none"
			if len(a.Culprits) > 0 {
				got = a.Culprits[0].Kind.String()
			}
			if got != want {
				t.Errorf("%s: the first culprit is %s, want %s:\n%s", path, got, want, a.Cause)
			}
			fmt.Fprintf(&causes, "%s %s: marks %v, dims %v\n%s\n\n", filepath.Base(path), f.property.Name, a.Marked, a.Aside, a.Cause)
		}
	}
	const expected = "testdata/reports/causes.txt"
	if *update {
		if err := os.WriteFile(expected, []byte(causes.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(expected)
	if diff := cmp.Diff(string(want), causes.String()); err != nil || diff != "" {
		t.Errorf("%v (-want +got; if the new causes are right, run with -update):\n%s", err, diff)
	}
}

func reportedJobs() []string {
	paths, _ := filepath.Glob("testdata/reports/*.yaml") // it fails only for a bad pattern
	return paths
}

// checked explains a run, and checks each claim of its cause and each culprit.
func checked(t *testing.T, p *job.Property, end *world.State) explain.Account {
	t.Helper()
	a := explain.Property(p, end)
	err := verify(a, map[*regexp.Regexp]int{})
	for _, c := range a.Culprits {
		err = errors.Join(err, checkCulprit(p, end, c, a.Culprits))
	}
	if err != nil {
		t.Errorf("%v\n%s", err, a.Chart().Text(0))
	}
	return a
}

type fault struct {
	property *job.Property
	end      *world.State
}

// faults gives a shortest run to each violation of a job.
func faults(t *testing.T, text []byte) (found []fault) {
	j, err := jobgen.Read(string(text))
	if err != nil {
		t.Fatal(err)
	}
	runs, err := plain.Search(j, 100_000)
	for _, p := range j.Properties {
		if end := runs[p.Name]; end != nil && p.Kind != job.Possible {
			found = append(found, fault{p, end})
		}
	}
	if len(found) == 0 {
		t.Fatalf("no fault (%v) in:\n%s", err, text)
	}
	return found
}

func TestCausesThatAreEasyToGetWrong(t *testing.T) {
	for _, c := range []struct {
		run, says, doesNotSay string
		marked                []int
	}{
		{"excluded-agent", "too early for holder1, whose clock is 1 tick behind", "open grant with holder2", []int{6}},
		{"irreversible", "is false, as it has said crash", "No move", []int{2}},
		{"late-cancel", "client's cancel (step 5) reached server too late, in step 10", "waits for", []int{10}},
		{"no-copy", "keeps its job, which is not the copy that was meant", "So a found no job", []int{8}},
		{"overtaken", "coordinator's rollback (step 4) overtook its reserve (step 1)", "no mishap", []int{4, 5, 7}},
		{"stray-mark", "again (step 3) reached b in step 3, and nothing in the job reads it", "cannot say call", []int{3}},
	} {
		saved, err := trace.Load(filepath.Join("testdata", "causes", c.run+".json"))
		if err != nil {
			t.Fatal(err)
		}
		run, err := saved.Replay()
		if err != nil {
			t.Fatal(err)
		}
		a := checked(t, run.Property, run.End)
		if text := a.Chart().Text(0); !strings.Contains(text, c.says) || strings.Contains(text, c.doesNotSay) || !slices.Equal(a.Marked, c.marked) {
			t.Errorf("want %q and not %q, with %v marked:\n%s", c.says, c.doesNotSay, c.marked, text)
		}
	}
}

func TestNoClaimIsMadeWhenTimeIsUp(t *testing.T) {
	end := play(t, "deal\nnetwork={order: fifo, lose: 1}", "say request, deliver request, say agree, lose agree")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	a := explain.PropertyContext(ctx, end.Job().Property("same_commitments"), end)
	if !strings.HasPrefix(a.Cause, "The search for a culprit was cut short: bob accepted") || len(a.Culprits) > 0 {
		t.Errorf("%v: %s", a.Culprits, a.Cause)
	}
}

// Of two losses, each would have been enough: only the run without both is sound.
func TestCulpritsThatWouldEachDoTheHarm(t *testing.T) {
	end := play(t, "deal\nroles.bob=2\nnetwork={order: fifo, lose: 2}\nmoves.request.times=1\nproperties.p.finally=all(b.received(request) for b in bob)",
		"say request bob1, say request bob2, lose, lose, tick, tick")
	a := explain.Property(end.Job().Property("p"), end)
	if len(a.Culprits) != 2 || a.Culprits[0].Kind != culprit.Lost || a.Culprits[1].Kind != culprit.Lost {
		t.Errorf("%v: %s", a.Culprits, a.Cause)
	}
}

func TestALongRunIsExplainedWithinItsBudget(t *testing.T) {
	const pings = 3000
	end := play(t, fmt.Sprintf("deal\nnetwork.order=unordered\nmoves={ping: {by: alice, to: bob, times: %d}}\nproperties.p.always=bob.received(ping) < %[1]d", pings), "")
	for i := range 2 * pings {
		step := world.Step{Kind: world.Say, Agent: "alice", Peer: "bob", Move: "ping"}
		if i >= pings { // the newest first, so that each overtakes all the rest
			step = world.Step{Kind: world.Deliver, Agent: "bob", Peer: "alice", Move: "ping", Message: 2*pings - i}
		}
		var err error
		end, err = end.Apply(step)
		if err != nil {
			t.Fatal(err)
		}
	}
	if a := explain.Property(end.Job().Property("p"), end); !strings.HasPrefix(a.Cause, "The search for a culprit was cut short") {
		t.Error(a.Cause)
	}
}
