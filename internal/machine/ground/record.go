package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/job"
)

// record is what an agent keeps for a peer, or for nobody. Proposals and copies are in the node of their pair, and the
// rest is in cells.
type record struct{ holder, other Agent }

// recordCell finds a cell of a record. For a commitment's there is one more axis, of its keys.
func (g *grounder) recordCell(r record, kind cell.Kind, subject, size int, keys ...int) *cell.Cell {
	axes, at := []*sorts.Axis{g.Sorts.RoleAxis(r.holder.Role)}, []int{r.holder.Number}
	if r.other != Nobody {
		axes, at = append(axes, g.Sorts.RoleAxis(r.other.Role)), append(at, r.other.Number)
	}
	if len(keys) > 0 {
		domains := usage.Domains(g.Job.Commitments[subject].Terms.Keys)
		for i, position := range positionsOf(domains, keys) {
			axes, at = append(axes, &sorts.Axis{Size: domains[i].Size()}), append(at, position)
		}
	}
	c := g.Cell(g.Family(cell.Key{Kind: kind, Subject: subject, Role: r.holder.Role}, size, axes...), at...)
	g.Homes[c] = g.HomeOf(r.holder, r.other)
	return c
}

// counter finds the count of a move or a message. It is nil if nothing reads it.
func (g *grounder) counter(r record, kind cell.Kind, subject int) *cell.Cell {
	ceilings := g.MadeCeilings
	if kind == cell.Received {
		ceilings = g.ReceivedCeilings
	}
	ceiling, isRead := ceilings[usage.ReadKey{Subject: subject, Role: r.holder.Role}]
	if !isRead {
		return nil
	}
	if subject < len(g.Rules) && g.Rules[subject].Times != job.Unlimited {
		ceiling = min(ceiling, g.Rules[subject].Times+g.Job.Network.Duplicate*term.Truth(kind == cell.Received))
	}
	if ceiling < usage.NoCeiling {
		return g.recordCell(r, kind, subject, ceiling+1)
	}
	c := g.recordCell(r, kind, subject, g.guess(cell.Key{Kind: kind, Subject: subject, Role: r.holder.Role}, 4, 1<<24))
	c.Grows = true
	return c
}

// guess gives the size of something that grows.
func (g *grounder) guess(key cell.Key, first, roomy int) int {
	if g.Roomy {
		return roomy
	}
	return max(first, g.Sizes[key])
}

// timer finds the age of a move or a message. It is nil if no guard of the holder reads it.
func (g *grounder) timer(r record, subject int) *cell.Cell {
	limit, isRead := g.AgeLimits[usage.ReadKey{Subject: subject, Role: r.holder.Role}]
	if !isRead {
		return nil
	}
	return g.recordCell(r, cell.Age, subject, limit+3)
}

// countOne is the effects of making a move, or of sending or receiving a message.
func (g *grounder) countOne(r record, kind cell.Kind, subject int) (effects []Effect) {
	if c := g.counter(r, kind, subject); c != nil {
		effects = append(effects, &Increment{c})
	}
	if c := g.timer(r, subject); c != nil {
		effects = append(effects, Set(c, term.One))
	}
	return effects
}

type factKey struct {
	pair *Pair
	pair.Fact
	ceiling int
}

// fact finds the cell in which the pair's node gives a fact.
func (g *grounder) fact(p *Pair, f pair.Fact, ceiling int) *cell.Cell {
	key := factKey{p, f, ceiling}
	c := g.facts[key]
	if c == nil {
		c = g.Cell(&cell.Family{Key: cell.Key{Kind: cell.PairFact}, Size: ceiling + 1, Fact: f})
		g.FactOf[c], g.Homes[c] = p, g.HomeOf(p.Agents[0], p.Agents[1])
		g.facts[key], p.Facts = c, append(p.Facts, c)
	}
	return c
}

func (g *grounder) recordFact(r record, kind pair.FactKind, subject, ceiling int) *term.Term {
	p, ceiling := g.pairOf[[2]Agent{r.holder, r.other}], min(ceiling, g.MostTokens)
	return term.Read(g.fact(p, pair.Fact{Kind: kind, Side: slices.Index(p.Agents[:], r.holder), Subject: subject}, ceiling))
}
