package world_test

import (
	"errors"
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
