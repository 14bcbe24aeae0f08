package cutoff_test

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/cutoff"
	"github.com/sccheck/sccheck/internal/jobgen"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

const crowd = 4

// TestRemovingAgents tests the argument itself, on jobs too big to search: where a run with many agents shows a
// property, so does what is left of it when all but the cutoff's number are removed.
func TestRemovingAgents(t *testing.T) {
	jobs, needed := jobgen.Jobs(jobgen.Shape{Moves: 3, Window: 2, Extra: 2, Any: true}), map[int]int{}
	jobgen.Check(t, 1000, func(t *rapid.T) {
		j := jobs.Draw(t, "job")
		var sized [crowd + 1]*job.Job
		for n := 1; n <= crowd; n++ {
			var err error
			if sized[n], err = j.WithAgents(n); err != nil {
				t.Fatal(err)
			}
		}
		run := randomRun(t, sized[crowd])
		for _, p := range j.Properties {
			limit := cutoff.Of(j, p).Agents
			for _, s := range run {
				if limit == 0 || !s.Shows(s.Job().Property(p.Name)) {
					continue
				}
				n := fewest(t, s, j.AnyRole().Name, sized[:], p.Name)
				if needed[n]++; n > limit {
					t.Fatalf("%s has the cutoff %d, but a run of %d steps needs %d agents", p.Name, limit, s.Len(), n)
				}
			}
		}
	})
	if needed[2] == 0 && !testing.Short() {
		t.Error("no run needed two agents")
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
			if err != nil {
				t.Fatalf("with the agents %v, the run is none: %v", names, err)
			}
			if s.Shows(sized[n].Property(property)) {
				return n
			}
		}
	}
	return crowd
}

// project renames agents, and drops the steps of those whose new name is empty.
func project(end *world.State, names map[model.AgentID]model.AgentID) []world.Step {
	rename := func(id *model.AgentID) bool {
		name, listed := names[*id]
		if listed {
			*id = name
		}
		return !listed || name != ""
	}
	var steps []world.Step
	numbers := map[int]int{}
	for _, s := range end.History()[1:] {
		step := s.Event().Step
		if !rename(&step.Agent) || !rename(&step.Peer) {
			continue
		}
		numbers[s.Len()] = len(steps) + 1
		step.Message, step.Choices = numbers[step.Message], slices.Clone(step.Choices)
		for i := range step.Choices {
			rename(&step.Choices[i].Agent)
			step.Choices[i].Proposal = numbers[step.Choices[i].Proposal]
		}
		steps = append(steps, step)
	}
	return steps
}
