package propstest

import (
	"math/rand/v2"
	"testing"

	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/world"
)

// Conform tests an implementation of a role against the job at a path: as written, or the [Variant] given. Your agent
// plays the first agent of the role. Under rapid.Check, random runs play all the others, the network and the clock.
// Each run calls newAgent for a fresh agent, with the names of those that it can deal with.
//
// The test fails, with a shrunk run, if the agent
//   - says or does what the job does not allow,
//   - holds commitments that it cannot have,
//   - is silent when a timely or immediate move of its own is all that forbids the next tick,
//   - leaves an eventual move enabled for 100 ticks after time has run out and all else is done, or
//   - panics.
//
// The agent may use all the freedom that the job gives it. The job's properties are not judged here: see [Check].
func Conform(t testing.TB, path, role string, newAgent func(peers []string) Agent, options ...Option) {
	t.Helper()
	s := configure(options).one(t, path)
	if s.refuseAnyAgents(t) {
		return
	}
	if s.job.Role(role) == nil {
		var roles []string
		for _, r := range s.job.Roles {
			roles = append(roles, r.Name)
		}
		t.Fatalf("%s: the job has no role %q%s", s, role, nearmiss.Hint(role, roles))
	}
	st := newStage(simulate.Must(world.Start(s.job)), s.job.Role(role), newAgent)
	checkSeeds(t, func(seed uint64) string {
		f := st.hunt(rand.New(rand.NewPCG(seed, 0)))
		if f == nil {
			return ""
		}
		return s.draw(t, f.headline(), f.detail(), role, f.chart())
	})
	for _, warning := range st.warnings() {
		t.Logf("%s: warning: %s", s, warning)
	}
}
