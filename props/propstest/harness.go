package propstest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// beforeDeadline ends shortly before go test would kill the process, so that what was found is still told.
func beforeDeadline(t testing.TB) (context.Context, context.CancelFunc) {
	if left, _ := timeLeft(t); left > 0 {
		return context.WithTimeout(t.Context(), left/20*19)
	}
	return context.WithCancel(t.Context())
}

// timeLeft is how long until go test kills the process, or 0 if that is not known, as it is not in a synctest bubble.
func timeLeft(t testing.TB) (left time.Duration, inBubble bool) {
	defer func() { inBubble = recover() != nil }() // there is no other way to tell
	if t, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, ok := t.Deadline(); ok {
			return max(1, time.Until(deadline)), false
		}
	}
	return 0, false
}

// seeds mixes several draws, since rapid favours small numbers and would often repeat one.
var seeds = rapid.Custom(func(t *rapid.T) (seed uint64) {
	for range 4 {
		seed = seed*0x9e3779b97f4a7c15 + rapid.Uint64().Draw(t, "part")
	}
	return seed
})

// checkSeeds runs a trial under rapid.Check. A trial gives "" or a failure, which it has shrunk itself: rapid cannot
// drop a step from the middle of a run without changing the meaning of all later draws. So once a seed has failed,
// the others that rapid tries are let pass.
func checkSeeds(t testing.TB, trial func(seed uint64) (failure string)) {
	t.Helper()
	var failure string
	var failing uint64
	notes := &rapidNotes{TB: t}
	rapid.Check(notes, func(t *rapid.T) {
		seed := seeds.Draw(t, "seed")
		if failure == "" {
			failure, failing = trial(seed), seed
		}
		if failure != "" && seed == failing {
			t.Fatal("a run fails")
		}
	})
	if notes.Failed() {
		t.Error(strings.TrimSpace(strings.TrimSpace(failure) + "\n" + notes.complaint))
	}
}

// rapidNotes keeps what rapid has to say about one job. Rapid refuses a test that has already failed, and ends one
// that fails, either of which would hide the other jobs.
type rapidNotes struct {
	testing.TB
	complaint string
}

func (n *rapidNotes) Failed() bool        { return n.complaint != "" }
func (n *rapidNotes) FailNow()            {}
func (n *rapidNotes) Log(...any)          {}
func (n *rapidNotes) Logf(string, ...any) {}

func (n *rapidNotes) Errorf(format string, args ...any) {
	n.complaint += strings.TrimSuffix(fmt.Sprintf(format, args...), "Failed test output:")
}
