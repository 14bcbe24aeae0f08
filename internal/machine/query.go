package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
)

// compileLocal makes a function of a pair. Compiling a query gives the pair the counters that it reads.
func (m *Machine) compileLocal(l *link, e expr.Expr) func(*pair) int {
	return build(e, func(e expr.Expr) func(*pair) int {
		q, ok := e.(*expr.Query)
		if !ok {
			return nil
		}
		holder := slices.Index(l.roles[:], q.Holder.Role)
		if q.Func.OfMove() {
			return l.readMove(q.Func, holder, l.moves[slices.IndexFunc(l.moves, func(mv *move) bool { return mv.number == q.Subject })])
		}
		return l.readCommitment(q.Func, holder, l.commitment(m.job.Commitments[q.Subject]))
	})
}

func (l *link) readCommitment(f expr.Func, holder int, c uint16) func(*pair) int {
	condition := map[expr.Func]model.Condition{
		expr.Fulfilled: model.Performed, expr.Performed: model.Performed,
		expr.Violated: model.Failed, expr.Failed: model.Failed,
	}[f]
	switch f {
	case expr.Accepted, expr.Cancelled:
		return func(p *pair) int { return p.sides[holder].count(c, f == expr.Cancelled) }
	case expr.Performed, expr.Failed:
		return func(p *pair) int { return truth(l.condition(p, c) == condition) }
	}
	return func(p *pair) int { return truth(l.condition(p, c) == condition) * p.sides[holder].count(c, false) }
}

func (l *link) readMove(f expr.Func, holder int, mv *move) func(*pair) int {
	switch f {
	case expr.Sent, expr.Received:
		c := &mv.sent
		if f == expr.Received {
			c = &mv.received
		}
		at := l.need(c)
		return func(p *pair) int { return int(p.cells[at]) }
	case expr.Age:
		return func(p *pair) int { return max(0, int(p.cells[mv.age[holder]])-1) }
	}
	var total cell // shared by the move's proposals
	for _, i := range mv.terms {
		t := &l.terms[i]
		counters := map[expr.Func]*[2]cell{expr.Agreed: &t.agreed, expr.Refused: &t.refused, expr.Expired: &t.expired}[f]
		if counters != nil {
			counters[holder] = max(counters[holder], total)
			total = l.need(&counters[holder])
		}
	}
	if f == expr.Agreed || f == expr.Refused {
		return func(p *pair) int { return int(p.cells[total]) }
	}
	return func(p *pair) int {
		n := int(p.cells[total]) // those that expired and were forgotten
		for i := range p.sides[holder].entries {
			e := &p.sides[holder].entries[i]
			n += truth(!e.answered && l.open(holder, e) == (f == expr.Open) && slices.Contains(mv.terms, e.term))
		}
		return n
	}
}
