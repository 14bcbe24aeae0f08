package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// downCell is nil for an agent that cannot crash.
func (g *grounder) downCell(a Agent) *cell.Cell {
	crash := g.Job.Roles[a.Role].Crash
	if crash == nil {
		return nil
	}
	return g.recordCell(record{a, Nobody}, cell.IsDown, 0, int(max(crash.Down, 0))+2)
}

func (g *grounder) down(a Agent) *term.Term {
	if c := g.downCell(a); c != nil {
		return term.Nonzero(term.Read(c))
	}
	return term.Zero
}

func (g *grounder) addCrashes() {
	for role, r := range g.Job.Roles {
		if r.Crash == nil {
			continue
		}
		budget := g.Cell(g.Family(cell.Key{Kind: cell.Spent, Subject: 2, Role: role}, r.Crash.Times+1))
		for _, a := range g.agents(role) {
			crash := &Way{Kind: world.Crash, Agent: a, Peer: Nobody, Guard: term.All(term.Not(g.down(a)), term.Less(term.Read(budget), term.Constant(r.Crash.Times)))}
			crash.Effects = append(g.forgetting(a, r.Crash), &Increment{budget}, Set(g.downCell(a), term.One))
			g.Crashes = append(g.Crashes, crash)
			if !r.Crash.Forever {
				g.addRestart(a)
			}
		}
	}
}

func (g *grounder) forgetting(a Agent, crash *job.Crash) (effects []Effect) {
	for _, v := range crash.Variables {
		for _, c := range g.table(slices.Index(g.Job.Variables, v), a) {
			effects = append(effects, Set(c, term.Constant(c.Start)))
		}
	}
	for _, p := range g.Pairs {
		if side := slices.Index(p.Agents[:], a); side >= 0 && len(crash.Commitments) > 0 {
			effects = append(effects, &Act{p, pair.Crash(side)})
		}
	}
	return effects
}

func (g *grounder) addRestart(a Agent) {
	restart := &Arrival{Agent: a, Guard: g.down(a), Effects: []Effect{Set(g.downCell(a), term.Zero)}}
	for _, r := range g.Rules {
		if r.OnRestart && r.Role == a.Role {
			g.scope = scope{}
			restart.Handlers = append(restart.Handlers, g.waysOf(r, a, Nobody, 1)...)
		}
	}
	g.Restarts = append(g.Restarts, restart)
}
