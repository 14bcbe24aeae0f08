package world

import (
	"fmt"
	"iter"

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

// FrameOf gives the frame of the move or handler that a step would make from this state.
func (s *State) FrameOf(step Step) Frame {
	f := Frame{Bound: []int{s.Number(step.Agent), s.Number(step.Peer)}, Parameters: step.With}
	if step.Kind == Deliver || step.Kind == Duplicate {
		t := s.begin(step, &recorded{choices: step.Choices})
		if t.arrive() == nil {
			f.Incoming = t.to.event.Packet.Utterance.SpeechAct.Fields
		}
	}
	return f
}

// Value evaluates an expression of the job. For a guard, bound is the agent and its peer. For a property it is one
// agent for each binding of its `for`. An expression that reads parameters, fields or bound values needs [State.Eval].
func (s *State) Value(e job.Expression, bound ...model.AgentID) int {
	var f Frame
	for _, id := range bound {
		f.Bound = append(f.Bound, s.Number(id))
	}
	return s.Eval(e, f)
}

// Eval evaluates an expression of the job, or a part of one. A symbol or an agent is a number too: see [job.Domain].
func (s *State) Eval(e job.Expression, f Frame) int {
	switch e := e.(type) {
	case *expr.Number:
		return e.Value
	case *expr.Symbol:
		return e.Value
	case *expr.Bound:
		return s.valueOf(e.Name, f)
	case *expr.Parameter:
		return f.Parameters[e.Index]
	case *expr.Incoming:
		return f.Incoming[e.Index]
	case *expr.Cell:
		return s.cell(s.agentOf(e.Holder, f), e.Variable, s.evalAll(e.Index, f))
	case *expr.Down:
		return truth(s.locals[s.agentOf(e.Holder, f).index].down)
	case *expr.Quiet:
		return truth(s.Quiet())
	case *expr.Not:
		return truth(s.Eval(e.X, f) == 0)
	case *expr.Binary:
		return s.binary(e, f)
	case *expr.Same:
		return truth((s.agentOf(e.A, f) == s.agentOf(e.B, f)) != e.Negated)
	case *expr.Quantifier:
		return s.fold(e, f)
	case *expr.Query:
		return s.query(e, f)
	}
	panic(fmt.Sprintf("world: unknown expression %T", e))
}

func (s *State) evalAll(list []expr.Expr, f Frame) []int {
	var values []int
	for _, e := range list {
		values = append(values, s.Eval(e, f))
	}
	return values
}

func (s *State) valueOf(n expr.Name, f Frame) int {
	if n.Slot == expr.Sole {
		return 0
	}
	if n.Slot == expr.Computed {
		return s.Eval(n.From, f)
	}
	return f.Bound[n.Slot]
}

// agentOf gives nil for `none`.
func (s *State) agentOf(n expr.Name, f Frame) *agent {
	number := s.valueOf(n, f)
	if number == expr.NoAgent {
		return nil
	}
	return s.cast.roles[n.Role][number]
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// binary leaves out a right side that cannot matter, since that can range over a thousand agents.
func (s *State) binary(e *expr.Binary, f Frame) int {
	x := s.Eval(e.X, f)
	switch {
	case e.Op == expr.And && x == 0:
		return 0
	case e.Op == expr.Or && x != 0, e.Op == expr.Implies && x == 0:
		return 1
	}
	return operate(e.Op, x, s.Eval(e.Y, f))
}

func operate(op expr.Op, x, y int) int {
	return [...]int{
		expr.Implies: truth(x == 0 || y != 0), expr.Or: truth(x != 0 || y != 0), expr.And: truth(x != 0 && y != 0),
		expr.Eq: truth(x == y), expr.Ne: truth(x != y),
		expr.Lt: truth(x < y), expr.Le: truth(x <= y), expr.Gt: truth(x > y), expr.Ge: truth(x >= y),
		expr.Add: x + y, expr.Sub: x - y,
	}[op]
}

// bindings yields the frame with each value of a name, or just the frame if there is no name. It reuses its slice.
func (s *State) bindings(n *expr.Name, f Frame) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		if n == nil {
			yield(f)
			return
		}
		bound := make([]int, n.Slot+1)
		copy(bound, f.Bound)
		f.Bound = bound
		values := s.cast.rangeOf(*n)
		for i := range values.Size() {
			bound[n.Slot] = values.At(i)
			if !yield(f) {
				return
			}
		}
	}
}

