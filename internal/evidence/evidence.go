// Package evidence finds the values in a state that an expression, a property or a step rests on.
package evidence

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostFacts bounds the work on an expression that ranges over very many agents.
const mostFacts = 100

// Lean is what an outcome owes to a value: that it is as high as it is, as low, or both.
type Lean int

// The leans.
const (
	Low Lean = iota - 1
	Exact
	High
)

// Fact is a reading whose value decides an expression.
type Fact struct {
	Reading
	Lean Lean
}

// Evidence is the parts of an expression that are enough to decide it in a state.
type Evidence struct {
	State       *world.State
	Facts       []Fact
	Quiet       bool                     // it rests on whether all is quiet
	Picked      map[*expr.Quantifier]int // the agent or value that decides a quantifier on its own
	Wanted      map[Reading]int          // the value that a cell was compared with, and does not have
	Comparisons []Comparison
}

// Comparison is one that was evaluated, with the values of its sides.
type Comparison struct {
	*expr.Binary
	Left, Right int
	Bound       int // how many names are bound where it stands
}

// New gives evidence that is still empty.
func New(s *world.State) *Evidence {
	return &Evidence{State: s, Picked: map[*expr.Quantifier]int{}, Wanted: map[Reading]int{}}
}

// Gather finds why an expression is true in a state, or why it is false.
func Gather(s *world.State, e expr.Expr, f world.Frame) *Evidence {
	ev := New(s)
	ev.truth(e, f)
	return ev
}

// Partial reports whether there were too many facts to gather them all.
func (ev *Evidence) Partial() bool { return len(ev.Facts) >= mostFacts }

// addStatement adds what decides the actions that a statement takes, and the values of some of their operands.
func (ev *Evidence) addStatement(s *expr.Statement, f world.Frame, operands func(expr.Action) []expr.Expr) {
	frames := []world.Frame{f}
	if s.For != nil {
		frames = ev.bindings(*s.For, f)
	}
	for _, f := range frames {
		action := s.Action
		if s.If != nil {
			ev.truth(s.If, f)
			if !ev.holds(s.If, f) {
				action = s.Else
			}
		}
		if action != nil {
			ev.values(operands(action), f)
		}
	}
}

func (ev *Evidence) holds(e expr.Expr, f world.Frame) bool { return ev.State.Eval(e, f) != 0 }

