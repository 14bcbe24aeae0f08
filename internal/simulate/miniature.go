package simulate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// miniature is a job with fewer agents, or fewer repeats. Most faults need only a few, and there a step is far cheaper.
// A run of a miniature counts only once it has been run again on the job itself.
type miniature struct {
	job      *job.Job
	settings []string
}

// manyTimes is where the repeats of a move begin to drown all else.
const manyTimes = 8

// miniatures lists those that are worth the time, the smallest first. A role with several agents keeps several, so
// that their names and the job's expressions stay as they are.
func miniatures(j *job.Job) (all []miniature) {
	text, err := j.MarshalJSON()
	if err != nil {
		return nil
	}
	for _, most := range []int{3, 10, 30} {
		var settings []string
		for _, role := range j.Roles {
			if role.Count >= 2*most {
				settings = append(settings, fmt.Sprintf("roles.%s=%d", role.Name, most))
			}
		}
		if settings == nil && all != nil {
			break
		}
		for _, m := range j.Moves {
			if m.Times >= manyTimes {
				settings = append(settings, fmt.Sprintf("moves.%s.times=2", m.Name))
			}
		}
		if settings == nil {
			break
		}
		// A job that is too big to be read again, or has a clash of names at this size, does without.
		if file, err := job.Parse("miniature", text); err == nil {
			if small, err := file.Job("", settings...); err == nil {
				all = append(all, miniature{small, settings})
			}
		}
	}
	return all
}

// learnFrom explores a miniature, and tries what it finds on the job itself. It keeps to the default budget, so that
// a timeout leaves time for the job.
func (x *explorer) learnFrom(m miniature, runs int) {
	small := x.newExplorer(Must(world.Start(m.job)))
	small.made = x.made
	small.explore(runs, true)
	small.shrinkAll()
	for _, found := range small.targets {
		if found.best() == nil {
			continue
		}
		t := x.target(found.property.Name)
		if end := (&shrinker{explorer: x, property: t.property}).enlarge(found.best()); end != nil {
			t.keep(end)
			t.shrunk = t.shrunk || found.shrunk
		} else if t.elsewhere == "" {
			t.elsewhere = strings.Join(m.settings, " and ")
		}
	}
}

// enlarge gives the shortest run that it can make of a miniature's. The other agents keep out of it, or are wound down
// if the property needs that, or all do as one of the miniature's agents does.
func (s *shrinker) enlarge(small *world.State) (best *world.State) {
	try := func(script Script) {
		limit := len(script) + s.longest
		if best != nil {
			limit = best.Len()
		}
		if end := s.replay(script, limit); end != nil {
			best = end
		}
	}
	if end := Follow(s.start.State, ScriptOf(small)); end.Shows(s.property) { // even after a timeout
		return end
	}
	s.fuel = 2 * s.budget.cutting
	for leader := range 3 {
		copied := s.imitated(small, leader)
		try(copied)
		try(inTurn(copied, small))
	}
	for range 16 {
		try(ScriptOf(small))
	}
	return best
}

// imitated is a miniature's run in which the agents that it lacks each copy the agent of their role with this index.
func (s *shrinker) imitated(small *world.State, leader int) (script Script) {
	imitators := func(id model.AgentID) []model.AgentID {
		all := []model.AgentID{id}
		if role := small.Role(id); role != nil && leader < role.Count && id == role.Agent(leader) {
			for full, i := s.start.Role(id), role.Count; i < full.Count; i++ {
				all = append(all, full.Agent(i))
			}
		}
		return all
	}
	// Each pair gets a range of numbers to itself. A step that refers to another pair's then takes any message that fits.
	offsets := map[[2]model.AgentID]int{}
	for _, cue := range ScriptOf(small) {
		for _, agent := range imitators(cue.Agent) {
			for _, peer := range imitators(cue.Peer) {
				pair := [2]model.AgentID{min(agent, peer), max(agent, peer)}
				if _, known := offsets[pair]; !known {
					offsets[pair] = len(offsets) * small.Len()
				}
				script = append(script, cue.recast(agent, peer, offsets[pair]))
			}
		}
	}
	return script
}

// inTurn reorders an imitated run for a protocol that serves one agent at a time. The agents that the miniature lacks
// wait until the one that they copy is done, and then each takes all of its steps.
func inTurn(imitated Script, small *world.State) Script {
	var own Script
	var order [][2]model.AgentID
	copies, done := map[[2]model.AgentID]Script{}, 0
	for _, cue := range imitated {
		var added [2]model.AgentID
		copy(added[:], slices.DeleteFunc([]model.AgentID{cue.Agent, cue.Peer}, func(id model.AgentID) bool { return id == "" || small.Role(id) != nil }))
		if added[0] == "" {
			own = append(own, cue)
			continue
		}
		if copies[added] == nil {
			order = append(order, added)
		}
		copies[added], done = append(copies[added], cue), len(own)
	}
	script := slices.Clone(own[:done])
	for _, added := range order {
		script = append(script, copies[added]...)
	}
	return append(script, own[done:]...)
}

// recast gives the cue to two other agents, with its numbers moved up.
func (c Cue) recast(agent, peer model.AgentID, offset int) Cue {
	c.Choices = slices.Clone(c.Choices)
	for i, choice := range c.Choices {
		c.Choices[i].Agent = map[model.AgentID]model.AgentID{c.Agent: agent, c.Peer: peer}[choice.Agent]
		c.Choices[i].Proposal += offset
	}
	if c.Message != 0 {
		c.Message += offset
	}
	c.Agent, c.Peer, c.Number = agent, peer, c.Number+offset
	return c
}
