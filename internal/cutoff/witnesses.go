package cutoff

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// witnesses counts the agents of a role that must be kept, beside those that are bound, so that something stays true
// of an expression whichever of the others are removed.
type witnesses struct {
	analysis
	move  *job.Move // whose guard or statement the expression is in; nil in a property
	final bool      // the state is, so it is quiet
}

// sign is +1 to take an expression as it is, and −1 to negate it. That makes one rule of each two mirror images.
type sign amount

// varies reports whether the value of an expression can change when agents that it does not name are removed.
func (a analysis) varies(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Quantifier:
		if e.Var.Role == a.role {
			return true
		}
	case *expr.Number, *expr.Symbol, *expr.Bound, *expr.Parameter, *expr.Incoming, *expr.Cell, *expr.Down, *expr.Query,
		*expr.Same, *expr.Not, *expr.Binary:
	default: // quiet, and whatever is not known to be safe
		return true
	}
	return slices.ContainsFunc(expr.Parts(e), a.varies)
}

// keep counts the witnesses that keep an expression true, or keep it false.
func (w witnesses) keep(e expr.Expr, truth bool) amount {
	if !w.varies(e) {
		return 0
	}
	switch e := e.(type) {
	case *expr.Quiet:
		if truth || w.final {
			return 0
		}
		return w.inOnePair()
	case *expr.Not:
		return w.keep(e.X, !truth)
	case *expr.Binary:
		return w.keepBinary(e, truth)
	case *expr.Quantifier:
		switch e.Fold {
		case expr.All, expr.Any:
			if truth == (e.Fold == expr.Any) {
				return w.own(e).plus(w.keep(example(e), true))
			}
			return w.keep(example(e), false).times(w.size(e))
		case expr.Count, expr.Sum:
			return w.equal(e, !truth)
		}
	}
	return endless // such as a cell whose index varies
}

func (w witnesses) keepBinary(e *expr.Binary, truth bool) amount {
	difference := &expr.Binary{Op: expr.Sub, X: e.X, Y: e.Y}
	switch e.Op {
	case expr.Implies, expr.Or, expr.And:
		x, y := w.keep(e.X, truth != (e.Op == expr.Implies)), w.keep(e.Y, truth)
		if truth == (e.Op == expr.And) {
			return x.plus(y)
		}
		return max(x, y)
	case expr.Eq, expr.Ne:
		return w.equal(difference, truth == (e.Op == expr.Eq))
	case expr.Ge:
		return w.atLeast(difference, 1, 0, truth)
	case expr.Gt:
		return w.atLeast(difference, 1, 1, truth)
	case expr.Le:
		return w.atLeast(difference, -1, 0, truth)
	case expr.Lt:
		return w.atLeast(difference, -1, 1, truth)
	case expr.Add, expr.Sub:
		return w.equal(e, !truth)
	}
	return endless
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
func (w witnesses) own(q *expr.Quantifier) amount { return w.among(q.Var.Role) }

// size is the most agents or values that a quantifier binds.
func (w witnesses) size(q *expr.Quantifier) amount {
	switch q.Var.Role {
	case w.role:
		return endless
	case expr.NoRole:
		return amount(q.Var.Values.Size())
	}
	return amount(w.Job.Roles[q.Var.Role].Count)
}

// atLeast counts the witnesses that keep s·e ≥ least true, or keep it false.
func (w witnesses) atLeast(e expr.Expr, s sign, least amount, truth bool) amount {
	if truth {
		return w.hold(e, s, least)
	}
	return w.hold(e, -s, 1-least)
}

// equal counts the witnesses that keep a number at 0, or away from it.
func (w witnesses) equal(e expr.Expr, zero bool) amount {
	if zero {
		return w.hold(e, 1, 0).plus(w.hold(e, -1, 0))
	}
	var n amount
	for _, s := range []sign{1, -1} {
		if w.floor(e, -s) < 0 { // so s·e can be positive
			n = max(n, w.hold(e, s, 1))
		}
	}
	return n
}

// hold counts the witnesses that keep s·e from falling, at least for as long as it is below enough.
func (w witnesses) hold(e expr.Expr, s sign, enough amount) amount {
	if enough <= w.floor(e, s) {
		return 0
	}
	switch e := e.(type) {
	case *expr.Binary:
		if sy, sum := secondSign(e, s); sum {
			return w.hold(e.X, s, enough.plus(-w.floor(e.Y, sy))).plus(w.hold(e.Y, sy, enough.plus(-w.floor(e.X, s))))
		}
	case *expr.Quantifier:
		if e.Fold == expr.Count || e.Fold == expr.Sum {
			return w.holdTotal(e, s, enough)
		}
	}
	return w.keep(e, s > 0) // it is 0 or 1, or else keep gives none or endless
}

// holdTotal is hold for a count or a sum.
func (w witnesses) holdTotal(q *expr.Quantifier, s sign, enough amount) amount {
	body, filter := q.Body, q.If
	if q.Fold == expr.Count {
		body, filter = &expr.Not{X: &expr.Not{X: example(q)}}, nil
	}
	gains, loses := w.floor(body, -s) < 0, w.floor(body, s) < 0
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
func (w witnesses) floor(e expr.Expr, s sign) amount {
	between := func(low, high amount) amount { return min(amount(s)*low, amount(s)*high) }
	within := func(d *job.Domain) amount {
		if d == nil || d.Kind == expr.Agents || d.Kind == expr.Symbols { // which are only ever compared
			return between(expr.NoAgent, endless)
		}
		return between(amount(d.Low), amount(d.High))
	}
	switch e := e.(type) {
	case *expr.Number:
		return amount(s) * amount(e.Value)
	case *expr.Symbol:
		return amount(s) * amount(e.Value)
	case *expr.Bound:
		return within(e.Name.Values)
	case *expr.Parameter:
		return within(w.move.With[e.Index].Domain)
	case *expr.Incoming:
		return within(w.move.On.With[e.Index].Domain)
	case *expr.Cell:
		return within(w.Job.Variables[e.Variable].Domain)
	case *expr.Query:
		return between(0, endless)
	case *expr.Not, *expr.Same, *expr.Quiet, *expr.Down:
		return between(0, 1)
	case *expr.Binary:
		if sy, sum := secondSign(e, s); sum {
			return w.floor(e.X, s).plus(w.floor(e.Y, sy))
		}
		return between(0, 1)
	case *expr.Quantifier:
		switch e.Fold {
		case expr.All, expr.Any:
			return between(0, 1)
		case expr.Count:
			return between(0, endless)
		case expr.Sum:
			return min(0, w.floor(e.Body, s)).times(endless)
		}
	}
	return -endless
}
