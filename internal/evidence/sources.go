package evidence

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// OfGuard gathers why the move of a step could be made.
func OfGuard(e world.Event) *Evidence { return Gather(e.Judged, e.Move.When, e.Frame) }

// OfStatements gathers what the statements of a step's move went by. It reads all of them as the move found things.
func OfStatements(e world.Event) *Evidence { return ofStatements(e, expr.Operands) }

// OfDecisions is like [OfStatements], but leaves out what a statement such as `n = n + 1` builds on. That decides nothing.
func OfDecisions(e world.Event) *Evidence {
	return ofStatements(e, func(action expr.Action) []expr.Expr {
		if a, ok := action.(*expr.Assign); ok && reads(a.Value, a.Variable) {
			return a.Index
		}
		return expr.Operands(action)
	})
}

func ofStatements(e world.Event, operands func(expr.Action) []expr.Expr) *Evidence {
	ev := New(e.Judged)
	for _, statement := range e.Move.Then {
		ev.addStatement(statement, e.Frame, operands)
	}
	return ev
}

func reads(e expr.Expr, variable int) (found bool) {
	expr.Walk(e, func(e expr.Expr) {
		cell, ok := e.(*expr.Cell)
		found = found || ok && cell.Variable == variable
	})
	return found
}

// OfProperty gathers what decides a property at the end of a run that shows it. It is empty for those that are broken
// by how a step handles a message.
func OfProperty(p *job.Property, end *world.State) *Evidence {
	switch e := end.Event(); p.Kind {
	case job.Always, job.Never, job.Possible, job.Finally:
		return Gather(end, p.Body, world.Frame{})
	case job.Whenever:
		return Gather(end, p.Eventually, world.Frame{Bound: Unmet(p, end).Values})
	case job.Assertions:
		f := e.Failed[0]
		ev := New(f.During)
		ev.truth(assertion(f), f.Frame)
		return ev
	case job.InRange:
		ev := New(e.Overflow.During)
		ev.value(e.Overflow.Expr, e.Overflow.Frame, Exact)
		return ev
	case job.SharedState, job.SameCommitments, job.Aligned:
		ev, c := New(end), Disputed(p.Kind, Violating(p.Kind, end))
		for _, f := range []expr.Func{expr.Accepted, expr.Cancelled, expr.Conditional, expr.Fulfilled} {
			if f == expr.Accepted || (f == expr.Cancelled) != (p.Kind == job.Aligned) {
				ev.add(Copies(end, f, c.Creditor, c), Exact)
				ev.add(Copies(end, f, c.Debtor, c), Exact)
			}
		}
		return ev
	case job.Consent, job.SoundReplies, job.Handled:
		return New(end)
	}
	panic(fmt.Sprintf("evidence: unknown kind of property %d", p.Kind))
}

// WaitsForEnd reports whether a property is about what has yet to happen, and not about a state or a step.
func WaitsForEnd(p *job.Property) bool { return p.Kind == job.Finally || p.Kind == job.Whenever }

// assertion is the condition that was false.
func assertion(f world.Failure) expr.Expr {
	action := f.Statement.Action
	if f.Statement.If != nil && f.During.Eval(f.Statement.If, f.Frame) == 0 {
		action = f.Statement.Else
	}
	return action.(*expr.Assert).X
}

// Unmet is the wait of a `whenever` that has lasted longest.
func Unmet(p *job.Property, end *world.State) world.Wait {
	return slices.MinFunc(end.Waiting(p), func(a, b world.Wait) int { return a.Since - b.Since })
}

// Violating is the first pair that breaks a built-in property about records. Pairs whose agents are both up come first.
func Violating(kind job.PropertyKind, end *world.State) *world.Pair {
	pairs := slices.DeleteFunc(end.Pairs(), func(p *world.Pair) bool { return !p.Violates(kind) })
	up := func(p *world.Pair) bool { return !end.Down(p.Records[0].Self) && !end.Down(p.Records[1].Self) }
	return pairs[max(slices.IndexFunc(pairs, up), 0)]
}

// Disputed is a commitment whose copies alone make a pair break a property. A difference in number comes first.
func Disputed(kind job.PropertyKind, pair *world.Pair) model.SocialCommitment {
	kinds := []job.PropertyKind{kind}
	if kind == job.SharedState {
		kinds = []job.PropertyKind{job.SameCommitments, kind}
	}
	for _, kind := range kinds {
		for _, sc := range slices.Concat(pair.Records[0].Image.Commitments, pair.Records[1].Image.Commitments) {
			alone := world.Pair{Records: [2]pfp.Record{only(pair.Records[0], sc.Commitment), only(pair.Records[1], sc.Commitment)}}
			if alone.Violates(kind) {
				return sc.Commitment
			}
		}
	}
	panic("evidence: no commitment breaks " + kind.String())
}

func only(r pfp.Record, c model.SocialCommitment) pfp.Record {
	return r.Forget(func(other model.SocialCommitment) bool { return other != c })
}

// Blocked gives, for each handler of the message that arrived in the step before a state, what kept it from running.
// Handlers that were enabled are left out.
func Blocked(s *world.State) (obstacles []*world.Obstacle) {
	step := s.Event().Step
	for _, m := range s.Job().Moves {
		if m.On != nil && m.On.Name == step.Move {
			step.Handler, step.With, step.Choices = m.Name, nil, nil
			if o := s.Previous().Obstacle(step); o != nil && o.Move != nil {
				obstacles = append(obstacles, o)
			}
		}
	}
	return obstacles
}

// OfObstacle gathers what keeps a move from being made. It is empty if that is nothing that a query could read.
func OfObstacle(o *world.Obstacle) *Evidence {
	ev := New(o.During)
	// The other kinds read nothing.
	//exhaustive:ignore
	switch o.Kind {
	case world.GuardFalse:
		ev.truth(o.Move.When, o.Frame)
	case world.TimesUsedUp:
		ev.add(Reading{Func: expr.Made, Subject: slices.Index(o.During.Job().Moves, o.Move), Holder: o.Agent, Other: o.Peer}, High)
	case world.NoActiveCopy:
		ev.add(Copies(o.During, expr.Active, o.Agent, o.Commitment), Low)
	case world.NoAcceptedCopy:
		ev.add(Copies(o.During, expr.Accepted, o.Agent, o.Commitment), Low)
	case world.AgentDown:
		ev.add(Reading{Kind: Down, Holder: o.Agent}, High)
	}
	return ev
}