func (s *State) fold(q *expr.Quantifier, f Frame) int {
	var all, count, sum int
	for bound := range s.bindings(&q.Var, f) {
		if q.If == nil || s.Eval(q.If, bound) != 0 {
			v := s.Eval(q.Body, bound)
			all, count, sum = all+1, count+truth(v != 0), sum+v
		}
		if q.Fold == expr.Any && count > 0 || q.Fold == expr.All && count < all {
			break
		}
	}
	return [...]int{expr.All: truth(count == all), expr.Any: truth(count > 0), expr.Count: count, expr.Sum: sum}[q.Fold]
}

func (s *State) query(q *expr.Query, f Frame) int {
	holder := s.agentOf(q.Holder, f)
	var other *agent
	if q.Other.Role != expr.NoRole {
		other = s.agentOf(q.Other, f)
		if other == nil || other == holder {
			return 0
		}
	}
	var commitment model.SocialCommitment
	if !q.Func.OfMove() {
		c := s.Job().Commitments[q.Subject]
		i, inside := expr.Position(domains(c.Terms.Keys), s.evalAll(q.Keys, f))
		if !inside {
			return 0
		}
		commitment = instance(c, s.cast.actions[q.Subject][i], holder, other)
	}
	copies := func(fits func(model.Status) bool) int { return countCopies(s.record(holder, other), commitment, fits) }
	proposals := func(fits func(pfp.Proposal) bool) int {
		n, name := 0, s.cast.program.Subject(q.Subject)
		for _, p := range s.record(holder, other).Proposals {
			n += truth(p.Utterance.SpeechAct.Label == name && fits(p))
		}
		return n
	}
	now := s.Clock(holder.role)
	switch q.Func {
	case expr.Accepted:
		return copies(model.Status.Accepted)
	case expr.Conditional:
		return copies(is(model.Conditional))
	case expr.Active:
		return copies(is(model.Active))
	case expr.Fulfilled:
		return copies(is(model.Fulfilled))
	case expr.Violated:
		return copies(is(model.Violated))
	case expr.Cancelled:
		return copies(is(model.Cancelled))
	case expr.Performed:
		return truth(s.record(holder, other).Condition(commitment) == model.Performed)
	case expr.Failed:
		return truth(s.record(holder, other).Condition(commitment) == model.Failed)
	case expr.Open:
		return proposals(func(p pfp.Proposal) bool { return p.Open(now) })
	case expr.Expired:
		return proposals(func(p pfp.Proposal) bool { return p.Answer == pfp.Unanswered && !p.Open(now) })
	case expr.Agreed:
		return proposals(func(p pfp.Proposal) bool { return p.Answer == pfp.Agreed })
	case expr.Refused:
		return proposals(func(p pfp.Proposal) bool { return p.Answer == pfp.Refused })
	case expr.Sent:
		return s.tally(holder, other, q.Subject).sent
	case expr.Received:
		return s.tally(holder, other, q.Subject).received
	case expr.Made:
		return s.tally(holder, other, q.Subject).made
	case expr.Age:
		return int(s.age(s.tally(holder, other, q.Subject)))
	}
	panic(fmt.Sprintf("world: unknown function %d", q.Func))
}

func (s *State) age(t tally) model.Tick {
	if !t.happened() {
		return 0
	}
	return s.tick - t.last
}
