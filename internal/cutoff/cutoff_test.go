package cutoff_test

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/cutoff"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

const crowd = 4

// TestRemovingAgents tests the argument itself, on jobs too big to search: where a run with many agents shows a
// property, so does what is left of it when all but the cutoff's number are removed.
func TestRemovingAgents(t *testing.T) {
	for name, shape := range map[string]jobgen.Shape{
		"without state": {Moves: 3, Window: 2, Extra: 2, Any: true},
		"with state":    {Moves: 3, Window: 1, Extra: 1, Any: true, State: true},
		"local state":   {Moves: 4, Window: 1, Extra: 1, Any: true, State: true, Local: true},
	} {
		t.Run(name, func(t *testing.T) {
			jobs, needed := jobgen.Jobs(shape), map[int]int{}
			jobgen.Check(t, 200, func(t *rapid.T) { removeAgents(t, jobs.Draw(t, "job"), needed) })
			t.Logf("runs by the agents that they needed: %v", needed)
			if needed[2] == 0 && !testing.Short() {
				t.Error("no run needed two agents")
			}
		})
	}
}

func removeAgents(t *rapid.T, j *job.Job, needed map[int]int) {
	var sized [crowd + 1]*job.Job
	var run []*world.State
	for _, p := range j.Properties {
		limit := cutoff.Of(j, p).Agents
		if limit == 0 {
			continue
		}
		if run == nil {
			for n := 1; n <= crowd; n++ {
				var err error
				sized[n], err = j.WithAgents(n)
				if err != nil {
					t.Fatal(err)
				}
			}
			run = randomRun(t, sized[crowd])
		}
		for _, s := range run {
			if !s.Shows(s.Job().Property(p.Name)) {
				continue
			}
			n := fewest(t, s, j.AnyRole().Name, sized[:], p.Name)
			needed[n]++
			if n > limit {
				t.Fatalf("%s has the cutoff %d, but %d agents are needed for %#v", p.Name, limit, n, s)
			}
		}
	}
}

func randomRun(t *rapid.T, j *job.Job) []*world.State {
	s, err := world.Start(j)
	for random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)); err == nil; {
		steps := s.Steps()
		if len(steps) == 0 || s.Len() == 60 || s.Final() && random.IntN(2) == 0 {
			return s.History()
		}
		s, err = s.Apply(steps[random.IntN(len(steps))])
	}
	t.Fatal(err)
	return nil
}

// fewest is the size of the smallest set of the role's agents whose part of the run shows the property.
func fewest(t *rapid.T, end *world.State, role string, sized []*job.Job, property string) int {
	for n := 1; n < crowd; n++ {
		for kept := range uint(1 << crowd) {
			if bits.OnesCount(kept) != n {
				continue
			}
			names := map[model.AgentID]model.AgentID{}
			for i := range crowd {
				var name model.AgentID
				if kept>>i&1 != 0 {
					name = sized[n].Role(role).Agent(bits.OnesCount(kept & (1<<i - 1)))
				}
				names[end.Job().Role(role).Agent(i)] = name
			}
			s, err := world.Replay(sized[n], project(end, names))
			if err != nil && !guardsNeedWitnesses(end.Job(), role) {
				t.Fatalf("with the agents %v, the run is none: %v\n%#v", names, err, end)
			}
			if err == nil && s.Shows(sized[n].Property(property)) {
				return n
			}
		}
	}
	return crowd
}

// guardsNeedWitnesses reports whether a move outside the role has a guard that ranges over it. Only then can it matter
// to the steps of a run which agents are kept.
func guardsNeedWitnesses(j *job.Job, name string) (needed bool) {
	role := j.Role(name)
	for _, m := range j.Moves {
		expr.Walk(m.When, func(e expr.Expr) {
			q, ok := e.(*expr.Quantifier)
			needed = needed || ok && q.Var.Role == slices.Index(j.Roles, role) && m.By != role && m.To != role
		})
	}
	return needed
}

// project renames agents, and drops the steps and utterances of those whose new name is empty.
func project(end *world.State, names map[model.AgentID]model.AgentID) []world.Step {
	removed := func(id model.AgentID) bool {
		name, listed := names[id]
		return listed && name == ""
	}
	rename := func(id model.AgentID) model.AgentID { return cmp.Or(names[id], id) }
	type place struct{ step, part int }
	places := map[place]place{}
	var steps []world.Step
	for _, s := range end.History()[1:] {
		step := s.Event().Step
		if removed(step.Agent) || removed(step.Peer) {
			continue
		}
		places[place{s.Len(), 0}] = place{len(steps) + 1, 0}
		dropped := 0
		for _, p := range s.Event().Sent {
			if removed(p.To) {
				delete(places, place{s.Len(), p.Sent.Part})
				dropped++
			} else {
				places[place{s.Len(), p.Sent.Part}] = place{len(steps) + 1, p.Sent.Part - dropped}
			}
		}
		message, choices := places[place{step.Message, step.Part}], step.Choices
		step.Agent, step.Peer, step.Message, step.Part, step.Choices = rename(step.Agent), rename(step.Peer), message.step, message.part, nil
		for _, c := range choices {
			if reply, kept := places[place{s.Len(), c.Utterance}]; kept {
				proposal := places[place{c.Proposal, c.Part}]
				c.Agent, c.Utterance, c.Proposal, c.Part = rename(c.Agent), reply.part, proposal.step, proposal.part
				step.Choices = append(step.Choices, c)
			}
		}
		steps = append(steps, step)
	}
	return steps
}
