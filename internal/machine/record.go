package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	papers "github.com/sccheck/sccheck/model"
)

// record is what an agent keeps for a peer, or for nobody. Proposals and copies are in the node of their pair, and the
// rest is in cells.
type record struct{ holder, other agent }

// recordCell finds a cell of a record. For a commitment's there is one more axis, of its keys.
func (g *grounder) recordCell(r record, kind familyKind, subject, size int, keys ...int) *cell {
	axes, at := []*axis{g.sorts.role(r.holder.role)}, []int{r.holder.number}
	if r.other != nobody {
		axes, at = append(axes, g.sorts.role(r.other.role)), append(at, r.other.number)
	}
	if len(keys) > 0 {
		domains := domainsOf(g.Job.Commitments[subject].Terms.Keys)
		for i, position := range positionsOf(domains, keys) {
			axes, at = append(axes, &axis{size: domains[i].Size()}), append(at, position)
		}
	}
	c := g.cell(g.family(familyKey{kind, subject, r.holder.role}, size, axes...), at...)
	c.home = g.homeOf(r.holder, r.other)
	return c
}

// counter finds the count of a move or a message. It is nil if nothing reads it.
func (g *grounder) counter(r record, kind familyKind, subject int) *cell {
	key := familyKey{kind, subject, r.holder.role}
	ceiling, isRead := g.countCeiling[key]
	if !isRead {
		return nil
	}
	if subject < len(g.Rules) && g.Rules[subject].Times != job.Unlimited {
		ceiling = min(ceiling, g.Rules[subject].Times+g.Job.Network.Duplicate*truth(kind == received))
	}
	if ceiling < noCeiling {
		return g.recordCell(r, kind, subject, ceiling+1)
	}
	c := g.recordCell(r, kind, subject, g.guess(key, 4, 1<<24))
	c.grows = true
	return c
}

// guess gives the size of something that grows.
func (g *grounder) guess(key familyKey, first, roomy int) int {
	if g.roomy {
		return roomy
	}
	return max(first, g.sizes[key])
}

// timer finds the age of a move or a message. It is nil if no guard of the holder reads it.
func (g *grounder) timer(r record, subject int) *cell {
	limit, isRead := g.ageLimits[familyKey{age, subject, r.holder.role}]
	if !isRead {
		return nil
	}
	return g.recordCell(r, age, subject, limit+3)
}

// countOne is the effects of making a move, or of sending or receiving a message.
func (g *grounder) countOne(r record, kind familyKind, subject int) (effects []effect) {
	if c := g.counter(r, kind, subject); c != nil {
		effects = append(effects, &increment{c})
	}
	if c := g.timer(r, subject); c != nil {
		effects = append(effects, set(c, one))
	}
	return effects
}

type factKey struct {
	pair *agentPair
	pair.Fact
	ceiling int
}

// fact finds the cell in which the pair's node gives a fact.
func (g *grounder) fact(p *agentPair, f pair.Fact, ceiling int) *cell {
	key := factKey{p, f, ceiling}
	c := g.facts[key]
	if c == nil {
		c = g.cell(&family{familyKey: familyKey{kind: pairFact}, size: ceiling + 1, fact: f})
		c.pair, c.home = p, g.homeOf(p.agents[0], p.agents[1])
		g.facts[key], p.facts = c, append(p.facts, c)
	}
	return c
}

func (g *grounder) recordFact(r record, kind pair.FactKind, subject, ceiling int) *term {
	p, ceiling := g.pairOf[[2]agent{r.holder, r.other}], min(ceiling, g.mostTokens)
	return g.fact(p, pair.Fact{Kind: kind, Side: slices.Index(p.agents[:], r.holder), Subject: subject}, ceiling).term
}

func (g *grounder) query(q *expr.Query) *term {
	holder := g.agentOf(q.Holder)
	if q.Other.Role == expr.NoRole {
		return g.queryRecord(q, record{holder, nobody}, nil)
	}
	var other *term
	if q.Other.Slot == expr.Computed {
		other = g.value(q.Other.From)
	} else {
		other = constant(g.agentOf(q.Other).number)
	}
	domains := []*job.Domain{g.domainOf(q.Other)}
	if !q.Func.OfMove() {
		domains = append(domains, domainsOf(g.Job.Commitments[q.Subject].Terms.Keys)...)
	}
	var cases []*term
	for values, match := range g.combinations(domains, append([]*term{other}, g.values(q.Keys)...)) {
		if r := (record{holder, agent{q.Other.Role, values[0]}}); r.other != holder {
			cases = append(cases, choose(match, g.queryRecord(q, r, values[1:]), zero))
		}
	}
	return sum(cases...)
}

