package propstest_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/testenv"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/props/propstest"
	"github.com/sccheck/sccheck/props/propstest/internal/faketest"
)

var drawnJobs = flag.Int("jobs", 120, "how many drawn jobs the obedient agent plays")

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// withChecks sets the number of rapid's checks for the rest of the test.
func withChecks(t *testing.T, n int) {
	checks := flag.Lookup("rapid.checks").Value
	before := checks.String()
	if testing.Short() {
		n = max(n, 5) // rapid makes a fifth of them
	}
	if err := checks.Set(strconv.Itoa(n)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = checks.Set(before) })
}

func obey(t *testing.T, path string, options ...propstest.Option) {
	t.Helper()
	j, rng := propstest.Load(t, path, options...), rand.New(rand.NewPCG(1, 2))
	for _, role := range j.Roles {
		newAgent := func(peers []string) propstest.Agent { return newObedient(j, role, peers, rng) }
		conform := func(fake testing.TB) {
			propstest.Conform(fake, path, role.Name, newAgent, append(options, propstest.Out(t.TempDir()))...)
		}
		if failure := faketest.Failure(t, conform); failure != "" {
			text, _ := j.MarshalJSON()
			t.Fatalf("%s\n%s", failure, text)
		}
	}
}

func TestAnAgentThatObeysAKnownJobPasses(t *testing.T) {
	withChecks(t, 2)
	entries, err := job.Find("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range entries {
		if strings.HasPrefix(e.Name, "stateful/") {
			continue // this obedient agent keeps no variables; that of internal/conform plays these
		}
		file, err := job.Load(e.Path)
		if err != nil {
			t.Fatal(err)
		}
		for _, variant := range append(file.Variants(), "") {
			obey(t, e.Path, propstest.Variant(variant))
		}
	}
}

func TestAnAgentThatObeysADrawnJobPasses(t *testing.T) {
	withChecks(t, 1)
	jobs := jobgen.Jobs(jobgen.Shape{Moves: 6, Window: 2, Extra: 2})
	for seed := range *drawnJobs {
		text, err := jobs.Example(seed).MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		obey(t, write(t, "drawn.yaml", string(text)))
	}
}

func TestEveryChoiceOfReferentPasses(t *testing.T) {
	withChecks(t, 5)
	for _, match := range []string{"any", "id", "dialogue", "newest"} {
		for _, network := range []string{"{}", "{order: unordered, delay: 1, duplicate: 1, lose: 1}"} {
			obey(t, "testdata/errand.yaml", propstest.Variant("tangled"), propstest.Set("replies.match="+match), propstest.Set("network="+network))
		}
	}
}

