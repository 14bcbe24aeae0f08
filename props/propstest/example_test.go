package propstest_test

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/props/propstest"
	"github.com/sccheck/sccheck/props/propstest/internal/faketest"
)

// inTest stands in for go test: it prints PASS, or the first lines of the failure.
func inTest(test func(testing.TB)) {
	defer os.RemoveAll("testdata/sccheck")
	failure := faketest.Run(io.Discard, test)
	if failure == "" {
		fmt.Println("PASS")
		return
	}
	fmt.Println("FAIL", strings.Join(strings.Split(failure, "\n")[:2], "\n"))
}

func ExampleCheck() {
	inTest(func(t testing.TB) {
		propstest.Check(t, "testdata/by-post.yaml")
	})
	// Output:
	// FAIL by-post: same_commitments is violated, but is expected to hold
	// runner accepted order at tick 0 (agree, step 3), but boss ignored the acceptance in step 5: it arrived too late, at tick 1, after the window [0,0].
}

func ExampleSimulate() {
	inTest(func(t testing.TB) {
		propstest.Simulate(t, "testdata/errand.yaml", propstest.Set("roles.runner=20"), propstest.Set("clocks.boss=1"), propstest.Variant(""))
	})
	// Output:
	// FAIL errand: same_commitments is violated, but is expected to hold
	// runner1 accepted order at tick 3 (agree, step 5), but boss ignored the acceptance: it arrived too late, at 4 by boss's clock, after the window [1,3]; that clock is 1 tick ahead of runner1's.
}

// The run was saved by `sccheck check --out`. The variant mends the fault.
func ExampleReplay() {
	inTest(func(t testing.TB) {
		propstest.Replay(t, "testdata/too-late.json", "testdata/by-post.yaml", propstest.Variant("postmark"))
	})
	inTest(func(t testing.TB) {
		propstest.Replay(t, "testdata/too-late.json", "testdata/by-post.yaml")
	})
	// Output:
	// PASS
	// FAIL by-post: testdata/too-late.json still violates same_commitments
	// runner accepted order at tick 0 (agree, step 3), but boss ignored the acceptance in step 5: it arrived too late, at tick 1, after the window [0,0].
}

// eager agrees to every order, and never looks at the clock.
type eager struct{ heard, agreed int }

func (e *eager) Receive(now int, m propstest.Message) { e.heard++ }

func (e *eager) Poll(now int) (moves []propstest.Message) {
	for ; e.agreed < e.heard; e.agreed++ {
		moves = append(moves, propstest.Message{Move: "agree"})
	}
	return moves
}

func (e *eager) Commitments() []propstest.Commitment {
	return slices.Repeat([]propstest.Commitment{{Name: "errand"}}, e.agreed)
}

func ExampleConform() {
	inTest(func(t testing.TB) {
		propstest.Conform(t, "testdata/by-post.yaml", "runner", func([]string) propstest.Agent { return &eager{} })
	})
	// Output:
	// FAIL by-post: runner does not conform after 3 steps
	// runner makes a move that the job does not allow, agree: the agent has no proposal that it can answer now.
}

func ExampleRuns() {
	inTest(func(t testing.TB) {
		runs := propstest.Runs(propstest.Load(t, "testdata/by-post.yaml"))
		rapid.Check(t, func(t *rapid.T) {
			end := runs.Draw(t, "run")
			boss, runner := end.Record("boss", "runner"), end.Record("runner", "boss")
			if len(boss.Image.Commitments) > len(runner.Image.Commitments) {
				t.Fatal("the boss counts on more than the runner has promised")
			}
		})
	})
	// Output: PASS
}

func ExampleUtterances() {
	inTest(func(t testing.TB) {
		rapid.Check(t, func(t *rapid.T) {
			u := propstest.Utterances("shop", "customer", "ship", "pay").Draw(t, "utterance")
			if !u.SpeechAct.PerformedBy("shop") {
				t.Fatal("the shop has no part in it")
			}
		})
	})
	// Output: PASS
}
