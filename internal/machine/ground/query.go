package ground

import (
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/job"
	papers "github.com/sccheck/sccheck/model"
)

func (g *grounder) query(q *expr.Query) *term.Term {
	holder := g.agentOf(q.Holder)
	if q.Other.Role == expr.NoRole {
		return g.queryRecord(q, record{holder, Nobody}, nil)
	}
	var other *term.Term
	if q.Other.Slot == expr.Computed {
		other = g.value(q.Other.From)
	} else {
		other = term.Constant(g.agentOf(q.Other).Number)
	}
	domains := []*job.Domain{g.domainOf(q.Other)}
	if !q.Func.OfMove() {
		domains = append(domains, usage.Domains(g.Job.Commitments[q.Subject].Terms.Keys)...)
	}
	var cases []*term.Term
	for values, match := range g.combinations(domains, append([]*term.Term{other}, g.values(q.Keys)...)) {
		if r := (record{holder, Agent{q.Other.Role, values[0]}}); r.other != holder {
			cases = append(cases, term.Choose(match, g.queryRecord(q, r, values[1:]), term.Zero))
		}
	}
	return term.Sum(cases...)
}

func (g *grounder) queryRecord(q *expr.Query, r record, keys []int) *term.Term {
	ceiling, it := g.Ceilings[q], instance{r, q.Subject, keys}
	switch q.Func {
	case expr.Sent, expr.Made:
		return term.Read(g.counter(r, cell.Made, q.Subject))
	case expr.Received:
		return term.Read(g.counter(r, cell.Received, q.Subject))
	case expr.Age:
		timer := term.Read(g.timer(r, q.Subject))
		return term.Choose(timer, term.Plus(timer, -1), term.Zero)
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
		return term.Choose(term.All(g.inCondition(it, papers.Undecided), term.Not(g.isDetached(it))), g.copies(it, pair.Accepted, ceiling), term.Zero)
	case expr.Active:
		return g.active(it, ceiling)
	case expr.Fulfilled:
		return term.Choose(g.inCondition(it, papers.Performed), g.copies(it, pair.Accepted, ceiling), term.Zero)
	case expr.Violated:
		return term.Choose(g.inCondition(it, papers.Failed), g.copies(it, pair.Accepted, ceiling), term.Zero)
	case expr.Performed:
		return g.inCondition(it, papers.Performed)
	case expr.Failed:
		return g.inCondition(it, papers.Failed)
	}
	panic(term.Unknown(q.Func))
}
