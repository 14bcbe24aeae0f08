package audit

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/job"
)

func finds(e Evidence, err error) Check {
	return func(context.Context) (Evidence, error) { return e, err }
}

var (
	findsNothing = finds(Evidence{Cases: 1}, nil)
	findsFault   = finds(Evidence{Cases: 1, Counterexample: &Counterexample{}}, nil)
)

func TestJudgement(t *testing.T) {
	for _, c := range []struct {
		name       string
		claim      Claim
		judgement  string
		unexpected bool
	}{
		{"holds", Claim{Expect: job.Holds, Check: findsNothing}, "holds", false},
		{"broken", Claim{Expect: job.Holds, Check: findsFault}, "fails as printed", true},
		{"stale", Claim{Expect: job.Violated, Fault: Slip, Outside: true, Check: findsNothing}, "holds", true},
		{"repaired", Claim{Expect: job.Violated, Fault: Gap, Check: findsFault, Repair: &Repair{Check: findsNothing}}, "fails as printed (a case left open)", false},
		{"bad repair", Claim{Expect: job.Violated, Check: findsFault, Repair: &Repair{Check: findsFault}}, "fails as printed", true},
		{"outside", Claim{Expect: job.Violated, Outside: true, Check: findsFault}, "fails only outside the paper's assumptions", false},
		{"second of two", Claim{Expect: job.Holds, Check: allOf(findsNothing, findsFault)}, "fails as printed", true},
	} {
		findings, err := Run(t.Context(), []Claim{c.claim})
		if err != nil {
			t.Fatal(err)
		}
		if f := findings[0]; f.Judgement() != c.judgement || f.Unexpected() != c.unexpected || f.Undecided() {
			t.Errorf("%s: %s, unexpected %t, undecided %t", c.name, f.Judgement(), f.Unexpected(), f.Undecided())
		}
	}
}

func TestCheckThatDecidesNothingIsAnError(t *testing.T) {
	for cause, check := range map[string]Check{
		"tried no case":          allOf(findsNothing, finds(Evidence{}, nil)),
		"out of order":           finds(Evidence{Cases: 5}, errors.New("out of order")),
		"does not check nothing": asPrinted().runsOf("ambiguity").keep("nothing"),
	} {
		_, err := Run(t.Context(), []Claim{{Name: "c", Check: check}})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}

func TestInterruptedCheckNeverHolds(t *testing.T) {
	for _, claim := range Claims() {
		ctx, cancel := context.WithCancel(t.Context())
		check := claim.Check
		claim.Check = func(ctx context.Context) (Evidence, error) {
			cancel()
			return check(ctx)
		}
		findings, err := Run(ctx, []Claim{claim, {Name: "next", Check: findsNothing}})
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range findings {
			if f.Verdict == job.Holds || f.Repaired == job.Holds || f.Unexpected() {
				t.Errorf("%s: %s, and its repair %s", f.Name, f.Verdict, f.Repaired)
			}
		}
	}
}
