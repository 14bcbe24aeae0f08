package propstest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/conform"
)

const (
	batchSteps       = 300 // for one of rapid's checks
	defaultStepLimit = 10 * time.Second
	leastStepLimit   = time.Second // so that a near deadline is not blamed on the agent
)

// conformConfig is the options that only [Conform] reads.
type conformConfig struct {
	stepLimit time.Duration
	bubble    *testing.T
	tick      time.Duration
	cover     bool
	excused   []string
	saved     string
}

// StepLimit is the longest that one call of an [Agent] may take under [Conform]. The default is ten seconds, or a
// quarter of the time that the test has left if that is less, but at least a second.
func StepLimit(limit time.Duration) Option { return func(c *config) { c.stepLimit = limit } }

// Synctest makes [Conform] give each agent a [testing/synctest] bubble of its own, in which a tick takes the given
// time. Before each call of Receive or Poll, the bubble's clock is brought to that tick, and the agent's goroutines
// run until they block. An agent that leaves one blocked after Close fails.
func Synctest(t *testing.T, tick time.Duration) Option {
	return func(c *config) { c.bubble, c.tick = t, tick }
}

// Cover makes [Conform] fail unless its runs see each move of the role, and meet each boundary of its guards and
// windows. The moves that are named are excused.
func Cover(except ...string) Option { return func(c *config) { c.cover, c.excused = true, except } }

// Saved makes [Conform] play only the run that one of its failures has saved, or one of `sccheck conform`.
func Saved(path string) Option { return func(c *config) { c.saved = path } }

// Conform tests an implementation of a role against the job at a path: as written, or the [Variant] given. Your agent
// plays the first agent of the role. Under rapid.Check, random runs play all the others, the network and the clock.
// Each run calls newAgent for a fresh agent, with the names of those that it can deal with.
//
// The test fails, with a shrunk run, if the agent
//   - says or does what the job does not allow, or leaves out what a handler sends,
//   - holds commitments or shows variables that it cannot have,
//   - is silent when a timely or immediate move of its own is all that forbids the next tick,
//   - leaves an eventual move enabled for 100 ticks after time has run out and all else is done, or
//   - panics, calls [Fail], or blocks for longer than the [StepLimit].
//
// The agent may use all the freedom that the job gives it. The job's properties are not judged here: see [Check].
func Conform(t testing.TB, path, role string, newAgent func(peers []string) Agent, options ...Option) {
	t.Helper()
	s := configure(options).one(t, path)
	if s.refuseAnyAgents(t) {
		return
	}
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	test, err := s.prepare(ctx, t, role, newAgent)
	if err != nil {
		t.Fatalf("%s: %v", s, err)
	}

	var fault *conform.Fault
	if s.config.saved != "" {
		fault, err = replaySaved(test, s.config.saved)
		if fault != nil {
			t.Error(s.deviation(t, role, fault))
		}
	} else {
		checkSeeds(t, func(seed uint64) string {
			if err == nil {
				fault, err = test.Hunt(seed, conform.Budget{Steps: batchSteps})
			}
			if fault == nil {
				return ""
			}
			return s.deviation(t, role, fault)
		})
	}
	switch {
	case errors.Is(err, errGoexit) && t.Skipped():
		t.SkipNow()
	case errors.Is(err, errGoexit):
		t.Fatalf("%s: %v", s, err)
	case errors.Is(err, context.DeadlineExceeded):
		t.Errorf("%s: the test's deadline came near after %d runs, so it is unknown whether the agent conforms", s, test.Runs())
	case err != nil:
		t.Errorf("%s: %v", s, err)
	case fault != nil:
	case s.config.saved == "":
		s.tellCoverage(t, test)
	case test.Unjudged() != "":
		t.Errorf("%s: it is unknown whether the agent conforms: %s", s, test.Unjudged())
	}
}

func (s subject) prepare(ctx context.Context, t testing.TB, roleName string, newAgent func([]string) Agent) (conform.Test, error) {
	role, err := conform.Role(s.job, roleName)
	if err != nil {
		return conform.Test{}, err
	}
	for _, name := range s.config.excused {
		if m := s.job.Move(name); m == nil || m.By != role {
			return conform.Test{}, fmt.Errorf("role %s has no move %q for Cover to excuse", role.Name, name)
		}
	}
	limit := defaultStepLimit
	switch left, inBubble := timeLeft(t); {
	case inBubble: // its clock jumps whenever the agent sleeps
		limit = 100 * 365 * 24 * time.Hour
	case left > 0:
		limit = min(limit, max(left/4, leastStepLimit))
	}
	h := &host{job: s.job, newAgent: newAgent, config: s.config.conformConfig}
	test, err := conform.New(ctx, s.job, role, h, conform.Options{StepLimit: cmp.Or(s.config.stepLimit, limit), PeerField: "a Peer"})
	if err == nil {
		for _, peer := range test.Peers() {
			h.peers = append(h.peers, string(peer))
		}
	}
	return test, err
}

func replaySaved(test conform.Test, path string) (*conform.Fault, error) {
	script, err := test.Load(path)
	if err != nil {
		return nil, err
	}
	return test.Replay(script)
}

// conduct is what can be seen of an agent at one moment.
type conduct struct{ Moves, Holds []string }

// deviation words a fault, and leaves its files.
func (s subject) deviation(t testing.TB, role string, f *conform.Fault) string {
	detail := f.Detail
	if diff := gocmp.Diff(conduct(f.Expected), conduct(f.Got)); diff != "" {
		// go-cmp varies its spaces on purpose.
		detail = "(-job +agent)\n" + strings.NewReplacer("\u00a0", " ", "\t", "  ").Replace(diff)
	}
	picture := f.Run().Chart
	picture.Title = f.Headline()
	return s.draw(t, f.Headline(), detail, role, picture, file{".json", f.Save()})
}

// tellCoverage gives the signs that a pass may be hollow.
func (s subject) tellCoverage(t testing.TB, test conform.Test) {
	t.Helper()
	neverMade, neverMet := test.Coverage()
	neverMade = slices.DeleteFunc(neverMade, func(move string) bool { return slices.Contains(s.config.excused, move) })
	neverMet = slices.DeleteFunc(neverMet, func(b conform.Boundary) bool { return slices.Contains(s.config.excused, b.Move.Name) })
	gaps, warnings := conform.CoverageWarnings(string(test.Agent()), neverMade, neverMet), test.Warnings()
	if unjudged := test.Unjudged(); unjudged != "" {
		gaps = append(gaps, unjudged)
	}
	if s.config.cover && len(gaps) > 0 {
		t.Errorf("%s: the runs do not cover the role:\n%s", s, strings.Join(gaps, "\n"))
		gaps = nil
	}
	for _, warning := range append(gaps, warnings...) {
		t.Logf("%s: warning: %s", s, warning)
	}
}
