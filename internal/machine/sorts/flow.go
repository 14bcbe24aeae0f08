package sorts

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// flowTracer goes through a job, and notes all that it does with each value. Whatever is not storing, sending,
// indexing, or comparing for equality or with a constant, pins the value.
type flowTracer struct {
	*rule.Program
	usage.Usage
	sorts       *Sorts
	all         []*flow
	pinnedRoles map[int]bool

	rule  *rule.Rule
	bound map[expr.Slot]*flow
}

// source is where the value of an expression comes from: a flow, a constant, or if neither a computation or an agent.
type source struct {
	flow     *flow
	constant *int
}

// at gives the flow of a site. Agents have none.
func (t *flowTracer) at(s Site, d *job.Domain) source {
	if d == nil || d.Kind == expr.Agents {
		return source{}
	}
	if t.sorts.flows[s] == nil {
		t.sorts.flows[s] = &flow{domains: []*job.Domain{d}}
		t.all = append(t.all, t.sorts.flows[s])
	}
	return source{flow: t.sorts.flows[s]}
}

func (s source) pin() {
	if s.flow != nil {
		s.flow.root().pinned = true
	}
}

func (s source) cut(f func(value int) bool) {
	if s.flow != nil {
		s.flow.root().cuts = append(s.flow.root().cuts, f)
	}
}

// meet notes that one value is stored as the other, or compared with it for equality.
func (s source) meet(other source) {
	switch {
	case s.flow == nil && other.flow != nil:
		other.meet(s)
	case s.flow == nil:
	case other.constant != nil:
		s.cut(func(v int) bool { return v == *other.constant })
	case other.flow == nil:
		s.pin()
	case s.flow.root() != other.flow.root():
		a, b := s.flow.root(), other.flow.root()
		a.domains, a.cuts, a.pinned = append(a.domains, b.domains...), append(a.cuts, b.cuts...), a.pinned || b.pinned
		b.mergedInto = a
	}
}

func (t *flowTracer) traceJob() {
	for index, v := range t.Job.Variables {
		t.at(Site{VariableValue, index, 0}, v.Domain).meet(source{constant: &v.Start})
	}
	t.traceMessages()
	for _, r := range t.Rules {
		t.rule, t.bound = r, make(map[expr.Slot]*flow)
		t.test(r.When)
		for _, s := range r.Effects {
			t.statement(s)
		}
	}
	for index, p := range t.Job.Properties {
		t.rule, t.bound = nil, make(map[expr.Slot]*flow)
		for i, name := range p.For {
			t.bound[expr.Slot(i)] = t.at(Site{PropertyBinding, index, i}, name.Values).flow
		}
		t.test(p.Body)
		t.test(p.Eventually)
	}
}

// traceMessages pins the fields that a permutation cannot reach: those inside a node, or on a route with too many packets.
func (t *flowTracer) traceMessages() {
	packets := map[[2]int]int{}
	for _, m := range usage.Messages(t.Program) {
		packets[[2]int{m.Sender, m.Receiver}] += usage.Combinations(usage.Domains(m.With))
	}
	for _, m := range usage.Messages(t.Program) {
		closed := usage.HasCommitments(t.Program, m.Sender, m.Receiver) || packets[[2]int{m.Sender, m.Receiver}] > maxHeldValues
		for i, f := range m.With {
			sighted := slices.ContainsFunc(m.Sightings, func(s rule.Sighting) bool { return slices.Contains(s.Fields, i) })
			if !t.FieldsRead[[2]int{m.Index, i}] || !closed && !sighted {
				continue
			}
			t.at(Site{MessageField, m.Index, i}, f.Domain).pin()
			if f.Domain.Kind == expr.Agents {
				t.pinnedRoles[f.Domain.Role] = true
			}
		}
	}
}

func (t *flowTracer) bind(name expr.Name) source {
	s := t.at(Site{boundName, len(t.all), 0}, name.Values)
	t.bound[name.Slot] = s.flow
	return s
}

func (t *flowTracer) statement(s *expr.Statement) {
	if s.For != nil {
		if bound := t.bind(*s.For); slices.ContainsFunc(s.Actions(), func(a expr.Action) bool { return t.orderMatters(a, *s.For) }) {
			bound.pin()
		}
	}
	t.test(s.If)
	for _, a := range s.Actions() {
		t.action(a)
	}
}

