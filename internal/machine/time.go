package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/job"
	papers "github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// clockwork gathers all that has to do with time.
type clockwork struct {
	*model
	byHome  map[home]*way
	running []*term // each keeps a run from ending
}

// add gives a home's clock something that forbids a tick, and some effects of one.
func (c *clockwork) add(h home, blocks *term, effects ...effect) {
	if blocks == zero && len(effects) == 0 {
		return
	}
	clock := c.byHome[h]
	if clock == nil {
		clock = &way{kind: world.Tick, agent: h[0], peer: h[1], guard: one}
		c.byHome[h], c.clocks = clock, append(c.clocks, clock)
	}
	clock.guard, clock.effects = all(clock.guard, not(blocks)), append(clock.effects, effects...)
}

// addClocks makes the tick, apart from what urgency says of it, and the condition for a run to end.
func (g *grounder) addClocks() {
	c := &clockwork{model: g.model, byHome: map[home]*way{}}
	g.tickNetwork(c)
	g.tickAges(c)
	g.tickDeadlines(c)
	for role, r := range g.Job.Roles {
		if r.Crash == nil || r.Crash.Forever {
			continue
		}
		for _, a := range g.agents(role) {
			down := g.downCell(a)
			c.running = append(c.running, down.term)
			if r.Crash.Down != job.Unlimited {
				c.add(down.home, is(down.term, down.size-1), whileSet(down)...)
			}
		}
	}
	for _, cell := range g.all {
		if cell.kind == pending && cell.size > 2 {
			c.add(home{nobody, nobody}, zero, whileSet(cell)...)
		}
	}
	g.atRest = all(g.quiet(), not(some(c.running...)))
}

// whileSet counts a tick in a cell that is not 0.
func whileSet(c *cell) []effect {
	if c.size == 2 {
		return nil
	}
	if c.size <= smallCell {
		return []effect{set(c, lookup(c, func(v int) int { return min(v+truth(v > 0), c.size-1) }))}
	}
	return when(c.term, &increment{c})
}

func (g *grounder) tickNetwork(c *clockwork) {
	for _, p := range g.pairs {
		fact := func(kind pair.FactKind) *term { return g.fact(p, pair.Fact{Kind: kind}, 1).term }
		if p.link.Ages() {
			c.add(p.busy.home, zero, when(fact(pair.Ageing), &act{p, pair.Tick})...)
			c.running = append(c.running, fact(pair.Waiting))
		}
		if g.Job.Roles[0].Rules.Match == pfp.MatchDialogue {
			c.add(p.busy.home, fact(pair.Owing))
		}
	}
	for _, ch := range g.channels {
		c.add(g.homeOf(ch.from, ch.to), g.overdue(ch))
		if ch.slots != nil && g.Job.Network.Delay > 0 {
			c.add(g.homeOf(ch.from, ch.to), zero, when(ch.slots[0].term, &ageQueue{ch})...)
		}
	}
}

// tickAges covers the ages that something starts. One that nothing does stays 0.
func (g *grounder) tickAges(c *clockwork) {
	for _, timer := range g.all {
		if timer.kind == age {
			c.add(timer.home, zero, whileSet(timer)...)
			c.running = append(c.running, all(timer.term, not(is(timer.term, timer.size-1))))
		}
	}
}

func (g *grounder) tickDeadlines(c *clockwork) {
	for index, commitment := range g.Job.Commitments {
		if commitment.Terms.Within == job.Unlimited {
			continue
		}
		for _, it := range slices.Concat(g.instances(index, commitment.Debtor), g.instances(index, commitment.Creditor)) {
			active, waited := g.active(it, 1), g.deadlineCell(it)
			reset := set(waited, zero)
			expire := []effect{set(g.conditionCell(it), constant(int(papers.Failed))), reset}
			wait := either(is(waited.term, waited.size-1), expire, []effect{&increment{waited}})
			c.add(waited.home, zero, either(active, wait, []effect{reset})...)
			c.running = append(c.running, active)
		}
	}
}

// downCell is nil for an agent that cannot crash.
func (g *grounder) downCell(a agent) *cell {
	crash := g.Job.Roles[a.role].Crash
	if crash == nil {
		return nil
	}
	return g.recordCell(record{a, nobody}, isDown, 0, int(max(crash.Down, 0))+2)
}

func (g *grounder) down(a agent) *term {
	if c := g.downCell(a); c != nil {
		return nonzero(c.term)
	}
	return zero
}

func (g *grounder) addCrashes() {
	for role, r := range g.Job.Roles {
		if r.Crash == nil {
			continue
		}
		budget := g.cell(g.family(familyKey{spent, 2, role}, r.Crash.Times+1))
		for _, a := range g.agents(role) {
			crash := &way{kind: world.Crash, agent: a, peer: nobody, guard: all(not(g.down(a)), less(budget.term, constant(r.Crash.Times)))}
			crash.effects = append(g.forgetting(a, r.Crash), &increment{budget}, set(g.downCell(a), one))
			g.crashes = append(g.crashes, crash)
			if !r.Crash.Forever {
				g.addRestart(a)
			}
		}
	}
}

func (g *grounder) forgetting(a agent, crash *job.Crash) (effects []effect) {
	for _, v := range crash.Variables {
		for _, c := range g.table(slices.Index(g.Job.Variables, v), a) {
			effects = append(effects, set(c, constant(c.start)))
		}
	}
	for _, p := range g.pairs {
		if side := slices.Index(p.agents[:], a); side >= 0 && len(crash.Commitments) > 0 {
			effects = append(effects, &act{p, pair.Crash(side)})
		}
	}
	return effects
}

func (g *grounder) addRestart(a agent) {
	restart := &arrival{agent: a, guard: g.down(a), effects: []effect{set(g.downCell(a), zero)}}
	for _, r := range g.Rules {
		if r.OnRestart && r.Role == a.role {
			g.scope = scope{}
			restart.handlers = append(restart.handlers, g.waysOf(r, a, nobody, 1)...)
		}
	}
	g.restarts = append(g.restarts, restart)
}
