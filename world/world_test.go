package world_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/internal/known"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

const twoOffers = `
sccheck: 1
roles: {alice: 1, bob: 1}
commitments:
  c: {debtor: bob, creditor: alice}
moves:
  short:  {by: alice, say: propose adopt c within 0}
  long:   {by: alice, say: propose adopt c within 1}
  agree:  {by: bob, say: accept adopt c}
  finish: {by: bob, do: fulfil c}
  quit:   {by: bob, say: propose discharge c within 1}
`

func byAlice(kind world.Kind, move string) world.Step {
	return world.Step{Kind: kind, Agent: "alice", Peer: "bob", Move: move}
}

func byBob(kind world.Kind, move string) world.Step {
	return world.Step{Kind: kind, Agent: "bob", Peer: "alice", Move: move}
}

var tick = world.Step{Kind: world.Tick}

func taking(step world.Step, agent model.AgentID, proposal int) world.Step {
	step.Choices = append(slices.Clip(step.Choices), world.Choice{Agent: agent, Referent: pfp.Referent{Proposal: proposal}})
	return step
}

func TestTwoReadingsOfOneReply(t *testing.T) {
	j := known.Parse(t, twoOffers)
	end, err := world.Replay(j, []world.Step{
		byAlice(world.Say, "short"), byAlice(world.Say, "long"),
		taking(taking(byBob(world.Say, "agree"), "bob", 1), "alice", 2), tick, byBob(world.Say, "agree"),
	})
	if err != nil {
		t.Fatal(err)
	}
	if bob, alice := end.Record("bob", "alice").Image, end.Record("alice", "bob").Image; len(bob.Commitments) != 2 || len(alice.Commitments) != 1 {
		t.Errorf("Bob holds %d copies and Alice %d, want 2 and 1", len(bob.Commitments), len(alice.Commitments))
	}
	firstShown := map[string]int{}
	for _, p := range j.Properties {
		firstShown[p.Name] = slices.IndexFunc(end.History(), func(s *world.State) bool { return s.Shows(p) })
	}
	want := map[string]int{"shared_state": 3, "same_commitments": 5, "sound_replies": 5, "consent": -1}
	if diff := cmp.Diff(want, firstShown); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestImpossibleSteps(t *testing.T) {
	short, long := byAlice(world.Say, "short"), byAlice(world.Say, "long")
	for _, tc := range []struct {
		reason, setting string
		steps           []world.Step
	}{
		{"no agent", "", []world.Step{{Kind: world.Say, Agent: "carol", Peer: "bob", Move: "short"}}},
		{"no move", "", []world.Step{byAlice(world.Say, "shout")}},
		{"say by alice toward bob", "", []world.Step{byBob(world.Say, "short")}},
		{"times are used up", "", []world.Step{short, short}},
		{"guard is false", "moves.long.when=sent(short)", []world.Step{long}},
		{"no proposal", "", []world.Step{short, tick, byBob(world.Say, "agree")}},
		{"no active copy", "", []world.Step{byBob(world.Do, "finish")}},
		{"no accepted copy", "", []world.Step{byBob(world.Say, "quit")}},
		{"cannot take", "", []world.Step{short, long, taking(byBob(world.Say, "agree"), "bob", 7)}},
		{"nobody has to make", "", []world.Step{taking(short, "bob", 1)}},
		{"no such message", "", []world.Step{short, byBob(world.Deliver, "short")}},
		{"older message", "network.order=fifo", []world.Step{short, long, byBob(world.Deliver, "long")}},
		{"lose is used up", "network={order: fifo, lose: 1}", []world.Step{short, long, byBob(world.Lose, "short"), byBob(world.Lose, "long")}},
		{"must reach bob first", "network={order: fifo, delay: 1}", []world.Step{short, tick, tick}},
		{"timely move agree", "moves.agree.urgency=timely", []world.Step{long, tick, tick}},
		{"immediate move agree", "moves.agree.urgency=immediate", []world.Step{long, tick}},
		{"is owed", "replies.match=dialogue", []world.Step{short, long, byBob(world.Say, "agree"), tick}},
		{"owes no such ask", "replies.match=dialogue", []world.Step{short, byBob(world.Say, "agree"), byAlice(world.Ask, "agree")}},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			_, err := world.Replay(known.Parse(t, twoOffers, slices.DeleteFunc([]string{tc.setting}, func(s string) bool { return s == "" })...), tc.steps)
			refusal, ok := errors.AsType[*world.StepError](err)
			if !ok || refusal.Number != len(tc.steps) || !strings.Contains(refusal.Reason, tc.reason) {
				t.Errorf("got %v, want step %d to be refused", err, len(tc.steps))
			}
		})
	}
}

func TestStatesNeverChange(t *testing.T) {
	jobs := jobgen.Jobs(jobgen.Shape{Moves: 5, Window: 2, Extra: 2})
	jobgen.Check(t, 100, func(t *rapid.T) {
		s, err := world.Start(jobs.Draw(t, "job"))
		if err != nil {
			t.Fatal(err)
		}
		var offered [][]world.Step
		for range 25 {
			steps := s.Steps()
			if offered = append(offered, steps); len(steps) == 0 {
				break
			}
			var outcomes []*world.State
			for _, step := range steps {
				next, err := s.Apply(step)
				if err != nil {
					t.Fatalf("a listed step is refused: %v", err)
				}
				outcomes = append(outcomes, next)
			}
			s = outcomes[rapid.IntRange(0, len(steps)-1).Draw(t, "step")]
		}
		for i, want := range offered {
			if diff := cmp.Diff(want, s.History()[i].Steps()); diff != "" {
				t.Fatalf("the steps of state %d have changed (-then +now):\n%s", i, diff)
			}
		}
	})
}

