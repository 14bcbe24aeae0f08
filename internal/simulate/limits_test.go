package simulate_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/internal/simulate"
)

const pings = `
sccheck: 1
roles: {a: 1, b: 1}
moves:
  ping: {by: a, to: b, times: 1000}
properties:
  few: {always: b.received(ping) < 1000}
`

func TestALongPathIsFollowedToItsEnd(t *testing.T) {
	for shortest, settings := range map[int][]string{
		40:   {"moves.ping.times=50", "properties.few.always=a.sent(ping) < 40"},
		1000: nil,
		2000: {"network.order=fifo"}, // each step is a choice
		9904: {"moves.ping={by: a, to: b, times: 4, when: not sent(ping) or age(ping) >= 3300, urgency: immediate}",
			"properties.few.always=b.received(ping) < 4"},
	} {
		r := run(t, known.Parse(t, pings, settings...), simulate.Options{Seed: 1, Share: 2})
		if o := outcome(t, r, "few"); o.Run == nil || o.Run.Len() != shortest {
			t.Errorf("%q: no run of %d steps; warnings %q", settings, shortest, r.Warnings)
		}
	}
}

func TestWarnsOfARunThatWasCutShort(t *testing.T) {
	cut := func(warning string) bool { return strings.HasPrefix(warning, "the longest run was cut short after") }
	for times, want := range map[int]bool{10_000: true, 100: false} {
		j := known.Parse(t, pings, "network.order=fifo", fmt.Sprint("moves.ping.times=", times), "properties.few.always=true")
		if r := run(t, j, simulate.Options{Seed: 1, Share: 16}); slices.ContainsFunc(r.Warnings, cut) != want {
			t.Errorf("%d times: the warnings are %q", times, r.Warnings)
		}
	}
}

// To list the 2³⁰ ways to say `agree` would never end.
func TestStepsWithManyWaysAreNotListed(t *testing.T) {
	var settings, asks, accepts []string
	for i := range 30 {
		settings = append(settings, fmt.Sprintf("commitments.c%d={debtor: b, creditor: a}", i))
		asks, accepts = append(asks, fmt.Sprintf("propose adopt c%d within 2", i)), append(accepts, fmt.Sprint("accept adopt c", i))
	}
	settings = append(settings,
		"moves.ping={by: a, times: 2, say: ["+strings.Join(asks, ", ")+"]}",
		"moves.agree={by: b, when: received(ping) == 2, say: ["+strings.Join(accepts, ", ")+"]}",
		"check=[]", "properties.few.always=not a.accepted(c0)")
	if o := outcome(t, run(t, known.Parse(t, pings, settings...), simulate.Options{Seed: 1, Runs: 20}), "few"); o.Run == nil || o.Run.Len() != 3 {
		t.Errorf("want a run of 3 steps, got %v", o.Run)
	}
}

func TestStopsAtTheLimitOnMemory(t *testing.T) {
	r := run(t, known.Parse(t, pings), simulate.Options{Runs: 1 << 30, MaxMemory: 1 << 20})
	cut := func(warning string) bool { return strings.HasPrefix(warning, "the runs were cut short by a limit") }
	if !errors.Is(r.Stopped, limit.ErrMemory) || !slices.ContainsFunc(r.Warnings, cut) {
		t.Errorf("stopped by %v, with the warnings %q", r.Stopped, r.Warnings)
	}
}

func TestALongConversationIsFollowedToItsEnd(t *testing.T) {
	j := known.Parse(t, pings, "commitments.c={debtor: b, creditor: a}", "check=[]", "network.delay=0",
		"moves.ping={by: a, times: 150, say: propose adopt c within 2, when: sent(ping) == received(no)}",
		"moves.no={by: b, on: ping, say: reject adopt c}", "properties.few.always=true")
	if r := run(t, j, simulate.Options{Seed: 1}); len(r.Warnings) > 0 {
		t.Errorf("the warnings are %q", r.Warnings)
	}
}
