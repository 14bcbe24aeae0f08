package propstest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/testenv"
	"github.com/sccheck/sccheck/props/propstest"
	"github.com/sccheck/sccheck/props/propstest/internal/faketest"
	"github.com/sccheck/sccheck/trace"
)

const byPost = "testdata/by-post.yaml"

func TestTheExamplesAreAsExpected(t *testing.T) {
	propstest.Check(t, "../../examples/paper")
	withChecks(t, 1)
	propstest.Simulate(t, "../../examples/paper")
}

type options = []propstest.Option

func TestCheckAndSimulate(t *testing.T) {
	withChecks(t, 5)
	set, repaired := propstest.Set, propstest.Variant("postmark")
	violation := []string{"by-post: same_commitments is violated, but is expected to hold", "too late", "order ──", "same_commitments.dot"}
	for name, c := range map[string]struct {
		path            string
		options         options
		check, simulate []string
	}{
		"a violation":     {byPost, nil, violation, append(violation, "-rapid.seed=")},
		"in a folder":     {"testdata", nil, violation, violation},
		"its repair":      {byPost, options{repaired}, nil, nil},
		"folder, variant": {"testdata", options{repaired}, nil, nil},
		"expected":        {byPost, options{propstest.Variant(""), set("expect.same_commitments=violated")}, nil, nil},
		"stale expect":    {byPost, options{repaired, set("expect.same_commitments=violated")}, []string{"(postmark): same_commitments holds, but"}, nil},
		"no witness":      {byPost, options{repaired, set("moves.agree.when=false")}, []string{"can_agree is violated", "no run reaches it"}, nil},
		"a witness":       {byPost, options{repaired, set("expect.can_agree=violated")}, []string{"can_agree holds, but"}, []string{"can_agree holds, but"}},
		"every variant":   {byPost, options{set("replies=null")}, []string{"by-post: same", "(postmark): same"}, []string{"by-post: same", "(postmark): same"}},
		"any agents":      {"testdata/errand.yaml", options{propstest.Variant(""), set("roles.runner=any")}, nil, []string{"need a number of agents"}},
		"no file":         {"nowhere.yaml", nil, []string{"nowhere.yaml"}, []string{"nowhere.yaml"}},
		"no such variant": {"testdata", options{propstest.Variant("x")}, []string{`a variant "x"`}, []string{`a variant "x"`}},
		"bad setting":     {byPost, options{set("roles.boss=0")}, []string{"roles.boss=0"}, []string{"roles.boss=0"}},
	} {
		t.Run(name, func(t *testing.T) {
			options := append(c.options, propstest.Out(t.TempDir()))
			wantParts(t, faketest.Failure(t, func(fake testing.TB) { propstest.Check(fake, c.path, options...) }), c.check...)
			wantParts(t, faketest.Failure(t, func(fake testing.TB) { propstest.Simulate(fake, c.path, options...) }), c.simulate...)
		})
	}
}

func TestOnlyAFailureLeavesFiles(t *testing.T) {
	job, err := filepath.Abs(byPost)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	propstest.Check(t, job, propstest.Variant("postmark"))
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Fatalf("a pass left %v", left)
	}
	stem := filepath.Join("testdata", "sccheck", "TestJob", "by-post", "same_commitments")
	wantParts(t, faketest.Failure(t, func(fake testing.TB) { propstest.Check(fake, job) }), stem+".dot", stem+".json")
	if saved, err := trace.Load(stem + ".json"); err != nil || len(saved.Steps) != 5 {
		t.Errorf("the saved run is %v (%v), want 5 steps", saved, err)
	}
	dot, err := os.ReadFile(stem + ".dot")
	if err != nil {
		t.Fatal(err)
	}
	if svg := testenv.DrawDOT(t, string(dot)); !strings.Contains(svg, "runner") {
		t.Errorf("the drawing lacks the runner:\n%s", svg)
	}
}

func TestAFailureIsToldEvenIfItCannotBeSaved(t *testing.T) {
	notAFolder := propstest.Out(write(t, "file", ""))
	wantParts(t, faketest.Failure(t, func(fake testing.TB) { propstest.Check(fake, byPost, notAFolder) }), "too late", "Not saved: ")
}

func TestReplay(t *testing.T) {
	const late, agreed = "testdata/too-late.json", "testdata/agreed.json"
	set := propstest.Set
	text, err := os.ReadFile(late)
	if err != nil {
		t.Fatal(err)
	}
	renamed := options{set("moves.agree=null"), set("moves.yes={by: runner, say: accept adopt errand}")}
	for name, c := range map[string]struct {
		run     string
		options options
		want    []string
	}{
		"still there":         {late, nil, []string{"still violates same_commitments", "too late", "order ──", ".dot"}},
		"even if expected":    {late, options{set("expect.same_commitments=violated")}, []string{"still violates"}},
		"mended":              {late, options{propstest.Variant("postmark")}, nil},
		"made impossible":     {late, options{set("network.delay=0")}, nil},
		"shows sooner":        {"testdata/never-agreed.json", options{set("properties.mine={never: boss.sent(order)}"), set("moves.agree.when=false")}, []string{"still violates mine"}},
		"witness stands":      {agreed, nil, nil},
		"witness blocked":     {agreed, options{set("moves.agree.when=false")}, []string{"no longer witnesses can_agree", "step 3", "guard is false"}},
		"witness falls short": {agreed, options{set("properties.can_agree.possible=boss.accepted(errand) > 1")}, []string{"no longer witnesses"}},
		"move renamed":        {late, renamed, []string{"does not fit", "step 3", `no move "agree"`}},
		"renamed after a block": {
			late, append(renamed, set("moves.order.when=false")), []string{"does not fit", "step 3", `no move "agree"`},
		},
		"agent renamed": {
			late, options{set("roles={boss: 1, clerk: 1}"), set("commitments.errand.debtor=clerk"), set("moves.agree.by=clerk")},
			[]string{"does not fit", `no agent "runner"`},
		},
		"more agents":      {late, options{set("roles.runner=2"), set("properties=null")}, []string{"still violates", "runner1 holds"}},
		"property gone":    {late, options{set("check=[consent]")}, []string{`no property "same_commitments"`}},
		"property flipped": {agreed, options{set("properties.can_agree={never: false}")}, []string{"was `possible`, and is now `never`"}},
		"no run":           {"nowhere.json", nil, []string{"nowhere.json"}},
		"cut off":          {write(t, "cut.json", string(text[:len(text)/2])), nil, []string{"cut.json"}},
		"tampered with":    {write(t, "x.json", strings.Replace(string(text), `"delay": 1`, `"delay": 0`, 1)), nil, []string{"is not a run of the job"}},
	} {
		t.Run(name, func(t *testing.T) {
			options := append(c.options, propstest.Out(t.TempDir()))
			wantParts(t, faketest.Failure(t, func(fake testing.TB) { propstest.Replay(fake, c.run, byPost, options...) }), c.want...)
		})
	}
}

func TestAHollowPassIsWarnedOf(t *testing.T) {
	withChecks(t, 5)
	for want, helper := range map[string]func(testing.TB, string, ...propstest.Option){
		"errand: warning: move run is never enabled\n":  propstest.Check,
		"errand: warning: move run was never reached\n": propstest.Simulate,
	} {
		var logs strings.Builder
		wantParts(t, faketest.Run(&logs, func(fake testing.TB) {
			helper(fake, "testdata/errand.yaml", propstest.Variant(""), propstest.Set("moves.run.when=false"))
		}))
		if logs.String() != want {
			t.Errorf("logged %q, want %q", logs.String(), want)
		}
	}
}