// truth gathers why an expression is zero, or why it is not.
func (ev *Evidence) truth(e expr.Expr, f world.Frame) {
	lean := Lean(cmp.Compare(ev.State.Eval(e, f), 0))
	if lean == Exact && !signed(e) {
		lean = Low
	}
	ev.value(e, f, lean)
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

// values gathers why some expressions have just the values that they have, and gives those.
func (ev *Evidence) values(all []expr.Expr, f world.Frame) (values []int) {
	for _, e := range all {
		ev.value(e, f, Exact)
		values = append(values, ev.State.Eval(e, f))
	}
	return values
}

// value gathers why an expression is no lower than it is, or no higher, or neither.
func (ev *Evidence) value(e expr.Expr, f world.Frame, lean Lean) {
	if ev.Partial() {
		return
	}
	switch e := e.(type) {
	case *expr.Number, *expr.Symbol, *expr.Bound, *expr.Parameter, *expr.Incoming, *expr.Same:
	case *expr.Query, *expr.Cell, *expr.Down:
		if r, ok := ev.reading(e, f); ok {
			ev.add(r, lean)
		}
	case *expr.Quiet:
		ev.Quiet = ev.Quiet || matters(ev.holds(e, f), lean)
	case *expr.Not:
		if matters(ev.holds(e, f), lean) {
			ev.truth(e.X, f)
		}
	case *expr.Binary:
		ev.binary(e, f, lean)
	case *expr.Quantifier:
		if e.Fold == expr.Count || e.Fold == expr.Sum {
			ev.total(e, f, lean)
		} else if holds := ev.holds(e, f); matters(holds, lean) {
			ev.quantifier(e, f, holds)
		}
	default:
		panic(fmt.Sprintf("evidence: unknown expression %T", e))
	}
}

// matters is false for a truth value that could not be further from the side that an outcome leans on.
func matters(holds bool, lean Lean) bool { return lean == Exact || holds == (lean == High) }

// reading fills in a query, a cell or `down`, and gathers what that takes. One that is out of range reads nothing.
func (ev *Evidence) reading(e expr.Expr, f world.Frame) (r Reading, ok bool) {
	switch e := e.(type) {
	case *expr.Down:
		return Reading{Kind: Down, Holder: ev.agent(e.Holder, f)}, true
	case *expr.Cell:
		r = Reading{Kind: Cell, Subject: e.Variable, Holder: ev.agent(e.Holder, f)}
		return r.At(ev.State.Job(), ev.values(e.Index, f))
	case *expr.Query:
		r = Reading{Func: e.Func, Subject: e.Subject, Holder: ev.agent(e.Holder, f), Other: ev.agent(e.Other, f)}
		if r.Other != r.Holder && (r.Other != "" || e.Other.Role == expr.NoRole) {
			return r.At(ev.State.Job(), ev.values(e.Keys, f))
		}
	}
	return Reading{}, false
}

func (ev *Evidence) add(r Reading, lean Lean) {
	switch {
	case r.Kind == Cell:
		if kind := r.Variable(ev.State.Job()).Domain.Kind; kind == expr.Symbols || kind == expr.Agents {
			lean = Exact
		}
	case lean == High && r.In(ev.State) == 0:
		return
	}
	if fact := (Fact{r, lean}); !slices.Contains(ev.Facts, fact) {
		ev.Facts = append(ev.Facts, fact)
	}
}

func (ev *Evidence) binary(e *expr.Binary, f world.Frame, lean Lean) {
	holds := ev.holds(e, f)
	switch {
	case e.Op == expr.Add:
		ev.value(e.X, f, lean)
		ev.value(e.Y, f, lean)
	case e.Op == expr.Sub:
		ev.value(e.X, f, lean)
		ev.value(e.Y, f, -lean)
	case !matters(holds, lean):
	case e.Op.Compares():
		ev.compare(e, f, holds)
	case holds == (e.Op == expr.And): // it takes both sides
		ev.truth(e.X, f)
		ev.truth(e.Y, f)
	case ev.holds(e.X, f) == (e.Op == expr.Or):
		ev.truth(e.X, f)
	default:
		ev.truth(e.Y, f)
	}
}

func (ev *Evidence) compare(e *expr.Binary, f world.Frame, holds bool) {
	c := Comparison{e, ev.State.Eval(e.X, f), ev.State.Eval(e.Y, f), len(f.Bound)}
	ev.Comparisons = append(ev.Comparisons, c)
	lean := Lean(cmp.Compare(c.Left, c.Right))
	if e.Op != expr.Eq && e.Op != expr.Ne {
		lean = Low
		if holds == (e.Op == expr.Gt || e.Op == expr.Ge) {
			lean = High
		}
	} else if cell, ok := e.X.(*expr.Cell); ok && c.Left != c.Right {
		r, _ := ev.reading(cell, f)
		if wanted, again := ev.Wanted[r]; again && wanted != c.Right {
			delete(ev.Wanted, r) // one of several would do
		} else if !slices.ContainsFunc(ev.Facts, func(fact Fact) bool { return fact.Reading == r }) {
			ev.Wanted[r] = c.Right
		}
	}
	ev.value(e.X, f, lean)
	ev.value(e.Y, f, -lean)
}

// quantifier gathers for `all` and `any`: from one binding if one decides it, and otherwise from each.
func (ev *Evidence) quantifier(q *expr.Quantifier, outer world.Frame, holds bool) {
	oneDecides := holds == (q.Fold == expr.Any)
	for _, f := range ev.bindings(q.Var, outer) {
		included := q.If == nil || ev.holds(q.If, f)
		switch {
		case oneDecides && included && ev.holds(q.Body, f) == holds:
			ev.Picked[q] = f.Bound[q.Var.Slot]
			ev.filter(q, f)
			ev.truth(q.Body, f)
			return
		case oneDecides:
		case included:
			ev.truth(q.Body, f)
		case ev.holds(q.Body, f) != holds: // only being left out keeps it from deciding
			ev.filter(q, f)
		}
	}
}

// total gathers for `count` and `sum`.
func (ev *Evidence) total(q *expr.Quantifier, outer world.Frame, lean Lean) {
	for _, f := range ev.bindings(q.Var, outer) {
		holds := ev.holds(q.Body, f)
		included := q.If == nil || ev.holds(q.If, f)
		if !included || holds {
			ev.filter(q, f)
		}
		switch {
		case !included:
		case q.Fold == expr.Sum:
			ev.value(q.Body, f, lean)
		case matters(holds, lean):
			ev.truth(q.Body, f)
		}
	}
}

func (ev *Evidence) filter(q *expr.Quantifier, f world.Frame) {
	if q.If != nil {
		ev.truth(q.If, f)
	}
}

// bindings repeats a frame for each agent or value of a name.
func (ev *Evidence) bindings(name expr.Name, outer world.Frame) (frames []world.Frame) {
	domain := name.Values
	if name.Role != expr.NoRole {
		domain = &expr.Domain{High: ev.State.Job().Roles[name.Role].Count - 1}
	}
	for i := range domain.Size() {
		f := outer
		f.Bound = append(slices.Clip(outer.Bound[:name.Slot]), domain.At(i))
		frames = append(frames, f)
	}
	return frames
}

// agent is the one that a name stands for, or "" if there is none.
func (ev *Evidence) agent(name expr.Name, f world.Frame) model.AgentID {
	number := 0
	switch {
	case name.Role == expr.NoRole:
		return ""
	case name.Slot == expr.Computed:
		number = ev.values([]expr.Expr{name.From}, f)[0]
	case name.Slot != expr.Sole:
		number = f.Bound[name.Slot]
	}
	if number == expr.NoAgent {
		return ""
	}
	return ev.State.Job().Roles[name.Role].Agent(number)
}
