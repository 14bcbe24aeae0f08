package propstest_test

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/props/propstest"
	"github.com/sccheck/sccheck/world"
)

// conversations checks a property of runs of drawn jobs, to which the settings are applied.
func conversations(t *testing.T, settings []string, property func(*rapid.T, *world.State)) {
	t.Helper()
	tangled := propstest.Load(t, "testdata/errand.yaml", propstest.Variant("tangled"), propstest.Set("replies=null"),
		propstest.Set("network.order=unordered"), propstest.Set("moves.fail={by: boss, do: violate errand}"))
	drawn := jobgen.Jobs(jobgen.Shape{Moves: 6, Window: 2, Extra: 1})
	jobgen.Check(t, 300, func(t *rapid.T) {
		text, err := json.Marshal(rapid.OneOf(drawn, drawn, rapid.Just(tangled)).Draw(t, "job"))
		if err != nil {
			t.Fatal(err)
		}
		file, err := job.Parse("drawn", text)
		if err != nil {
			t.Fatal(err)
		}
		j, err := file.Job("", settings...)
		if err != nil {
			t.Fatal(err)
		}
		for runs, n := propstest.Runs(j), 0; n < 3; n++ {
			property(t, runs.Draw(t, "run"))
		}
	})
}

func TestTheInvariantsOfSection3HoldUnlessTheNetworkDuplicates(t *testing.T) {
	copies := 0
	conversations(t, []string{"network.duplicate=null"}, func(t *rapid.T, end *world.State) {
		for _, s := range end.History() {
			for _, id := range s.Agents() {
				if !s.Agent(id).Invariant() {
					t.Fatalf("%s breaks its invariant after step %d", id, s.Len())
				}
			}
		}
		copies += len(end.Pairs()[0].Records[0].Image.Commitments)
	})
	if copies == 0 {
		t.Error("no run adopted anything")
	}
}

func TestCommitmentsMoveOnlyAsFigure1Allows(t *testing.T) {
	type arrow struct{ from, to model.Status }
	// An adoption after the condition is decided passes through active at once.
	taken := map[arrow]bool{
		{model.Inactive, model.Active}: false, {model.Inactive, model.Fulfilled}: false, {model.Inactive, model.Violated}: false,
		{model.Active, model.Fulfilled}: false, {model.Active, model.Violated}: false,
		{model.Active, model.Cancelled}: false, {model.Fulfilled, model.Cancelled}: false, {model.Violated, model.Cancelled}: false,
	}
	follow := func(t *rapid.T, step int, before, after []model.SocialCommitmentState) {
		if len(after) < len(before) {
			t.Fatalf("a copy vanishes in step %d", step)
		}
		for i, now := range after {
			was := model.SocialCommitmentState{Commitment: now.Commitment, State: model.State{Adopt: now.State.Adopt}}
			if i < len(before) {
				was = before[i]
			}
			a := arrow{was.State.Status, now.State.Status}
			if _, allowed := taken[a]; was != now && (!allowed || was.Commitment != now.Commitment || was.State.Adopt != now.State.Adopt) {
				t.Fatalf("%v becomes %v in step %d", was, now, step)
			} else if allowed {
				taken[a] = true
			}
		}
	}
	conversations(t, nil, func(t *rapid.T, end *world.State) {
		for _, s := range end.History()[1:] {
			for i, pair := range s.Pairs() {
				for side, r := range pair.Records {
					follow(t, s.Len(), s.Previous().Pairs()[i].Records[side].Image.Commitments, r.Image.Commitments)
				}
			}
		}
	})
	for a, seen := range taken {
		if !seen && !testing.Short() {
			t.Errorf("no run went from %s to %s", a.from, a.to)
		}
	}
}

var syncAndOneClock = []string{"network=null", "clocks=null"}

func TestStatesStaySharedIfRepliesAreMatchedByID(t *testing.T) {
	conversations(t, append(syncAndOneClock, "replies.match=id"), func(t *rapid.T, end *world.State) {
		for _, s := range end.History() {
			if slices.ContainsFunc(s.Pairs(), unshared) {
				t.Fatalf("the records part in step %d", s.Len())
			}
		}
	})
}

func TestStatesStaySharedIfNoOperationIsProposedTwice(t *testing.T) {
	parted := 0
	conversations(t, syncAndOneClock, func(t *rapid.T, end *world.State) {
		for _, s := range end.History() {
			for _, pair := range s.Pairs() {
				if parted += one(unshared(pair)); unshared(pair) && !proposesTwice(pair.Records[0]) {
					t.Fatalf("the records part in step %d", s.Len())
				}
			}
		}
	})
	if parted == 0 {
		t.Error("the records never parted, so the proviso was not put to the test")
	}
}

func unshared(p *world.Pair) bool { return p.Violates(job.SharedState) }

func proposesTwice(r pfp.Record) bool {
	operations := map[model.Operation]bool{}
	for _, p := range r.Proposals {
		operations[p.Proposing] = true
	}
	return len(operations) < len(r.Proposals)
}
