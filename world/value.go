package world

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Frame is what the names in an expression stand for.
type Frame struct {
	// Bound has, for a move, the numbers of its agent and its peer within their roles, from 0. For a property it has
	// one value for each binding of its `for`. Those of the quantifiers around a part of an expression follow.
	Bound      []int
	Parameters []int // of the move
	Incoming   []int // the fields of the message that it handles
}

// Value evaluates an expression of the job. For a guard, bound is the agent and its peer. For a property it is one
// agent for each binding of its `for`.
func (s *State) Value(e job.Expression, bound ...model.AgentID) int {
	agents := make([]*agent, len(bound))
	for i, id := range bound {
		agents[i] = s.cast.byID[id]
	}
	return s.value(e, agents)
}

func (s *State) value(e expr.Expr, bound []*agent) int {
	switch e := e.(type) {
	case *expr.Number:
		return e.Value
	case *expr.Quiet:
		return truth(s.Quiet())
	case *expr.Not:
		return truth(s.value(e.X, bound) == 0)
	case *expr.Binary:
		return operate(e.Op, s.value(e.X, bound), s.value(e.Y, bound))
	case *expr.Same:
		return truth((s.resolve(e.A, bound) == s.resolve(e.B, bound)) != e.Negated)
	case *expr.Quantifier:
		return s.fold(e, bound)
	case *expr.Query:
		holder, other := s.resolve(e.Holder, bound), s.resolve(e.Other, bound)
		if e.Func.OfMove() {
			return s.readMove(e.Func, s.Job().Moves[e.Subject], holder, other)
		}
		return countCopies(e.Func, s.record(holder, other), instance(s.Job().Commitments[e.Subject], holder, other))
	}
	panic(fmt.Sprintf("world: unknown expression %T", e))
}

func (s *State) resolve(a expr.Name, bound []*agent) *agent {
	if a.Slot == expr.Sole {
		return s.cast.roles[a.Role][0]
	}
	return bound[a.Slot]
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

func operate(op expr.Op, x, y int) int {
	return [...]int{
		expr.Implies: truth(x == 0 || y != 0), expr.Or: truth(x != 0 || y != 0), expr.And: truth(x != 0 && y != 0),
		expr.Eq: truth(x == y), expr.Ne: truth(x != y),
		expr.Lt: truth(x < y), expr.Le: truth(x <= y), expr.Gt: truth(x > y), expr.Ge: truth(x >= y),
		expr.Add: x + y, expr.Sub: x - y,
	}[op]
}

func (s *State) fold(q *expr.Quantifier, bound []*agent) int {
	bound = append(slices.Clip(bound[:q.Var.Slot]), nil)
	var all, count, sum int
	for _, bound[q.Var.Slot] = range s.cast.roles[q.Var.Role] {
		if q.If == nil || s.value(q.If, bound) != 0 {
			v := s.value(q.Body, bound)
			all, count, sum = all+1, count+truth(v != 0), sum+v
		}
	}
	return [...]int{expr.All: truth(count == all), expr.Any: truth(count > 0), expr.Count: count, expr.Sum: sum}[q.Fold]
}

func countCopies(f expr.Func, r *pfp.Record, c model.SocialCommitment) int {
	switch f {
	case expr.Performed:
		return truth(r.Condition(c) == model.Performed)
	case expr.Failed:
		return truth(r.Condition(c) == model.Failed)
	}
	n := 0
	for _, sc := range r.Image.Commitments {
		status := sc.State.Status
		n += truth(sc.Commitment == c && [...]bool{
			expr.Accepted: status.Accepted(), expr.Active: status == model.Active,
			expr.Fulfilled: status == model.Fulfilled, expr.Violated: status == model.Violated,
			expr.Cancelled: status == model.Cancelled,
		}[f])
	}
	return n
}

func (s *State) readMove(f expr.Func, m *job.Move, holder, other *agent) int {
	r, now, n := s.record(holder, other), s.Clock(holder.role), 0
	switch f {
	case expr.Age:
		if at, ok := lastWitnessed(r, m); ok {
			return int(now - at)
		}
	case expr.Sent, expr.Received:
		for _, w := range r.History {
			act := &w.Utterance.SpeechAct
			n += truth(act.Label == m.Name && (act.Speaker == holder.id) == (f == expr.Sent))
		}
	default:
		for _, p := range r.Proposals {
			n += truth(p.Utterance.SpeechAct.Label == m.Name && [...]bool{
				expr.Open: p.Open(now), expr.Expired: p.Answer == pfp.Unanswered && !p.Open(now),
				expr.Agreed: p.Answer == pfp.Agreed, expr.Refused: p.Answer == pfp.Refused,
			}[f])
		}
	}
	return n
}

func lastWitnessed(r *pfp.Record, m *job.Move) (model.Tick, bool) {
	for _, w := range slices.Backward(r.History) {
		if w.Utterance.SpeechAct.Label == m.Name {
			return w.At.Tick, true
		}
	}
	return 0, false
}