func write(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantParts(t *testing.T, failure string, parts ...string) {
	t.Helper()
	if len(parts) == 0 && failure != "" {
		t.Errorf("it fails:\n%s", failure)
	}
	for _, part := range parts {
		if !strings.Contains(failure, part) {
			t.Errorf("the failure lacks %q:\n%s", part, failure)
		}
	}
}

// runner agrees to each errand at once, and runs it after a delay. Its hooks spoil it.
type runner struct {
	delay   int
	onHear  func(propstest.Message)
	onAgree func(*propstest.Message)
	onHold  func(*propstest.Commitment)

	outbox []propstest.Message
	since  []int
	done   bool
}

func (r *runner) Receive(now int, m propstest.Message) {
	agree := propstest.Message{Move: "agree"}
	if r.onHear != nil {
		r.onHear(m)
	}
	if r.onAgree != nil {
		r.onAgree(&agree)
	}
	r.outbox, r.since = append(r.outbox, agree), append(r.since, now)
}

func (r *runner) Poll(now int) (moves []propstest.Message) {
	if moves, r.outbox = r.outbox, nil; len(r.since) > 0 && !r.done && now >= r.since[0]+r.delay {
		moves, r.done = append(moves, propstest.Message{Move: "run"}), true
	}
	return moves
}

func (r *runner) Commitments() []propstest.Commitment {
	c := propstest.Commitment{Name: "errand"}
	if r.onHold != nil {
		r.onHold(&c)
	}
	return slices.Repeat([]propstest.Commitment{c}, len(r.since))
}

type mute struct{}

func (mute) Receive(int, propstest.Message)      {}
func (mute) Poll(int) []propstest.Message        { return nil }
func (mute) Commitments() []propstest.Commitment { return nil }

func TestConduct(t *testing.T) {
	withChecks(t, 5)
	says := func(m propstest.Message) runner { return runner{onAgree: func(to *propstest.Message) { *to = m }} }
	for name, c := range map[string]struct {
		agent   runner
		setting string
		want    []string
	}{
		"prompt":            {},
		"slow":              {agent: runner{delay: 50}},
		"never does it":     {runner{delay: 1e6}, "", []string{"after 2 steps", "time has run out", "run to boss (eventual)"}},
		"need not do it":    {runner{delay: 1e6}, "moves.run.urgency=optional", nil},
		"must do it now":    {runner{delay: 1}, "moves.run.urgency=immediate", []string{"after 2 steps", "is silent", "run to boss (immediate)"}},
		"against its guard": {runner{}, "moves.run.when=age(order) > 0", []string{"after 2 steps", "run: its guard `age(order) > 0` is false, as"}},
		"clock ahead":       {runner{}, "clocks.runner=5", []string{"after 1 step\n", "no proposal that it can answer now"}},
		"unknown move":      {says(propstest.Message{Move: "agre"}), "", []string{`no move "agre"`, "agree"}},
		"another's move":    {says(propstest.Message{Move: "order"}), "", []string{"a move of role boss"}},
		"unknown peer":      {says(propstest.Message{Move: "agree", Peer: "bos"}), "", []string{`no agent "bos"`}},
		"no peer of two":    {runner{}, "roles.boss=2", []string{"needs a Peer"}},
		"asks for nothing":  {says(propstest.Message{Ask: "order#1"}), "", []string{"owes no such ask"}},
		"control codes":     {says(propstest.Message{Move: "\x1b[2J"}), "", []string{`\x1b[2J`}},
		"wrong referent": {
			says(propstest.Message{Move: "agree", Replies: []propstest.Reply{{Proposal: "other"}}}), "",
			[]string{"agree answering other: it can answer order#1"},
		},
		"wrong status": {
			runner{onHold: func(c *propstest.Commitment) { c.Status = model.Active }}, "",
			[]string{"holds errand with boss (active), but by the job it holds errand with boss (fulfilled)"},
		},
		"panics": {
			runner{onHear: func(m propstest.Message) { _ = []int{0, 1}[m.Sent] }}, "",
			[]string{"after 3 steps", "panics in Receive: runtime error: index out of range [2]", "conform_test.go:", "order ──"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			options := []propstest.Option{propstest.Out(t.TempDir())}
			if c.setting != "" {
				options = append(options, propstest.Set(c.setting))
			}
			failure := faketest.Failure(t, func(fake testing.TB) {
				propstest.Conform(fake, "testdata/errand.yaml", "runner", func([]string) propstest.Agent { return new(c.agent) }, options...)
			})
			wantParts(t, failure, c.want...)
			if strings.Contains(failure, "\x1b") || strings.Contains(failure, "trial.go") {
				t.Errorf("the failure has noise: %q", failure)
			}
		})
	}
}

func TestSilence(t *testing.T) {
	withChecks(t, 5)
	conform := func(role string, options ...propstest.Option) string {
		return faketest.Failure(t, func(fake testing.TB) {
			newMute := func([]string) propstest.Agent { return mute{} }
			propstest.Conform(fake, "testdata/errand.yaml", role, newMute, append(options, propstest.Out(t.TempDir()))...)
		})
	}
	wantParts(t, conform("runner")) // an eventual reply may be put off until its window closes
	wantParts(t, conform("runner", propstest.Set("moves.agree.urgency=timely")), "after 3 steps", "agree to boss (timely)")
	wantParts(t, conform("boss"), "after 0 steps", "order to runner (eventual)")
	wantParts(t, conform("runer"), `no role "runer"`, "runner")
	wantParts(t, conform("boss", propstest.Set("roles.runner=any")), `Set("roles.runner=3")`)
}

// forgetful is obedient, but does not send the asks that it owes.
type forgetful struct{ *obedient }

func (f forgetful) Poll(now int) []propstest.Message {
	return slices.DeleteFunc(f.obedient.Poll(now), func(m propstest.Message) bool { return m.Ask != "" })
}

func TestAnOwedAskMustBeSent(t *testing.T) {
	options := []propstest.Option{propstest.Variant("tangled"), propstest.Set("replies.match=dialogue"), propstest.Out(t.TempDir())}
	j, rng := propstest.Load(t, "testdata/errand.yaml", options...), rand.New(rand.NewPCG(1, 2))
	newAgent := func(peers []string) propstest.Agent { return forgetful{newObedient(j, j.Role("boss"), peers, rng)} }
	failure := faketest.Failure(t, func(fake testing.TB) { propstest.Conform(fake, "testdata/errand.yaml", "boss", newAgent, options...) })
	wantParts(t, failure, "is silent", "ask about agree to runner")
}
