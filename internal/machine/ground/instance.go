package ground

import (
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	papers "github.com/sccheck/sccheck/model"
)

// instance is a commitment with values for its keys, as one record has it.
type instance struct {
	record
	commitment int
	keys       []int
}

// instances lists those of a commitment in the records of one of its two roles.
func (g *grounder) instances(commitment int, holders *job.Role) (list []instance) {
	c := g.Job.Commitments[commitment]
	for _, holder := range g.agents(g.Role(holders)) {
		for _, other := range g.agents(g.Role(otherRole(c, holders))) {
			for keys := range g.combinations(usage.Domains(c.Terms.Keys), nil) {
				list = append(list, instance{record{holder, other}, commitment, keys})
			}
		}
	}
	return list
}

func otherRole(c *job.Commitment, role *job.Role) *job.Role {
	if role == c.Debtor {
		return c.Creditor
	}
	return c.Debtor
}

// mirror is the same instance in the other party's record.
func (it instance) mirror() instance {
	return instance{record{it.other, it.holder}, it.commitment, it.keys}
}

func (g *grounder) terms(it instance) *job.Terms { return g.Job.Commitments[it.commitment].Terms }

func (g *grounder) copies(it instance, kind pair.FactKind, ceiling int) *term.Term {
	c := g.Job.Commitments[it.commitment]
	if c.Once {
		ceiling = 1
	}
	return g.recordFact(it.record, kind, g.pairOf[[2]Agent{it.holder, it.other}].Link.Commitment(c, it.keys), ceiling)
}

func (g *grounder) active(it instance, ceiling int) *term.Term {
	return term.Choose(term.All(g.inCondition(it, papers.Undecided), g.isDetached(it)), g.copies(it, pair.Accepted, ceiling), term.Zero)
}

// conditionCell is the record's own if the commitment has `then`, and is otherwise shared by the two records.
func (g *grounder) conditionCell(it instance) *cell.Cell {
	if len(g.terms(it).Then) == 0 && it.holder.Role > it.other.Role {
		it = it.mirror()
	}
	return g.recordCell(it.record, cell.Condition, it.commitment, 3, it.keys...)
}

func (g *grounder) inCondition(it instance, c papers.Condition) *term.Term {
	if len(g.terms(it).Then) == 0 && !g.Decided[it.commitment] {
		return term.Constant(term.Truth(c == papers.Undecided))
	}
	return term.Is(term.Read(g.conditionCell(it)), int(c))
}

func (g *grounder) detachedCell(it instance) *cell.Cell {
	return g.recordCell(it.record, cell.Detached, it.commitment, 2, it.keys...)
}

func (g *grounder) isDetached(it instance) *term.Term {
	if len(g.terms(it).If) == 0 {
		return term.One
	}
	return term.Read(g.detachedCell(it))
}

func (g *grounder) deadlineCell(it instance) *cell.Cell {
	return g.recordCell(it.record, cell.ActiveFor, it.commitment, int(g.terms(it).Within)+1, it.keys...)
}

// witness is what saying (kind made) or hearing (kind received) a message does to the holder's cells.
func (g *grounder) witness(r record, kind cell.Kind, m *rule.Message, fields []*term.Term) []Effect {
	effects := g.countOne(r, kind, m.Index)
	for _, s := range m.Sightings {
		c, role := g.Job.Commitments[s.Commitment], g.Job.Roles[r.holder.Role]
		if role != c.Debtor && role != c.Creditor {
			continue
		}
		partners := []Agent{r.other}
		if !s.Between {
			partners = g.agents(g.Role(otherRole(c, role)))
		}
		named := make([]*term.Term, len(s.Fields))
		for i, field := range s.Fields {
			if field >= 0 {
				named[i] = fields[field]
			}
		}
		for keys, match := range g.combinations(usage.Domains(c.Terms.Keys), named) {
			for _, partner := range partners {
				effects = append(effects, When(match, g.see(instance{record{r.holder, partner}, s.Commitment, keys}, s.Performs)...)...)
			}
		}
	}
	return effects
}

func (g *grounder) see(it instance, performs bool) []Effect {
	g.spend(1)
	if !performs {
		return []Effect{Set(g.detachedCell(it), term.One)}
	}
	effects := When(g.inCondition(it, papers.Undecided), Set(g.conditionCell(it), term.Constant(int(papers.Performed))))
	if g.terms(it).Within != job.Unlimited {
		effects = append(effects, Set(g.deadlineCell(it), term.Zero))
	}
	return effects
}
