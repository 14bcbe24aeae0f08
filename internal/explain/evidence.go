package explain

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostFacts bounds the work on an expression that ranges over very many agents.
const mostFacts = 100

// lean is what an outcome owes to a value: that it is as high as it is, as low, or both.
type lean int

const (
	low lean = iota - 1
	exact
	high
)

// query is a query with its agents filled in.
type query struct {
	fn            expr.Func
	subject       int
	holder, other model.AgentID
}

func (q query) in(s *world.State) int {
	name := func(id model.AgentID, slot expr.Slot) expr.Name {
		return expr.Name{Role: slices.Index(s.Job().Roles, s.Role(id)), Slot: slot}
	}
	e := &expr.Query{Func: q.fn, Subject: q.subject, Holder: name(q.holder, expr.Self), Other: name(q.other, expr.Peer)}
	return s.Value(e, q.holder, q.other)
}

// fact is a query whose value decides an expression.
type fact struct {
	query
	lean lean
}

// evidence is the parts of an expression that are enough to decide whether it is true in a state.
type evidence struct {
	state       *world.State
	facts       []fact
	quiet       bool                               // it rests on whether all is quiet
	picked      map[*expr.Quantifier]model.AgentID // the agent that decides a quantifier on its own
	comparisons []comparison
}

type comparison struct {
	*expr.Binary
	x, y  int
	bound int // how many agents are bound where it stands
}

func gather(s *world.State, e expr.Expr, bound ...model.AgentID) *evidence {
	ev := &evidence{state: s, picked: map[*expr.Quantifier]model.AgentID{}}
	ev.truth(e, bound)
	return ev
}

func (ev *evidence) holds(e expr.Expr, bound []model.AgentID) bool {
	return ev.state.Value(e, bound...) != 0
}

// truth gathers why an expression is zero, or why it is not.
func (ev *evidence) truth(e expr.Expr, bound []model.AgentID) {
	l := lean(cmp.Compare(ev.state.Value(e, bound...), 0))
	if l == exact && !signed(e) {
		l = low
	}
	ev.value(e, bound, l)
}

// signed reports whether an expression may be negative.
func signed(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Binary:
		return e.Op == expr.Sub || e.Op == expr.Add && (signed(e.X) || signed(e.Y))
	case *expr.Quantifier:
		return e.Fold == expr.Sum && signed(e.Body)
	}
	return false
}

// value gathers why an expression is no lower than it is, or no higher, or neither.
func (ev *evidence) value(e expr.Expr, bound []model.AgentID, l lean) {
	if len(ev.facts) >= mostFacts {
		return
	}
	switch e := e.(type) {
	case *expr.Query:
		f := fact{query{e.Func, e.Subject, ev.agent(e.Holder, bound), ev.agent(e.Other, bound)}, l}
		if (l != high || f.in(ev.state) > 0) && !slices.Contains(ev.facts, f) {
			ev.facts = append(ev.facts, f)
		}
		return
	case *expr.Binary:
		if e.Op == expr.Add || e.Op == expr.Sub {
			ev.value(e.X, bound, l)
			if e.Op == expr.Sub {
				l = -l
			}
			ev.value(e.Y, bound, l)
			return
		}
	case *expr.Quantifier:
		if e.Fold == expr.Count || e.Fold == expr.Sum {
			ev.total(e, bound, l)
			return
		}
	}
	if holds := ev.holds(e, bound); matters(holds, l) {
		ev.logic(e, bound, holds)
	}
}

// matters is false for a truth value that could not be further from the side that an outcome leans on.
func matters(holds bool, l lean) bool { return l == exact || holds == (l == high) }

func (ev *evidence) logic(e expr.Expr, bound []model.AgentID, holds bool) {
	switch e := e.(type) {
	case *expr.Quiet:
		ev.quiet = true
	case *expr.Not:
		ev.truth(e.X, bound)
	case *expr.Quantifier:
		ev.quantifier(e, bound, holds)
	case *expr.Binary:
		switch {
		case e.Op.Compares():
			ev.compare(e, bound, holds)
		case holds == (e.Op == expr.And): // it takes both sides
			ev.truth(e.X, bound)
			ev.truth(e.Y, bound)
		case ev.holds(e.X, bound) == (e.Op == expr.Or):
			ev.truth(e.X, bound)
		default:
			ev.truth(e.Y, bound)
		}
	}
}

func (ev *evidence) compare(e *expr.Binary, bound []model.AgentID, holds bool) {
	c := comparison{e, ev.state.Value(e.X, bound...), ev.state.Value(e.Y, bound...), len(bound)}
	ev.comparisons = append(ev.comparisons, c)
	l := lean(cmp.Compare(c.x, c.y))
	if e.Op != expr.Eq && e.Op != expr.Ne {
		if l = low; holds == (e.Op == expr.Gt || e.Op == expr.Ge) {
			l = high
		}
	}
	ev.value(e.X, bound, l)
	ev.value(e.Y, bound, -l)
}

// quantifier gathers for `all` and `any`: from one agent if one decides it, and otherwise from each.
func (ev *evidence) quantifier(q *expr.Quantifier, bound []model.AgentID, holds bool) {
	oneDecides := holds == (q.Fold == expr.Any)
	for _, b := range ev.bindings(q, bound) {
		included := q.If == nil || ev.holds(q.If, b)
		agrees := ev.holds(q.Body, b) == holds
		switch {
		case oneDecides && included && agrees:
			ev.picked[q] = b[q.Var.Slot]
			ev.filter(q, b)
			ev.truth(q.Body, b)
			return
		case oneDecides:
		case agrees:
			ev.truth(q.Body, b)
		default:
			ev.filter(q, b)
		}
	}
}

// total gathers for `count` and `sum`.
func (ev *evidence) total(q *expr.Quantifier, bound []model.AgentID, l lean) {
	for _, b := range ev.bindings(q, bound) {
		holds := ev.holds(q.Body, b)
		if q.If != nil {
			included := ev.holds(q.If, b)
			if !included || holds {
				ev.filter(q, b)
			}
			if !included {
				continue
			}
		}
		if q.Fold == expr.Sum {
			ev.value(q.Body, b, l)
		} else if matters(holds, l) {
			ev.truth(q.Body, b)
		}
	}
}

func (ev *evidence) filter(q *expr.Quantifier, bound []model.AgentID) {
	if q.If != nil {
		ev.truth(q.If, bound)
	}
}

func (ev *evidence) bindings(q *expr.Quantifier, bound []model.AgentID) [][]model.AgentID {
	role := ev.state.Job().Roles[q.Var.Role]
	all := make([][]model.AgentID, role.Count)
	for i := range all {
		all[i] = append(slices.Clip(bound[:q.Var.Slot]), role.Agent(i))
	}
	return all
}

func (ev *evidence) agent(a expr.Name, bound []model.AgentID) model.AgentID {
	if a.Slot == expr.Sole {
		return ev.state.Job().Roles[a.Role].Agent(0)
	}
	return bound[a.Slot]
}
