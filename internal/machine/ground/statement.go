package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// plan is an action with its operands worked out.
type plan struct {
	overflows *term.Term
	effects   []Effect
}

// statement checks all the bindings for an overflow before any takes effect.
func (g *grounder) statement(w *Way, s *expr.Statement) []Effect {
	var saves, effects []Effect
	var overflows []*term.Term
	value := g.value
	if g.readsOwnEffects(s) {
		value = func(e expr.Expr) *term.Term { return g.save(&saves, g.value(e)) }
	}
	var domains []*job.Domain
	if s.For != nil {
		domains = append(domains, g.domainOf(*s.For))
	}
	for values := range g.combinations(domains, nil) {
		if s.For != nil {
			g.bind(s.For.Slot, values[0])
		}
		condition, then, otherwise := term.One, plan{overflows: term.Zero}, plan{overflows: term.Zero}
		if s.If != nil {
			condition = term.Nonzero(value(s.If))
		}
		if condition != term.Zero {
			then = g.action(w, s.Action, value)
		}
		if condition != term.One && s.Else != nil {
			otherwise = g.action(w, s.Else, value)
		}
		overflows = append(overflows, term.All(condition, then.overflows), term.All(term.Not(condition), otherwise.overflows))
		if then.overflows == term.One { // its effects may be nonsense
			then.effects = nil
		}
		if otherwise.overflows == term.One {
			otherwise.effects = nil
		}
		effects = append(effects, Either(condition, then.effects, otherwise.effects)...)
	}
	return slices.Concat(saves, failIf(term.Some(overflows...), Overflow), effects)
}

// readsOwnEffects reports whether one of a statement's effects might change what a later one evaluates.
func (g *grounder) readsOwnEffects(s *expr.Statement) bool {
	var reads rule.Places
	if s.If != nil {
		reads = g.Reads(s.If)
	}
	for _, a := range s.Actions() {
		for _, operand := range expr.Operands(a) {
			reads = append(reads, g.Reads(operand)...)
		}
	}
	return slices.ContainsFunc(s.Actions(), func(a expr.Action) bool {
		switch a := a.(type) {
		case *expr.Assign:
			return s.For != nil && reads.Has(rule.Variable, a.Variable)
		case *expr.Send:
			return slices.ContainsFunc(reads, func(p rule.Place) bool { return p.Kind != rule.Variable })
		case *expr.Assert, *expr.Decide:
			return false
		}
		panic(term.Unknown(a))
	})
}

// save adds an effect that puts a value in scratch space, and gives the term that reads it there.
func (g *grounder) save(effects *[]Effect, t *term.Term) *term.Term {
	if t.IsConstant() {
		return t
	}
	c := g.Scratch(cell.Saved, g.saves, t.High-t.Low+1)
	g.saves++
	*effects = append(*effects, Set(c, term.Plus(t, -t.Low)))
	return term.Plus(term.Read(c), t.Low)
}

func (g *grounder) action(w *Way, a expr.Action, value func(expr.Expr) *term.Term) plan {
	switch a := a.(type) {
	case *expr.Assign:
		return g.assignment(w, a, value)
	case *expr.Send:
		return g.send(w, a, value)
	case *expr.Assert:
		return plan{term.Zero, failIf(term.Not(value(a.X)), falseAssert)}
	case *expr.Decide:
		return g.deed(w, a, value)
	}
	panic(term.Unknown(a))
}

func (g *grounder) assignment(w *Way, a *expr.Assign, value func(expr.Expr) *term.Term) plan {
	v := g.Job.Variables[a.Variable]
	index, inside := indexOf(v.Index, lists.Map(a.Index, value))
	position, fits := fit(v.Domain, value(a.Value))
	cells := g.table(a.Variable, w.Agent)
	switch overflows := term.Not(term.All(inside, fits)); {
	case overflows == term.One:
		return plan{overflows: term.One}
	case index.IsConstant():
		return plan{overflows, []Effect{Set(cells[index.Low], position)}}
	default:
		return plan{overflows, []Effect{&Assign{cells, index, position}}}
	}
}

func (g *grounder) send(w *Way, a *expr.Send, value func(expr.Expr) *term.Term) plan {
	m := g.Messages[a.Message]
	fields, positions, fits := make([]*term.Term, len(a.Fields)), make([]*term.Term, len(a.Fields)), term.One
	for i, f := range m.With {
		position, inside := fit(f.Domain, value(a.Fields[i]))
		fields[i], positions[i], fits = valueAt(f.Domain, position), position, term.All(fits, inside)
	}
	var to *term.Term
	if a.To != nil {
		to = value(a.To)
		fits = term.All(fits, term.Not(term.Is(to, expr.NoAgent)), term.Not(term.All(term.Is(to, w.Agent.Number), term.Constant(term.Truth(m.Receiver == w.Agent.Role)))))
	}
	p := plan{overflows: term.Not(fits)}
	if fits == term.Zero {
		return p
	}
	for values, match := range g.combinations([]*job.Domain{g.domainOf(expr.Name{Role: m.Receiver})}, []*term.Term{to}) {
		addressee := Agent{m.Receiver, values[0]}
		if addressee == w.Agent {
			continue
		}
		ch := g.channelOf[[2]Agent{w.Agent, addressee}]
		code := ch.kindOf(m).code(positions)
		if m.Move != nil && code.IsConstant() && ch.Pair != nil && m.Fallible() {
			// A move's own utterance is its first effect, so the state before the step says whether it is possible.
			w.Guard = term.All(w.Guard, g.recordFact(record{w.Agent, addressee}, pair.Sayable, code.Low, 1))
		}
		effects := append([]Effect{&Post{ch, code}}, g.witness(record{w.Agent, addressee}, cell.Made, m, fields)...)
		if g.Job.Network.Order == job.Sync {
			effects = append(effects, g.witness(record{addressee, w.Agent}, cell.Received, m, fields)...)
		}
		p.effects = append(p.effects, When(match, effects...)...)
	}
	return p
}

// deed is a move's first effect, so its need for an active copy joins the guard.
func (g *grounder) deed(w *Way, a *expr.Decide, value func(expr.Expr) *term.Term) plan {
	p := plan{overflows: term.Zero}
	var possible []*term.Term
	for keys, match := range g.combinations(usage.Domains(g.Job.Commitments[a.Commitment].Terms.Keys), lists.Map(a.Keys, value)) {
		it := instance{record{w.Agent, w.Peer}, a.Commitment, keys}
		possible = append(possible, term.All(match, g.active(it, 1)))
		p.effects = append(p.effects, When(match, Set(g.conditionCell(it), term.Constant(int(a.Outcome))))...)
	}
	w.Guard = term.All(w.Guard, term.Some(possible...))
	return p
}