// walk takes a random run of a drawn job, and visits each state with those that can follow it.
func walk(t *rapid.T, shape jobgen.Shape, visit func(s *world.State, successors []*world.State)) {
	s, err := world.Start(jobgen.Jobs(shape).Draw(t, "job"))
	if err != nil {
		t.Fatal(err)
	}
	for range 25 {
		successors := slices.Collect(s.Successors())
		visit(s, successors)
		if len(successors) == 0 {
			return
		}
		s = successors[rapid.IntRange(0, len(successors)-1).Draw(t, "step")]
	}
}

var stateful = jobgen.Shape{Moves: 4, Window: 2, Extra: 1, State: true}

func TestEveryWayToStepAgrees(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	jobgen.Check(t, 100, func(t *rapid.T) {
		walk(t, stateful, func(s *world.State, successors []*world.State) {
			before, steps := s.Key(), s.Steps()
			var keys []string
			for i, next := range successors {
				applied, err := s.Apply(steps[i])
				if err != nil || applied.Key() != next.Key() || !reflect.DeepEqual(applied.Event().Step, steps[i]) {
					t.Fatalf("applying %v does not give its successor (%v), after %#v", steps[i], err, s)
				}
				keys = append(keys, next.Key())
			}
			for _, opening := range s.Openings() {
				drawn := s.Draw(opening, random.IntN)
				if (drawn == nil) != (len(slices.Collect(s.Ways(opening))) == 0) || drawn != nil && !slices.Contains(keys, drawn.Key()) {
					t.Fatalf("the way drawn for %v is not one of those listed, after %#v", opening, s)
				}
			}
			if s.Key() != before {
				t.Fatalf("taking steps has changed %#v", s)
			}
		})
	})
}

// Two states with one key must show the same properties, and lead to the same keys.
func TestKeyDecidesTheFuture(t *testing.T) {
	future := func(s *world.State) (shown []bool, keys []string) {
		for _, p := range s.Job().Properties {
			shown = append(shown, s.Shows(p))
		}
		for next := range s.Successors() {
			keys = append(keys, next.Key())
		}
		slices.Sort(keys)
		return append(shown, s.Final()), slices.Compact(keys)
	}
	compared := 0
	jobgen.Check(t, 60, func(t *rapid.T) {
		shape := jobgen.Shape{Moves: 3, Window: 2, State: rapid.Bool().Draw(t, "state")}
		start, err := world.Start(jobgen.Jobs(shape).Draw(t, "job"))
		if err != nil {
			t.Fatal(err)
		}
		first := map[string]*world.State{}
		for queue := []*world.State{start}; len(queue) > 0 && len(first) < 100; queue = queue[1:] {
			s := queue[0]
			twin := first[s.Key()]
			if twin == nil {
				first[s.Key()], queue = s, slices.AppendSeq(queue, s.Successors())
				continue
			}
			compared++
			shown, keys := future(s)
			twinShown, twinKeys := future(twin)
			if !slices.Equal(shown, twinShown) || !slices.Equal(keys, twinKeys) {
				t.Fatalf("one key for two futures:\n%#v\n%#v", s, twin)
			}
		}
	})
	if compared == 0 {
		t.Error("no two states had one key")
	}
}

// A record takes a shortcut through its own lists, which must give what the paper's schemas do.
func TestRecordsFollowTheSchemas(t *testing.T) {
	jobgen.Check(t, 200, func(t *rapid.T) {
		walk(t, jobgen.Shape{Moves: 5, Window: 2, State: rapid.Bool().Draw(t, "state")}, func(s *world.State, _ []*world.State) {
			for _, receipt := range s.Event().Receipts {
				r := s.Record(receipt.Agent, receipt.Peer)
				for _, h := range receipt.Replies {
					op := h.Reply.Answers()
					scope, sound := pfp.Scope(h.Witnessing, r.History, op, r.Rules), pfp.SoundReply(h.Witnessing, r.History, op, r.Rules)
					if !slices.Equal(h.Scope, scope) || h.Sound != sound {
						t.Fatalf("%s misjudges the scope or the soundness of %v in %#v", r.Self, h.Reply, s)
					}
				}
			}
		})
	})
}

func TestLookupsReportUnknownNames(t *testing.T) {
	s, err := world.Start(known.Parse(t, twoOffers))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[model.AgentID]bool{"alice": true, "alicia": false} {
		_, isAgent := s.LookupAgent(name)
		_, holds := s.LookupRecord(name, "bob")
		_, isHeld := s.LookupRecord("bob", name)
		if isAgent != want || holds != want || isHeld != want {
			t.Errorf("%s: got %t, %t and %t, want all %t", name, isAgent, holds, isHeld, want)
		}
	}
}

func TestReplayTakesMemoryInProportionToItsLength(t *testing.T) {
	j := known.Parse(t, twoOffers, "moves.ping={by: alice, to: bob, times: 10000}", "network.order=fifo", "moves.ping.urgency=timely")
	allocated := func(n int) uint64 {
		steps := append(slices.Repeat([]world.Step{byAlice(world.Say, "ping"), tick}, n), slices.Repeat([]world.Step{byBob(world.Deliver, "ping")}, n)...)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := world.Replay(j, steps); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if short, long := allocated(500), allocated(4000); long > 10*short {
		t.Errorf("a run 8 times as long took %d times the memory", long/short)
	}
}
