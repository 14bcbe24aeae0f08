package conform

import (
	"slices"

	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// standInDeeds names the deeds of the role that have no bearing on anything else that it may do. If the agent does not
// report its deeds, the runs do these for it, so that the others can act on them.
func (st *stage) standInDeeds() map[string]bool {
	own := slices.DeleteFunc(slices.Clone(st.program.Rules), func(r *rule.Rule) bool { return r.By != st.role })
	deeds := map[string]bool{}
	for _, r := range own {
		deeds[r.Name] = r.Do != nil && !r.IsHandler() && len(r.Then) == 0
	}
	// A deed that stays the agent's can keep another with it.
	for settled := false; !settled; {
		settled = true
		for _, deed := range own {
			depends := func(r *rule.Rule) bool {
				return !deeds[r.Name] && slices.ContainsFunc(deed.Writes, func(p rule.Place) bool { return slices.Contains(r.Reads, p) })
			}
			if deeds[deed.Name] && slices.ContainsFunc(own, depends) {
				deeds[deed.Name], settled = false, false
			}
		}
	}
	return deeds
}

// standsIn reports whether the runs make a move for the agent.
func (st *stage) standsIn(move string) bool { return !st.deeds && st.standIns[move] }

// readsCondition reports whether what the agent may do depends on a deed.
func (st *stage) readsCondition(c *job.Commitment) bool {
	return slices.ContainsFunc(st.program.Rules, func(r *rule.Rule) bool {
		return r.By == st.role && !st.standsIn(r.Name) && r.Reads.Has(rule.Condition, st.program.Commitment(c))
	})
}

// knowsStatus reports whether the agent has all that it takes to tell the status of a commitment.
func (st *stage) knowsStatus(c *job.Commitment) bool {
	return st.deeds || !slices.ContainsFunc(st.job.Moves, func(m *job.Move) bool { return m.Do != nil && m.Do.Commitment == c })
}

// allowsDeed is false for a step with another's deed that the agent could not be told of, though it bears on what the
// agent may do.
func (t *trial) allowsDeed(c Cue) bool {
	m := t.job.Move(c.Handler)
	if c.is(world.Do) {
		m = t.job.Move(c.Move)
	}
	if m == nil || m.Do == nil || c.Peer != t.self || !t.readsCondition(m.Do.Commitment) {
		return true
	}
	t.withheldDeeds = t.withheldDeeds || !t.deeds
	return t.deeds && !t.at().Down(t.self)
}
