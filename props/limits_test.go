package props_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

const contractNet = "../examples/protocols/contract-net.yaml"

func TestALimitNeverGivesHolds(t *testing.T) {
	expired, stop := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer stop()
	midway, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, tc := range []struct {
		reason string
		ctx    context.Context
		opts   props.Options
	}{
		{"limit on states", t.Context(), props.Options{MaxStates: 100}},
		{"limit on memory", t.Context(), props.Options{MaxMemory: 1}},
		{"limit on time", expired, props.Options{}},
		{"interrupted", midway, props.Options{Progress: func(p props.Progress) {
			if p.Depth == 5 {
				cancel()
			}
		}}},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			r, err := props.Check(tc.ctx, known.Load(t, contractNet, "punctual"), tc.opts)
			if err != nil {
				t.Fatal(err)
			}
			if r.Exhaustive || r.Stopped == nil || len(r.Warnings) > 0 {
				t.Errorf("Exhaustive %v, Stopped %v, Warnings %q", r.Exhaustive, r.Stopped, r.Warnings)
			}
			for _, o := range r.Outcomes {
				if o.Property.Kind != job.Possible && (o.Verdict != job.Unknown || !strings.Contains(o.Reason, tc.reason)) {
					t.Errorf("%s is %v: %s", o.Property.Name, o.Verdict, o.Reason)
				}
			}
		})
	}
}

// Wherever a limit falls, what is claimed must be what a whole search finds.
func TestEveryCutKeepsItsAnswersTrue(t *testing.T) {
	for _, setting := range []string{"roles.bidder=2", "roles.bidder=any"} {
		j := known.Load(t, contractNet, "", setting)
		whole := check(t, j, props.Options{})
		want, kept := answers(whole), 0
		for limit := 1; limit < whole.States; limit += 1 + limit/8 {
			r := check(t, j, props.Options{MaxStates: limit})
			for name, got := range answers(r) {
				if got.Verdict == job.Unknown.String() {
					continue
				}
				if diff := cmp.Diff(want[name], got); diff != "" {
					t.Errorf("%s, %d states: %s (-want +got):\n%s", setting, limit, name, diff)
				}
				if r.Stopped != nil {
					kept++
				}
			}
		}
		if kept == 0 {
			t.Errorf("%s: no search that was stopped kept a verdict", setting)
		}
	}
}

func TestWarnsOfHollowVerdicts(t *testing.T) {
	r := check(t, known.Load(t, contractNet, "punctual", "roles.bidder=2", "moves.award.when=false",
		"properties={paid: {whenever: 'any(b.accepted(work) for b in bidder)', eventually: 'false'}}"), props.Options{})
	want := []string{"move award is never enabled", "move sign is never enabled", "property paid is never triggered"}
	if diff := cmp.Diff(want, r.Warnings); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRefusesWhatThePackedFormCannotHold(t *testing.T) {
	for limit, settings := range map[string][]string{
		"pairs of agents": {"roles={manager: 70, bidder: 70}", "properties=null", "expect=null"},
		"proposals in play": {
			"roles.bidder=1", "properties=null", "expect=null", "network=null",
			"moves={call: {by: manager, say: propose adopt bid within 0, times: 100}}",
		},
	} {
		_, err := props.Check(t.Context(), known.Load(t, contractNet, "", settings...), props.Options{})
		if err == nil || !strings.Contains(err.Error(), limit) {
			t.Errorf("got %v, want an error about %s", err, limit)
		}
	}
}

func TestWarnsOfWhatAVerdictLeavesOut(t *testing.T) {
	for want, text := range map[string]string{
		"a never crashes": "roles: {a: 1}\ncrashes: {a: {}}\nmoves: {n: {by: a}}",
		"move m is never enabled with roles.a up to 1": "roles: {a: any}\nmoves: {m: {by: a, to: a}, n: {by: a}}",
	} {
		j := known.Parse(t, "sccheck: 1\n"+text+"\nproperties: {p: {always: 'all(x.made(n) <= 1 for x in a)'}}")
		if got := check(t, j, props.Options{}).Warnings; len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("the warnings are %q, want %q", got, want)
		}
	}
}
