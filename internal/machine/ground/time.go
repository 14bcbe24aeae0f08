package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
	papers "github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// clockwork gathers all that has to do with time.
type clockwork struct {
	*Model
	byHome  map[Home]*Way
	running []*term.Term // each keeps a run from ending
}

// add gives a home's clock something that forbids a tick, and some effects of one.
func (c *clockwork) add(h Home, blocks *term.Term, effects ...Effect) {
	if blocks == term.Zero && len(effects) == 0 {
		return
	}
	clock := c.byHome[h]
	if clock == nil {
		clock = &Way{Kind: world.Tick, Agent: h[0], Peer: h[1], Guard: term.One}
		c.byHome[h], c.Clocks = clock, append(c.Clocks, clock)
	}
	clock.Guard, clock.Effects = term.All(clock.Guard, term.Not(blocks)), append(clock.Effects, effects...)
}

// addClocks makes the tick, apart from what urgency says of it, and the condition for a run to end.
func (g *grounder) addClocks() {
	c := &clockwork{Model: g.Model, byHome: map[Home]*Way{}}
	g.tickNetwork(c)
	g.tickAges(c)
	g.tickDeadlines(c)
	for role, r := range g.Job.Roles {
		if r.Crash == nil || r.Crash.Forever {
			continue
		}
		for _, a := range g.agents(role) {
			down := g.downCell(a)
			c.running = append(c.running, term.Read(down))
			if r.Crash.Down != job.Unlimited {
				c.add(g.Homes[down], term.Is(term.Read(down), down.Size-1), whileSet(down)...)
			}
		}
	}
	for _, wait := range g.Cells {
		if wait.Kind == cell.Pending && wait.Size > 2 {
			c.add(Home{Nobody, Nobody}, term.Zero, whileSet(wait)...)
		}
	}
	g.AtRest = term.All(g.quiet(), term.Not(term.Some(c.running...)))
}

// whileSet counts a tick in a cell that is not 0.
func whileSet(c *cell.Cell) []Effect {
	if c.Size == 2 {
		return nil
	}
	if c.Size <= cell.Small {
		return []Effect{Set(c, term.Lookup(c, func(v int) int { return min(v+term.Truth(v > 0), c.Size-1) }))}
	}
	return When(term.Read(c), &Increment{c})
}

func (g *grounder) tickNetwork(c *clockwork) {
	for _, p := range g.Pairs {
		fact := func(kind pair.FactKind) *term.Term { return term.Read(g.fact(p, pair.Fact{Kind: kind}, 1)) }
		if p.Link.Ages() {
			c.add(g.Homes[p.Busy], term.Zero, When(fact(pair.Ageing), &Act{p, pair.Tick})...)
			c.running = append(c.running, fact(pair.Waiting))
		}
		if g.Job.Roles[0].Rules.Match == pfp.MatchDialogue {
			c.add(g.Homes[p.Busy], fact(pair.Owing))
		}
	}
	for _, ch := range g.Channels {
		c.add(g.HomeOf(ch.From, ch.To), g.overdue(ch))
		if ch.Slots != nil && g.Job.Network.Delay > 0 {
			c.add(g.HomeOf(ch.From, ch.To), term.Zero, When(term.Read(ch.Slots[0]), &AgeQueue{ch})...)
		}
	}
}

// tickAges covers the ages that something starts. One that nothing does stays 0.
func (g *grounder) tickAges(c *clockwork) {
	for _, timer := range g.Cells {
		if timer.Kind == cell.Age {
			c.add(g.Homes[timer], term.Zero, whileSet(timer)...)
			c.running = append(c.running, term.All(term.Read(timer), term.Not(term.Is(term.Read(timer), timer.Size-1))))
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
			reset := Set(waited, term.Zero)
			expire := []Effect{Set(g.conditionCell(it), term.Constant(int(papers.Failed))), reset}
			wait := Either(term.Is(term.Read(waited), waited.Size-1), expire, []Effect{&Increment{waited}})
			c.add(g.Homes[waited], term.Zero, Either(active, wait, []Effect{reset})...)
			c.running = append(c.running, active)
		}
	}
}