func (g *grounder) queryRecord(q *expr.Query, r record, keys []int) *term {
	ceiling, it := g.ceilings[q], instance{r, q.Subject, keys}
	switch q.Func {
	case expr.Sent, expr.Made:
		return g.counter(r, made, q.Subject).term
	case expr.Received:
		return g.counter(r, received, q.Subject).term
	case expr.Age:
		timer := g.timer(r, q.Subject).term
		return choose(timer, plus(timer, -1), zero)
	case expr.Open:
		return g.recordFact(r, pair.Open, q.Subject, ceiling)
	case expr.Expired:
		return g.recordFact(r, pair.Expired, q.Subject, ceiling)
	case expr.Agreed:
		return g.recordFact(r, pair.Agreed, q.Subject, ceiling)
	case expr.Refused:
		return g.recordFact(r, pair.Refused, q.Subject, ceiling)
	case expr.Accepted:
		return g.copies(it, pair.Accepted, ceiling)
	case expr.Cancelled:
		return g.copies(it, pair.Cancelled, ceiling)
	case expr.Conditional:
		return choose(all(g.inCondition(it, papers.Undecided), not(g.isDetached(it))), g.copies(it, pair.Accepted, ceiling), zero)
	case expr.Active:
		return g.active(it, ceiling)
	case expr.Fulfilled:
		return choose(g.inCondition(it, papers.Performed), g.copies(it, pair.Accepted, ceiling), zero)
	case expr.Violated:
		return choose(g.inCondition(it, papers.Failed), g.copies(it, pair.Accepted, ceiling), zero)
	case expr.Performed:
		return g.inCondition(it, papers.Performed)
	case expr.Failed:
		return g.inCondition(it, papers.Failed)
	}
	panic(unknown(q.Func))
}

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
			for keys := range g.combinations(domainsOf(c.Terms.Keys), nil) {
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

func (g *grounder) copies(it instance, kind pair.FactKind, ceiling int) *term {
	c := g.Job.Commitments[it.commitment]
	if c.Once {
		ceiling = 1
	}
	return g.recordFact(it.record, kind, g.pairOf[[2]agent{it.holder, it.other}].link.Commitment(c, it.keys), ceiling)
}

func (g *grounder) active(it instance, ceiling int) *term {
	return choose(all(g.inCondition(it, papers.Undecided), g.isDetached(it)), g.copies(it, pair.Accepted, ceiling), zero)
}

// conditionCell is the record's own if the commitment has `then`, and is otherwise shared by the two records.
func (g *grounder) conditionCell(it instance) *cell {
	if len(g.terms(it).Then) == 0 && it.holder.role > it.other.role {
		it = it.mirror()
	}
	return g.recordCell(it.record, condition, it.commitment, 3, it.keys...)
}

func (g *grounder) inCondition(it instance, c papers.Condition) *term {
	if len(g.terms(it).Then) == 0 && !g.decided[it.commitment] {
		return constant(truth(c == papers.Undecided))
	}
	return is(g.conditionCell(it).term, int(c))
}

func (g *grounder) detachedCell(it instance) *cell {
	return g.recordCell(it.record, detached, it.commitment, 2, it.keys...)
}

func (g *grounder) isDetached(it instance) *term {
	if len(g.terms(it).If) == 0 {
		return one
	}
	return g.detachedCell(it).term
}

func (g *grounder) deadlineCell(it instance) *cell {
	return g.recordCell(it.record, activeFor, it.commitment, int(g.terms(it).Within)+1, it.keys...)
}

// witness is what saying (kind made) or hearing (kind received) a message does to the holder's cells.
func (g *grounder) witness(r record, kind familyKind, m *rule.Message, fields []*term) []effect {
	effects := g.countOne(r, kind, m.Index)
	for _, s := range m.Sightings {
		c, role := g.Job.Commitments[s.Commitment], g.Job.Roles[r.holder.role]
		if role != c.Debtor && role != c.Creditor {
			continue
		}
		partners := []agent{r.other}
		if !s.Between {
			partners = g.agents(g.Role(otherRole(c, role)))
		}
		named := make([]*term, len(s.Fields))
		for i, field := range s.Fields {
			if field >= 0 {
				named[i] = fields[field]
			}
		}
		for keys, match := range g.combinations(domainsOf(c.Terms.Keys), named) {
			for _, partner := range partners {
				effects = append(effects, when(match, g.see(instance{record{r.holder, partner}, s.Commitment, keys}, s.Performs)...)...)
			}
		}
	}
	return effects
}

func (g *grounder) see(it instance, performs bool) []effect {
	g.spend(1)
	if !performs {
		return []effect{set(g.detachedCell(it), one)}
	}
	effects := when(g.inCondition(it, papers.Undecided), set(g.conditionCell(it), constant(int(papers.Performed))))
	if g.terms(it).Within != job.Unlimited {
		effects = append(effects, set(g.deadlineCell(it), zero))
	}
	return effects
}