// orderMatters reports whether the outcome can depend on the order in which a `for` takes an action.
func (t *flowTracer) orderMatters(a expr.Action, name expr.Name) bool {
	switch a := a.(type) {
	case *expr.Assign:
		return !slices.ContainsFunc(a.Index, func(e expr.Expr) bool {
			b, ok := e.(*expr.Bound)
			return ok && b.Name.Slot == name.Slot
		})
	case *expr.Send:
		m := t.Messages[a.Message]
		return t.Job.Network.Order == job.FIFO || usage.HasCommitments(t.Program, m.Sender, m.Receiver)
	case *expr.Assert, *expr.Decide:
		return false
	}
	panic(fmt.Sprintf("sorts: unknown %T", a))
}

func (t *flowTracer) action(a expr.Action) {
	switch a := a.(type) {
	case *expr.Assign:
		t.store(t.cell(a.Variable, a.Index), t.Job.Variables[a.Variable].Domain, a.Value)
	case *expr.Send:
		for i, f := range t.Messages[a.Message].With {
			t.store(t.at(Site{MessageField, a.Message, i}, f.Domain), f.Domain, a.Fields[i])
		}
		t.pin(a.To)
	case *expr.Assert:
		t.test(a.X)
	case *expr.Decide:
		t.pin(a.Keys...)
	default:
		panic(fmt.Sprintf("sorts: unknown %T", a))
	}
}

func (t *flowTracer) store(into source, d *job.Domain, e expr.Expr) {
	if d.Kind == expr.Bools {
		t.test(e)
	} else {
		into.meet(t.trace(e))
	}
}

func (t *flowTracer) cell(variable int, index []expr.Expr) source {
	v := t.Job.Variables[variable]
	for i, e := range index {
		t.at(Site{TableIndex, variable, i}, v.Index[i]).meet(t.trace(e))
	}
	return t.at(Site{VariableValue, variable, 0}, v.Domain)
}

// test notes that an expression is taken as true or false.
func (t *flowTracer) test(e expr.Expr) { t.trace(e).cut(func(v int) bool { return v == 0 }) }

func (t *flowTracer) pin(list ...expr.Expr) {
	for _, e := range list {
		t.trace(e).pin()
	}
}

func (t *flowTracer) trace(e expr.Expr) source {
	switch e := e.(type) {
	case nil, *expr.Down, *expr.Quiet, *expr.Same:
	case *expr.Number:
		return source{constant: &e.Value}
	case *expr.Symbol:
		return source{constant: &e.Value}
	case *expr.Bound:
		if e.Name.Role == expr.NoRole {
			return source{flow: t.bound[e.Name.Slot]}
		}
	case *expr.Parameter:
		return t.at(Site{MoveParameter, t.rule.Index, e.Index}, t.rule.With[e.Index].Domain)
	case *expr.Incoming:
		return t.at(Site{MessageField, t.rule.Handles.Index, e.Index}, t.rule.Handles.With[e.Index].Domain)
	case *expr.Cell:
		return t.cell(e.Variable, e.Index)
	case *expr.Not:
		t.test(e.X)
	case *expr.Binary:
		t.binary(e)
	case *expr.Quantifier:
		t.bind(e.Var)
		t.test(e.If)
		if e.Fold == expr.Sum {
			t.pin(e.Body)
		} else {
			t.test(e.Body)
		}
	case *expr.Query:
		t.pin(expr.Parts(e)...)
	default:
		panic(fmt.Sprintf("sorts: unknown %T", e))
	}
	return source{}
}

func (t *flowTracer) binary(e *expr.Binary) {
	switch e.Op {
	case expr.Implies, expr.Or, expr.And:
		t.test(e.X)
		t.test(e.Y)
	case expr.Eq, expr.Ne:
		t.trace(e.X).meet(t.trace(e.Y))
	case expr.Lt, expr.Ge:
		order(t.trace(e.X), t.trace(e.Y))
	case expr.Gt, expr.Le:
		order(t.trace(e.Y), t.trace(e.X))
	case expr.Add, expr.Sub:
		t.pin(e.X, e.Y)
	default:
		panic(fmt.Sprintf("sorts: unknown operator %v", e.Op))
	}
}

// order notes that the job finds out whether x < y.
func order(x, y source) {
	switch {
	case y.constant != nil:
		x.cut(func(v int) bool { return v < *y.constant })
	case x.constant != nil:
		y.cut(func(v int) bool { return *x.constant < v })
	default:
		x.pin()
		y.pin()
	}
}
