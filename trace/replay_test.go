package trace_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

func exampleFile(t testing.TB, name string) *job.File {
	t.Helper()
	text, _ := examples.Source(name)
	file, err := job.Parse(name, text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func exampleJob(t testing.TB, name string, settings ...string) *job.Job {
	t.Helper()
	j, err := exampleFile(t, name).Job("", settings...)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

// byHand writes a saved run with the required fields only. Each step is its kind, agent, peer and move.
func byHand(t testing.TB, example, property, script string, settings ...string) string {
	t.Helper()
	document, err := exampleJob(t, example, settings...).MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	var steps []string
	for step := range strings.SplitSeq(script, ",") {
		var fields []string
		for i, word := range strings.Fields(step) {
			fields = append(fields, fmt.Sprintf("%q: %q", []string{"step", "agent", "peer", "move"}[i], word))
		}
		steps = append(steps, "{"+strings.Join(fields, ", ")+"}")
	}
	return fmt.Sprintf(`{"sccheck": 1, "job": %s, "property": %q, "steps": [%s]}`, document, property, strings.Join(steps, ",\n"))
}

const late = `say manager bidder1 call, deliver bidder1 manager call, tick, tick,
	say bidder1 manager join, tick, deliver manager bidder1 join`

func TestRunsWrittenByHand(t *testing.T) {
	const (
		both     = "say alice bob urgent, say alice bob relaxed, say bob alice agree"
		requests = "say alice bob request, say alice bob request, deliver bob alice request, deliver bob alice request"
		agreed   = requests + ", say bob alice agree, deliver alice bob agree"
	)
	for _, c := range []struct {
		name, text string
		shows      bool
	}{
		{"nothing is left open", byHand(t, "contract-net", "same_commitments", late), true},
		{"the referents", byHand(t, "ambiguity", "shared_state", both), true},
		{"a referent that matters only later", byHand(t, "ambiguity", "same_commitments", both+", tick, say bob alice agree"), true},
		{"no referent shows it", byHand(t, "ambiguity", "consent", both), false},
		{"only the second referent lets it go on", byHand(t, "ambiguity", "consent", "say alice bob relaxed, "+
			"say alice bob urgent, say bob alice agree, tick, say bob alice agree"), false},
		{"which message", byHand(t, "remedies", "shared_state", agreed, "network.order=unordered"), true},
		{"only the oldest message may come", byHand(t, "remedies", "shared_state", agreed, "network.order=fifo"), false},
		{"a dialogue", byHand(t, "dialogue-race", "same_commitments", `say alice bob request, say alice bob request,
			say bob alice agree, say bob alice withdraw, ask alice bob agree, say alice bob let_go, tell bob alice agree`), true},
	} {
		t.Run(c.name, func(t *testing.T) {
			run := replayed(t, c.text)
			if run.Shows() != c.shows || replayed(t, saved(t, run)).Shows() != c.shows {
				t.Errorf("want it to show the property: %t\n%s", c.shows, saved(t, run))
			}
		})
	}
}

func TestRecordedChoicesAreKept(t *testing.T) {
	text := byHand(t, "ambiguity", "shared_state", "say alice bob urgent, say alice bob relaxed, say bob alice agree")
	choices := `"move": "agree", "choices": [{"agent": "bob", "proposal": 2}, {"agent": "alice", "proposal": 2}]`
	if run := replayed(t, strings.Replace(text, `"move": "agree"`, choices, 1)); run.Shows() {
		t.Errorf("both took the same proposal, yet: %s", run.Cause())
	}
}

func TestTooManyOpenChoicesAreNoVerdict(t *testing.T) {
	script := strings.Repeat("say alice bob request,", 12) + strings.Repeat("deliver bob alice request,", 12) + "tick"
	text := byHand(t, "remedies", "consent", script, "network.order=unordered", "moves.request.times=12")
	if run, err := read(t, text).Replay(); run != nil || err == nil || !strings.Contains(err.Error(), "too many choices") {
		t.Errorf("got %v, %v", run, err)
	}
}

func TestImpossibleStep(t *testing.T) {
	run, err := read(t, strings.Replace(sample(t), `"message":2`, `"message":9`, 1)).Replay()
	const want = "step 3 (bob receives request from alice) is not possible: no such message is in flight"
	if _, ok := errors.AsType[*world.StepError](err); !ok || err.Error() != want || run.Len() != 2 {
		t.Errorf("got %v, after %d steps", err, run.Len())
	}
}

func TestReplayOnAnEditedJob(t *testing.T) {
	s := read(t, byHand(t, "contract-net", "same_commitments", late))
	for _, c := range []struct {
		setting, want string
		missing       bool
	}{
		{"roles.bidder=5", "shows", false},
		{"roles.bidder=1", "shows", false},
		{"roles.bidder=any", "shows", false},
		{"replies.timed=sent", "does not show", false},
		{"moves.join.when=age(call) == 0", "step 5 (bidder1 says join to manager) is not possible: its guard is false", false},
		{"moves.join=null", `step 5 is not possible: the job has no move "join"`, true},
		{"check=[consent]", `the job has no property "same_commitments"`, true},
	} {
		run, err := s.ReplayOn(exampleJob(t, "contract-net", "expect={}", c.setting))
		got := "does not show"
		if err != nil {
			got = err.Error()
		} else if run.Shows() {
			got = "shows"
		}
		if _, missing := errors.AsType[*trace.MissingError](err); !strings.HasPrefix(got, c.want) || missing != c.missing {
			t.Errorf("with %s: got %q, want %q", c.setting, got, c.want)
		}
	}
}

func TestALoneAgentIsTheFirstOfSeveral(t *testing.T) {
	s := read(t, byHand(t, "contract-net", "same_commitments", strings.ReplaceAll(late, "bidder1", "bidder"), "roles.bidder=1"))
	if run, err := s.ReplayOn(exampleJob(t, "contract-net")); err != nil || !run.Shows() {
		t.Errorf("the run is lost with three bidders: %v", err)
	}
}
