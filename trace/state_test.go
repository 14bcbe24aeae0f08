package trace_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

// statefulSample has every kind of step and every field that a job with state adds. It must never change.
func statefulSample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/v1-state.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestStatefulSample(t *testing.T) {
	text := statefulSample(t)
	run := replayed(t, text)
	if got := saved(t, run); got != text || !run.Shows() {
		t.Errorf("shows: %t; saved again:\n%s", run.Shows(), got)
	}
	state, _ := json.Marshal(checkITF(t, written(t, run, trace.ITF), run.Len())[1])
	for _, want := range []string{
		`"with":{"#map":[["who","courier2"],["rush","true"],["slot","2"]]}`,
		`"move":"ask","sent":{"#bigint":"1"},"to":"courier1","with":{"#map":[["size","large"]]}`,
		`[{"#tup":["courier2",{"#bigint":"2"}]},true]]},"chosen":"courier2","starts":{"#bigint":"0"}`,
	} {
		if !strings.Contains(string(state), want) {
			t.Errorf("the state after step 1 lacks %s:\n%s", want, state)
		}
	}
}

func TestWhatAStatefulRunLeavesOutIsFilledIn(t *testing.T) {
	head, steps, _ := strings.Cut(statefulSample(t), `"steps"`)
	steps = regexp.MustCompile(`,"(message|part)":\d+|,"handler":"\w+"|,"with":{[^}]*}|,"choices":\[[^]]*]`).ReplaceAllString(steps, "")
	if run := replayed(t, head+`"steps"`+steps); !run.Shows() {
		t.Errorf("it does not show the fault:\n%s", saved(t, run))
	}
}

func TestReadErrorsInStatefulSteps(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"slot":2}`, `"slot":3}`, `\d+:\d+: slot must be one of 1\.\.2, not "3"`},
		{`"who":"courier2","rush"`, `"who":"none","rush"`, `\d+:62: who must be one of courier`},
		{`"rush":true`, `"rsh":true`, `\d+:\d+: unknown key "rsh" in the parameters of pick; did you mean "rush"`},
		{`,"slot":2}`, `}`, `\d+:\d+: the parameters of pick .*slot`},
		{`"handler":"boot",`, ``, `\d+:5: step 9, which has parameters, .*handler`},
		{`"message":1,"part":2`, `"part":2`, `\d+:5: step 2, which has a part, .*message`},
		{`{"step":"crash","agent":"shop"`, `{"step":"crash","agent":"shop","move":"pick"`, `\d+:37: unknown key "move" in step 7`},
	} {
		_, err := trace.Read("run.json", strings.NewReader(strings.Replace(statefulSample(t), c.old, c.new, 1)))
		if err == nil || !regexp.MustCompile(`^run\.json:`+c.want).MatchString(err.Error()) {
			t.Errorf("with %s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestParametersGoByNameOnAnEditedJob(t *testing.T) {
	s := read(t, statefulSample(t))
	document, _ := s.Job.MarshalJSON()
	file, err := job.Parse("job", document)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ setting, want string }{
		{"moves.pick.with={slot: 1..2, rush: bool, who: courier}", "shows"},
		{"moves.quit.with.size=[large, small]", "shows"},
		{"moves.boot.with.reason=[planned, panic]", "shows"},
		{"moves.quit.with.size=[small]", "step 6 (courier1 says quit to shop) is not possible: the parameter size is outside [small]"},
		{"moves.boot.with.n=1..1", "step 9 (shop restarts, and does boot) is not possible: the parameter n is outside 1..1"},
		{"moves.boot=null", `step 9 is not possible: the job has no move "boot"`},
	} {
		j, err := file.Job("", c.setting)
		if err != nil {
			t.Fatal(err)
		}
		got := "shows"
		if run, err := s.ReplayOn(j); err != nil {
			got = err.Error()
		} else if !run.Shows() {
			got = "does not show"
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("with %s: got %q, want %q", c.setting, got, c.want)
		}
	}
}

func TestRandomStatefulRunsAreSavedWhole(t *testing.T) {
	jobgen.Check(t, 100, func(r *rapid.T) {
		j := jobgen.Jobs(jobgen.Shape{Moves: 5, Window: 2, Extra: 2, State: true}).Draw(r, "job")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		s, _ := world.Start(j)
		for next := slices.Collect(s.Successors()); len(next) > 0 && s.Len() < 20; next = slices.Collect(s.Successors()) {
			s = next[random.IntN(len(next))]
		}
		run := &trace.Run{Property: j.Properties[0], End: s}
		text := saved(t, run)
		again := replayed(t, text)
		if saved(t, again) != text || again.End.Key() != s.Key() {
			r.Fatalf("it does not replay as it was saved:\n%s", text)
		}
		checkITF(t, written(t, again, trace.ITF), run.Len())
	})
}

func TestARunOfALargeJobOpens(t *testing.T) {
	symbols := make([]string, 900)
	for i := range symbols {
		symbols[i] = fmt.Sprint("s", i)
	}
	text := "sccheck: 1\nroles: {a: 1}\nmoves: {m: {by: a}}\nproperties: {p: {never: a.made(m)}}\nvars:\n  a:\n"
	for i := range 70 { // a third of the limit as written, and past it with a line for each symbol
		text += fmt.Sprintf("    v%d: [%s]\n", i, strings.Join(symbols, ", "))
	}
	j := known.Parse(t, text)
	end, err := world.Replay(j, []world.Step{{Kind: world.Act, Agent: "a", Move: "m"}})
	if err != nil {
		t.Fatal(err)
	}
	run := replayed(t, saved(t, &trace.Run{Property: j.Property("p"), End: end}))
	if variables := len(run.End.Job().Variables); !run.Shows() || variables != 70 {
		t.Errorf("shows: %t, with %d variables", run.Shows(), variables)
	}
}

func TestALongRunOpens(t *testing.T) {
	const ticks = 60_000 // more than fit in the largest job
	text := byHand(t, "contract-net", "same_commitments", late+strings.Repeat(", tick", ticks))
	s := read(t, text)
	if run, err := s.Replay(); err != nil || run.Len() != ticks+7 || len(text) < 1<<20 {
		t.Fatalf("%d bytes: %v", len(text), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if run, err := s.ReplayContext(ctx, s.Job); run != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("after the context has ended: %v", err)
	}
}
