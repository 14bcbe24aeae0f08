package ground

import (
	"fmt"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
)

func (g *grounder) agentOf(n expr.Name) Agent {
	if n.Slot == expr.Sole {
		return Agent{n.Role, 0}
	}
	return Agent{n.Role, g.bound[n.Slot]}
}

func (g *grounder) value(e expr.Expr) *term.Term {
	if !g.spend(1) {
		return term.Zero
	}
	switch e := e.(type) {
	case *expr.Number:
		return term.Constant(e.Value)
	case *expr.Symbol:
		return term.Constant(e.Value)
	case *expr.Bound:
		return term.Constant(g.agentOf(e.Name).Number)
	case *expr.Parameter:
		return g.parameters[e.Index]
	case *expr.Incoming:
		return g.fields[e.Index]
	case *expr.Cell:
		return g.readVariable(e)
	case *expr.Down:
		return g.down(g.agentOf(e.Holder))
	case *expr.Quiet:
		return g.quiet()
	case *expr.Not:
		return term.Not(g.value(e.X))
	case *expr.Binary:
		return g.binary(e)
	case *expr.Same:
		return term.Constant(term.Truth(g.agentOf(e.A) == g.agentOf(e.B) != e.Negated))
	case *expr.Quantifier:
		return g.quantifier(e)
	case *expr.Query:
		return g.query(e)
	}
	panic(term.Unknown(e))
}

func (g *grounder) values(list []expr.Expr) []*term.Term { return lists.Map(list, g.value) }

func (g *grounder) binary(e *expr.Binary) *term.Term {
	x := g.value(e.X)
	if e.Op == expr.And && x == term.Zero {
		return term.Zero
	}
	y := g.value(e.Y)
	switch e.Op {
	case expr.Implies:
		return term.Some(term.Not(x), y)
	case expr.Or:
		return term.Some(x, y)
	case expr.And:
		return term.All(x, y)
	case expr.Eq:
		return term.Equal(x, y)
	case expr.Ne:
		return term.Not(term.Equal(x, y))
	case expr.Lt:
		return term.Less(x, y)
	case expr.Le:
		return term.Not(term.Less(y, x))
	case expr.Gt:
		return term.Less(y, x)
	case expr.Ge:
		return term.Not(term.Less(x, y))
	case expr.Add:
		return term.Sum(x, y)
	case expr.Sub:
		return term.Sum(x, term.Times(y, -1))
	}
	panic(term.Unknown(e.Op))
}

// quantifierKey is a quantifier with the values of what it takes from its scope.
type quantifierKey struct {
	quantifier *expr.Quantifier
	scope      string
}

// quantifier remembers its answers, so that the ways toward many peers share one term for what they all ask.
func (g *grounder) quantifier(q *expr.Quantifier) *term.Term {
	key, shareable := g.keyOf(q)
	if t := g.quantifiers[key]; t != nil && shareable {
		return t
	}
	var parts []*term.Term
	for values := range g.combinations([]*job.Domain{g.domainOf(q.Var)}, nil) {
		g.bind(q.Var.Slot, values[0])
		counts := term.One
		if q.If != nil {
			counts = g.value(q.If)
		}
		if counts != term.Zero {
			parts = append(parts, foldPart(q.Fold, counts, g.value(q.Body)))
		}
	}
	t := map[expr.Fold]func(...*term.Term) *term.Term{expr.All: term.All, expr.Any: term.Some, expr.Count: term.Sum, expr.Sum: term.Sum}[q.Fold](parts...)
	if shareable {
		g.quantifiers[key] = t
	}
	return t
}

func foldPart(fold expr.Fold, counts, body *term.Term) *term.Term {
	switch fold {
	case expr.All:
		return term.Some(term.Not(counts), body)
	case expr.Any, expr.Count:
		return term.All(counts, body)
	case expr.Sum:
		return term.Choose(counts, body, term.Zero)
	}
	panic(term.Unknown(fold))
}

// keyOf fails for a quantifier that reads a parameter or a field.
func (g *grounder) keyOf(q *expr.Quantifier) (key quantifierKey, ok bool) {
	var outer []int
	note := func(names ...expr.Name) {
		for _, n := range names {
			if n.Slot >= 0 && n.Slot < q.Var.Slot && int(n.Slot) < len(g.bound) {
				outer = append(outer, g.bound[n.Slot])
			}
		}
	}
	ok = true
	expr.Walk(q, func(e expr.Expr) {
		switch e := e.(type) {
		case *expr.Parameter, *expr.Incoming:
			ok = false
		case *expr.Bound:
			note(e.Name)
		case *expr.Cell:
			note(e.Holder)
		case *expr.Down:
			note(e.Holder)
		case *expr.Same:
			note(e.A, e.B)
		case *expr.Query:
			note(e.Holder, e.Other)
		}
	})
	return quantifierKey{q, fmt.Sprint(outer)}, ok
}
