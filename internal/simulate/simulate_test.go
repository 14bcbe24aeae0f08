package simulate_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/world"
)

const contractNet = "../../examples/protocols/contract-net.yaml"

// The benchmarks measure the default budget. These tests get by on a part of it.
func TestFindsMostRunsAndInventsNone(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	for name, jobs := range map[string][]solved{"known": knownJobs(t), "drawn": drawnJobs(t, 20, 0), "altered": alteredJobs(t, 5, 0)} {
		var s score
		for _, k := range jobs {
			s.add(t, k, run(t, k.job, simulate.Options{Seed: 1, Share: 16}))
		}
		if !(s.all.foundShare() >= 95 && s.all.nearShare() >= 90) {
			t.Errorf("%s jobs: %+v", name, s.all)
		}
	}
}

func outcome(t *testing.T, r *simulate.Result, property string) props.Outcome {
	t.Helper()
	o := r.Outcomes[slices.Index(r.Job.Properties, r.Job.Property(property))]
	if o.Run != nil {
		if end, err := world.Replay(r.Job, o.Run.Steps()); err != nil || !end.Shows(o.Property) {
			t.Fatalf("the run for %s is invented: %v", property, err)
		}
	}
	return o
}

func TestThirtyBiddersShrinkToTwo(t *testing.T) {
	j := known.Load(t, contractNet, "", "roles.bidder=30")
	o := outcome(t, run(t, j, simulate.Options{Seed: 7}), "one_contractor")
	if o.Verdict != job.Violated {
		t.Fatalf("the verdict is %s", o.Verdict)
	}
	cast := map[model.AgentID]bool{}
	for _, step := range o.Run.Steps() {
		cast[step.Agent], cast[step.Peer] = true, true
	}
	delete(cast, "")
	if diff := cmp.Diff(map[model.AgentID]bool{"manager": true, "bidder1": true, "bidder2": true}, cast); diff != "" || o.Run.Len() != 19 {
		t.Errorf("%d steps, want 19; agents:\n%s", o.Run.Len(), diff)
	}
	again := outcome(t, run(t, j, simulate.Options{Seed: 7}), "one_contractor")
	if diff := cmp.Diff(o.Run.Steps(), again.Run.Steps()); diff != "" {
		t.Errorf("the same seed gave another run:\n%s", diff)
	}
}

func TestRunsThatNeedEveryAgent(t *testing.T) {
	j := known.Load(t, contractNet, "", "roles.bidder=12", "check=[consent]", "expect=null", `properties={
		all_join: {possible: "all(manager.accepted(bid, b) for b in bidder)"},
		someone_joins: {finally: "any(b.accepted(bid) for b in bidder)"},
		few_join: {always: "count(b.accepted(bid) for b in bidder) < 7"},
		crowd: {always: "count(true for b in bidder) > 3"}}`)
	r := run(t, j, simulate.Options{Seed: 1, Share: 10})
	for property, shortest := range map[string]int{"all_join": 4 * 12, "someone_joins": 2*12 + 3, "few_join": 3 * 7} {
		if o := outcome(t, r, property); o.Run == nil || o.Run.Len() > shortest+2 {
			t.Errorf("%s: want a run of about %d steps, got %v", property, shortest, o.Run)
		}
	}
	if o := outcome(t, r, "crowd"); o.Verdict != job.Unknown || !strings.Contains(o.Reason, "roles.bidder=3") {
		t.Errorf("what only a miniature shows is %s: %s", o.Verdict, o.Reason)
	}
}

func TestLongWindowsRunOut(t *testing.T) {
	j := known.Load(t, contractNet, "", "roles.bidder=1", "check=[]", "expect=null", "moves.call.say=propose adopt bid within 300",
		`properties={late: {never: "manager.expired(call)"}}`)
	if o := outcome(t, run(t, j, simulate.Options{Seed: 1}), "late"); o.Run == nil || o.Run.Len() != 303 {
		t.Errorf("want a run of 303 steps, got %v", o.Run)
	}
}

func TestTicksThatTryUrgentMovesCountForMore(t *testing.T) {
	ticks := func(urgency string) int {
		j := known.Load(t, contractNet, "", "roles.bidder=1", "check=[consent]", "expect=null", "properties=null",
			"moves.call.say=propose adopt bid within 1000", "moves.join.urgency="+urgency)
		return run(t, j, simulate.Options{Seed: 1, Share: 8}).Transitions
	}
	if cheap, dear := ticks("eventual"), ticks("timely"); dear > cheap/3 {
		t.Errorf("the same budget buys %d steps with a timely move, and %d without", dear, cheap)
	}
}

