package cutoff

import (
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// witnesses counts the agents of a role that must be kept, beside those that are bound, so that something stays true
// of an expression whichever of the others are removed.
type witnesses struct {
	job   *job.Job
	role  int
	final bool // the state is, so it is quiet
}

// sign is +1 to take an expression as it is, and −1 to negate it. That makes one rule of each two mirror images.
type sign amount

// keep counts the witnesses that keep an expression true, or keep it false.
func (w witnesses) keep(e expr.Expr, truth bool) amount {
	switch e := e.(type) {
	case *expr.Number, *expr.Query, *expr.Same:
		return 0
	case *expr.Quiet:
		if truth || w.final {
			return 0
		}
		return 1
	case *expr.Not:
		return w.keep(e.X, !truth)
	case *expr.Binary:
		if e.Op.Compares() {
			return w.compare(e, truth)
		}
		if e.Op <= expr.And {
			x, y := w.keep(e.X, truth != (e.Op == expr.Implies)), w.keep(e.Y, truth)
			if truth == (e.Op == expr.And) {
				return x.plus(y)
			}
			return max(x, y)
		}
	case *expr.Quantifier:
		if e.Fold == expr.All || e.Fold == expr.Any {
			if truth == (e.Fold == expr.Any) {
				return w.own(e).plus(w.keep(example(e), true))
			}
			return w.keep(example(e), false).times(w.size(e))
		}
	}
	return w.equal(e, !truth)
}

// example is what an agent must satisfy to count, to make an `any` true, or to make an `all` false.
func example(q *expr.Quantifier) expr.Expr {
	body := q.Body
	if q.Fold == expr.All {
		body = &expr.Not{X: body}
	}
	if q.If == nil {
		return body
	}
	return &expr.Binary{Op: expr.And, X: q.If, Y: body}
}

// own is the cost of keeping an agent that a quantifier binds.
func (w witnesses) own(q *expr.Quantifier) amount {
	if q.Var.Role == w.role {
		return 1
	}
	return 0
}

// size is the most agents that a quantifier binds.
func (w witnesses) size(q *expr.Quantifier) amount {
	if q.Var.Role == w.role {
		return endless
	}
	return amount(w.job.Roles[q.Var.Role].Count)
}

func (w witnesses) compare(e *expr.Binary, truth bool) amount {
	difference := &expr.Binary{Op: expr.Sub, X: e.X, Y: e.Y}
	s, least := sign(1), amount(0) // the comparison says that s·difference ≥ least
	switch e.Op {
	case expr.Eq, expr.Ne:
		return w.equal(difference, truth == (e.Op == expr.Eq))
	case expr.Gt:
		least = 1
	case expr.Le:
		s = -1
	case expr.Lt:
		s, least = -1, 1
	}
	if !truth {
		s, least = -s, 1-least
	}
	return w.hold(difference, s, least)
}

// equal counts the witnesses that keep a number at 0, or away from it.
func (w witnesses) equal(e expr.Expr, zero bool) amount {
	if zero {
		return w.hold(e, 1, 0).plus(w.hold(e, -1, 0))
	}
	var n amount
	for _, s := range []sign{1, -1} {
		if floor(e, -s) < 0 { // so s·e can be positive
			n = max(n, w.hold(e, s, 1))
		}
	}
	return n
}

// hold counts the witnesses that keep s·e from falling, at least for as long as it is below enough.
func (w witnesses) hold(e expr.Expr, s sign, enough amount) amount {
	if enough <= floor(e, s) {
		return 0
	}
	switch e := e.(type) {
	case *expr.Binary:
		if sy, sum := secondSign(e, s); sum {
			return w.hold(e.X, s, enough.plus(-floor(e.Y, sy))).plus(w.hold(e.Y, sy, enough.plus(-floor(e.X, s))))
		}
	case *expr.Quantifier:
		if e.Fold == expr.Count || e.Fold == expr.Sum {
			return w.holdTotal(e, s, enough)
		}
	}
	return w.keep(e, s > 0) // it is 0 or 1, or no removal changes it
}

// holdTotal is hold for a count or a sum.
func (w witnesses) holdTotal(q *expr.Quantifier, s sign, enough amount) amount {
	body, filter := q.Body, q.If
	if q.Fold == expr.Count {
		body, filter = &expr.Not{X: &expr.Not{X: example(q)}}, nil
	}
	gains, loses := floor(body, -s) < 0, floor(body, s) < 0
	if loses {
		enough = endless // any term can be needed to make up for the others
	}
	each := w.hold(body, s, enough)
	if filter != nil && gains {
		each = each.plus(w.keep(filter, true))
	}
	if filter != nil && loses {
		each = each.plus(w.keep(filter, false))
	}
	if gains {
		each = each.plus(w.own(q))
	}
	return each.times(min(enough, w.size(q)))
}

func secondSign(e *expr.Binary, s sign) (_ sign, sum bool) {
	if e.Op == expr.Sub {
		return -s, true
	}
	return s, e.Op == expr.Add
}

// floor is a lower bound on s·e.
func floor(e expr.Expr, s sign) amount {
	most := amount(1)
	switch e := e.(type) {
	case *expr.Number:
		return amount(s) * amount(e.Value)
	case *expr.Query:
		most = endless
	case *expr.Binary:
		if sy, sum := secondSign(e, s); sum {
			return floor(e.X, s).plus(floor(e.Y, sy))
		}
	case *expr.Quantifier:
		if e.Fold == expr.Sum {
			return min(0, floor(e.Body, s)).times(endless)
		}
		if e.Fold == expr.Count {
			most = endless
		}
	}
	return min(0, amount(s)*most)
}
