package propstest_test

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// value reads a guard from the agent's own records, since it has no world to ask.
func (o *obedient) value(e expr.Expr, bound []model.AgentID) int {
	who := func(a expr.Name) model.AgentID {
		if a.Slot == expr.Sole {
			return o.job.Roles[a.Role].Agent(0)
		}
		return bound[a.Slot]
	}
	switch e := e.(type) {
	case *expr.Number:
		return e.Value
	case *expr.Not:
		return one(o.value(e.X, bound) == 0)
	case *expr.Same:
		return one(who(e.A) == who(e.B) != e.Negated)
	case *expr.Binary:
		x, y := o.value(e.X, bound), o.value(e.Y, bound)
		return map[expr.Op]int{
			expr.Add: x + y, expr.Sub: x - y, expr.And: one(x*y != 0), expr.Or: one(x|y != 0), expr.Implies: one(x == 0 || y != 0),
			expr.Lt: one(x < y), expr.Eq: one(x == y), expr.Gt: one(x > y), expr.Ge: one(x >= y), expr.Ne: one(x != y), expr.Le: one(x <= y),
		}[e.Op]
	case *expr.Quantifier:
		var count, sum, misses int
		for _, a := range agentsOf(o.job.Roles[e.Var.Role]) {
			if inner := append(slices.Clone(bound[:e.Var.Slot]), a); e.If == nil || o.value(e.If, inner) != 0 {
				v := o.value(e.Body, inner)
				count, sum, misses = count+one(v != 0), sum+v, misses+one(v == 0)
			}
		}
		return map[expr.Fold]int{expr.Count: count, expr.Sum: sum, expr.Any: one(count > 0), expr.All: one(misses == 0)}[e.Fold]
	}
	q := e.(*expr.Query)
	if q.Func.OfMove() {
		return o.uses(q.Func, o.job.Moves[q.Subject], o.record(who(q.Other)))
	}
	return o.copies(q.Func, o.job.Commitments[q.Subject], o.record(who(q.Other)))
}

func (o *obedient) copies(f expr.Func, c *job.Commitment, r *pfp.Record) int {
	n := make(map[model.Status]int)
	for _, held := range r.Copies(o.instance(c, r)) {
		n[held.Status]++
	}
	condition := r.Condition(o.instance(c, r))
	return [...]int{
		expr.Active: n[model.Active], expr.Fulfilled: n[model.Fulfilled], expr.Violated: n[model.Violated],
		expr.Accepted: n[model.Active] + n[model.Fulfilled] + n[model.Violated], expr.Cancelled: n[model.Cancelled],
		expr.Performed: one(condition == model.Performed), expr.Failed: one(condition == model.Failed),
	}[f]
}

func (o *obedient) uses(f expr.Func, m *job.Move, r *pfp.Record) int {
	n := make(map[expr.Func]int)
	for _, w := range r.History {
		if act := w.Utterance.SpeechAct; act.Label == m.Name {
			n[expr.Sent] += one(act.Speaker == r.Self)
			n[expr.Received] += one(act.Speaker == r.Peer)
			n[expr.Age] = int(o.now.Tick - w.At.Tick)
		}
	}
	for _, p := range r.Proposals {
		if p.Utterance.SpeechAct.Label == m.Name {
			n[expr.Open] += one(p.Open(o.now.Tick))
			n[expr.Expired] += one(p.Answer == pfp.Unanswered && !p.Open(o.now.Tick))
			n[expr.Agreed] += one(p.Answer == pfp.Agreed)
			n[expr.Refused] += one(p.Answer == pfp.Refused)
		}
	}
	return n[f]
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