func TestShrinkingStopsOnceItIsSpent(t *testing.T) {
	end, err := world.Replay(known.Load(t, contractNet, ""), slices.Repeat([]world.Step{{Kind: world.Tick}}, 100))
	if err != nil {
		t.Fatal(err)
	}
	tries := 0
	simulate.Trier{
		Try:   func(simulate.Script, int) *world.State { tries++; return nil },
		Spent: func() bool { return tries >= 3 },
	}.Cut(end)
	if tries != 3 {
		t.Errorf("%d edits were tried, not 3", tries)
	}
}

func TestWideBoundsDoNotHideAFault(t *testing.T) {
	for shortest, settings := range map[int][]string{
		117: {"moves.call.say=propose adopt bid within 100", "moves.award.say=propose adopt work within 100"},
		19:  {"moves.call.times=1000"},
	} {
		j := known.Load(t, contractNet, "", append(settings, "roles.bidder=2", "check=[]", "expect=null")...)
		if o := outcome(t, run(t, j, simulate.Options{Seed: 2}), "one_contractor"); o.Run == nil || o.Run.Len() > shortest+2 {
			t.Errorf("%v: want a run of about %d steps, got %v", settings, shortest, o.Run)
		}
	}
}

func TestMakesTheRunsAskedFor(t *testing.T) {
	for _, bidders := range []string{"2", "25"} {
		for _, runs := range []int{1, 9} {
			if r := run(t, known.Load(t, contractNet, "punctual", "roles.bidder="+bidders), simulate.Options{Runs: runs}); r.Runs != runs {
				t.Errorf("%s bidders: %d runs, want %d", bidders, r.Runs, runs)
			}
		}
	}
}

func TestWarnsOfMovesNeverReached(t *testing.T) {
	r := run(t, known.Load(t, contractNet, "punctual", "moves.award.when=false"), simulate.Options{Runs: 100})
	if diff := cmp.Diff([]string{"move award was never reached", "move sign was never reached"}, r.Warnings); diff != "" {
		t.Error(diff)
	}
}

func TestAnInterruptedSimulationKeepsWhatItFound(t *testing.T) {
	for runs, shrunk := range map[int]bool{100: false, 4000: true} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		r, err := simulate.Run(ctx, known.Load(t, contractNet, ""), simulate.Options{Runs: 1 << 30, Progress: func(made int) {
			if made == runs {
				cancel()
			}
		}})
		if err != nil {
			t.Fatal(err)
		}
		warned := slices.Contains(r.Warnings, "the run for same_commitments was not shrunk in full")
		if o := outcome(t, r, "same_commitments"); r.Stopped == nil || o.Run == nil || warned == shrunk || shrunk && o.Run.Len() != 7 {
			t.Errorf("after %d runs: stopped by %v, run %v, warnings %v", runs, r.Stopped, o.Run, r.Warnings)
		}
	}
}

func TestARunHasNoMishapThatItDoesNotNeed(t *testing.T) {
	j := known.Load(t, contractNet, "", "roles.bidder=1", "network.duplicate=3", "network.lose=3", "check=[]", "expect=null",
		`properties={hired: {possible: "manager.accepted(work)"}}`)
	for seed := range uint64(5) {
		o := outcome(t, run(t, j, simulate.Options{Seed: seed, Runs: 300}), "hired")
		if o.Run == nil {
			t.Fatalf("seed %d finds no run", seed)
		}
		if lost, duplicated := o.Run.End.Mishaps(); lost+duplicated > 0 {
			t.Errorf("seed %d: %v", seed, o.Run.Steps())
		}
	}
}

func TestAnInterruptionKeepsWhatAMiniatureFound(t *testing.T) {
	for _, runs := range []int{100, 1200} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		j := known.Load(t, contractNet, "", "roles.bidder=8", `properties.crowd={possible: "count(b.received(call) for b in bidder) > 3"}`)
		r, err := simulate.Run(ctx, j, simulate.Options{Runs: 1 << 30, Share: 4, Progress: func(made int) {
			if made == runs {
				cancel()
			}
		}})
		if err != nil {
			t.Fatal(err)
		}
		if outcome(t, r, "same_commitments").Run == nil {
			t.Errorf("after %d runs, the miniature's run is lost", r.Runs)
		}
		if reached := outcome(t, r, "crowd").Run != nil; reached != (runs > 100) {
			t.Errorf("after %d runs, the job itself was reached: %v", r.Runs, reached)
		}
	}
}
