// Package propstest puts jobs into `go test`, a line each:
//
//	propstest.Check(t, "jobs")                                             // every run of every job
//	propstest.Simulate(t, "net.yaml", propstest.Set("roles.bidder=30"))    // random runs, under rapid
//	propstest.Replay(t, "testdata/two-contractors.json", "net.yaml")       // a fault that must stay mended
//	propstest.Conform(t, "net.yaml", "bidder", newBidder)                  // your own agent, against the job
//
// A failure prints its cause and a sequence chart, and leaves the chart as a DOT file below testdata/sccheck.
// For properties of your own, [Runs] and [Utterances] are generators for rapid.
package propstest

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// Check explores every run of the job at a path, or of each job in and below a folder, as written and once for each
// variant. The test fails for a verdict that the job does not expect, and for one that is left unknown because
// memory ran short or the test's deadline came near.
func Check(t testing.TB, path string, options ...Option) {
	t.Helper()
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	for _, s := range configure(options).all(t, path) {
		r, err := props.Check(ctx, s.job, props.Options{})
		if err != nil {
			t.Errorf("%s: %v", s, err)
			continue
		}
		for _, warning := range r.Warnings {
			t.Logf("%s: warning: %s", s, warning)
		}
		for _, o := range r.Outcomes {
			switch {
			case o.Verdict == job.Unknown:
				t.Errorf("%s: %s is unknown: %s", s, o.Property.Name, o.Reason)
			case o.Unexpected():
				t.Error(s.unexpected(t, o))
			}
		}
	}
}

// Simulate tries random runs, under rapid.Check, of the same jobs as [Check]. The test fails for a run that is against
// what the job expects, and shows it shrunk. Passing proves nothing, and a violation or witness that the job expects
// is not looked for.
//
// Each of rapid's checks is a batch of runs, so -rapid.checks scales the effort, and -rapid.seed repeats it.
func Simulate(t testing.TB, path string, options ...Option) {
	t.Helper()
	for _, s := range configure(options).all(t, path) {
		if s.refuseAnyAgents(t) {
			continue
		}
		warnings, trials := map[string]int{}, 0
		checkSeeds(t, func(seed uint64) (failure string) {
			r, err := simulate.Run(t.Context(), s.job, simulate.Options{Seed: seed, Share: batches, Wanted: unwelcome})
			if err != nil {
				return fmt.Sprintf("%s: %v", s, err)
			}
			if r.Runs > 0 {
				trials++
			}
			for _, warning := range r.Warnings {
				warnings[warning]++
			}
			for _, o := range r.Outcomes {
				if o.Unexpected() {
					failure += s.unexpected(t, o) + "\n"
				}
			}
			return failure
		})
		for _, warning := range slices.Sorted(maps.Keys(warnings)) {
			if warnings[warning] == trials { // it is true of every batch
				t.Logf("%s: warning: %s", s, warning)
			}
		}
	}
}

// batches is how many of rapid's checks together make as many steps as `sccheck simulate`.
const batches = 40

// unwelcome reports whether a run that shows the property would be against expectation.
func unwelcome(p *job.Property) bool { return p.Decide(true) != p.Expect }
