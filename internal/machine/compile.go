package machine

import (
	"fmt"
	"math/bits"

	"github.com/sccheck/sccheck/internal/expr"
)

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// build turns an expression into a function of a pair or of a whole state. leaf compiles the parts that it knows,
// and gives nil for the rest.
func build[C *pair | *frame](e expr.Expr, leaf func(expr.Expr) func(C) int) func(C) int {
	if f := leaf(e); f != nil {
		return f
	}
	switch e := e.(type) {
	case *expr.Number:
		return func(C) int { return e.Value }
	case *expr.Not:
		x := build(e.X, leaf)
		return func(c C) int { return truth(x(c) == 0) }
	case *expr.Binary:
		return combine(e.Op, build(e.X, leaf), build(e.Y, leaf))
	}
	panic(fmt.Sprintf("machine: unknown expression %T", e))
}

func combine[C *pair | *frame](op expr.Op, x, y func(C) int) func(C) int {
	switch op {
	case expr.Implies:
		return func(c C) int { return truth(x(c) == 0 || y(c) != 0) }
	case expr.Or:
		return func(c C) int { return truth(x(c) != 0 || y(c) != 0) }
	case expr.And:
		return func(c C) int { return truth(x(c) != 0 && y(c) != 0) }
	case expr.Eq:
		return func(c C) int { return truth(x(c) == y(c)) }
	case expr.Ne:
		return func(c C) int { return truth(x(c) != y(c)) }
	case expr.Lt:
		return func(c C) int { return truth(x(c) < y(c)) }
	case expr.Le:
		return func(c C) int { return truth(x(c) <= y(c)) }
	case expr.Gt:
		return combine(expr.Lt, y, x)
	case expr.Ge:
		return combine(expr.Le, y, x)
	case expr.Add:
		return func(c C) int { return x(c) + y(c) }
	}
	return func(c C) int { return x(c) - y(c) }
}

// seat is where an agent is found: its role, and its place in frame.bound. Place 0 holds 0, for a sole agent.
type seat struct{ role, place int }

func (m *Machine) seat(a expr.Name) seat {
	if m.count(a.Role) == 1 {
		return seat{a.Role, 0}
	}
	return seat{a.Role, int(a.Slot) + 1}
}

func seats(a, b seat) [2]seat {
	if a.role > b.role {
		return [2]seat{b, a}
	}
	return [2]seat{a, b}
}

// reach is what an expression reads.
type reach struct {
	pairs int     // 0, 1, or more
	ends  [2]seat // of the one pair
}

// reachOf remembers its answers, or a long sum would take quadratic time.
func (m *Machine) reachOf(e expr.Expr) reach {
	r, known := m.reach[e]
	if known {
		return r
	}
	switch e := e.(type) {
	case *expr.Number:
	case *expr.Query:
		r = reach{1, seats(m.seat(e.Holder), m.seat(e.Other))}
	case *expr.Not:
		r = m.reachOf(e.X)
	case *expr.Binary:
		r = m.reachOf(e.X)
		if y := m.reachOf(e.Y); r.pairs == 0 {
			r = y
		} else if y.pairs > 0 && y != r {
			r = reach{pairs: 2}
		}
	default:
		r.pairs = 2
	}
	m.reach[e] = r
	return r
}

// compileGuard splits a guard in two. What reads only the move's own pair is decided once for each node.
func (m *Machine) compileGuard(l *link, mv *move) {
	own := seats(
		m.seat(expr.Name{Role: l.roles[mv.side], Slot: expr.Self}),
		m.seat(expr.Name{Role: l.roles[1-mv.side], Slot: expr.Peer}),
	)
	for _, part := range expr.Conjuncts(mv.When) {
		if n, ok := part.(*expr.Number); ok && n.Value != 0 {
			continue
		}
		if m.reachOf(part) == (reach{1, own}) {
			mv.local = and(mv.local, m.compileLocal(l, part))
		} else {
			mv.guard = and(mv.guard, m.compile(part, false))
		}
	}
}

func and[C *pair | *frame](x, y func(C) int) func(C) int {
	if x == nil {
		return y
	}
	return combine(expr.And, x, y)
}

// compile makes a function of a whole state. Watched says that it is for a monitor.
func (m *Machine) compile(e expr.Expr, watched bool) func(*frame) int {
	return build(e, func(e expr.Expr) func(*frame) int {
		if a, ok := m.atom(e, watched); ok {
			return func(f *frame) int { return f.nodes[a.pair(f)].values[a.index] }
		}
		switch e := e.(type) {
		case *expr.Quiet:
			m.watchesQuiet = m.watchesQuiet || watched
			return func(f *frame) int { return truth(f.flags()&noisy == 0) }
		case *expr.Same:
			a, b := m.seat(e.A), m.seat(e.B)
			return func(f *frame) int {
				return truth((a.role == b.role && f.bound[a.place] == f.bound[b.place]) != e.Negated)
			}
		case *expr.Quantifier:
			return m.compileFold(e, watched)
		}
		return nil
	})
}

// atom is an expression that reads one pair, so that its value can be kept in the node.
type atom struct {
	link        *link
	index       int // among the link's atoms
	first, cols int
	row, col    int // places in frame.bound
}

func (a *atom) pair(f *frame) int { return a.first + f.bound[a.row]*a.cols + f.bound[a.col] }

func (m *Machine) atom(e expr.Expr, watched bool) (*atom, bool) {
	r := m.reachOf(e)
	if r.pairs != 1 {
		return nil, false
	}
	ends := r.ends
	l := m.link(ends[0].role, ends[1].role)
	a := &atom{link: l, index: len(l.atoms), first: l.first, cols: l.cols, row: ends[0].place, col: ends[1].place}
	l.atoms = append(l.atoms, m.compileLocal(l, e))
	if watched {
		l.watched = append(l.watched, a.index)
	}
	return a, true
}

func (m *Machine) compileFold(q *expr.Quantifier, watched bool) func(*frame) int {
	place, count := int(q.Var.Slot)+1, m.count(q.Var.Role)
	m.slots = max(m.slots, place+1)
	result := func(all, some, sum int) int {
		switch q.Fold {
		case expr.All:
			return truth(some == all)
		case expr.Any:
			return truth(some > 0)
		case expr.Count:
			return some
		}
		return sum
	}
	if q.If == nil {
		if a, ok := m.atom(q.Body, watched); ok { // the usual case: a walk along a row or a column
			stride := truth(a.row == place)*a.cols + truth(a.col == place)
			if size := m.count(a.link.roles[0]) * a.cols; stride > 0 && q.Fold != expr.Sum && m.lanes+size <= 64 {
				a.link.lanes, m.lanes = append(a.link.lanes, lane{a.index, m.lanes}), m.lanes+size
				return foldLane(q.Fold, a, m.lanes-size, place, stride, count)
			}
			return func(f *frame) int {
				f.bound[place] = 0
				some, sum := 0, 0
				for i, at := 0, a.pair(f); i < count; i, at = i+1, at+stride {
					v := f.nodes[at].values[a.index]
					some, sum = some+truth(v != 0), sum+v
				}
				return result(count, some, sum)
			}
		}
	}
	body, filter := m.compile(q.Body, watched), (func(*frame) int)(nil)
	if q.If != nil {
		filter = m.compile(q.If, watched)
	}
	return func(f *frame) int {
		all, some, sum := 0, 0, 0
		for agent := range count {
			if f.bound[place] = agent; filter == nil || filter(f) != 0 {
				v := body(f)
				all, some, sum = all+1, some+truth(v != 0), sum+v
			}
		}
		return result(all, some, sum)
	}
}

// foldLane reads a whole row or column at once, from a lane that starts at the given bit.
func foldLane(fold expr.Fold, a *atom, first, place, stride, count int) func(*frame) int {
	var line uint64
	for i := range count {
		line |= 1 << (first + i*stride)
	}
	other, otherStride := a.row, a.cols
	if other == place {
		other, otherStride = a.col, 1
	}
	read := func(f *frame) uint64 { return f.truths >> (f.bound[other] * otherStride & 63) & line }
	switch fold {
	case expr.All:
		return func(f *frame) int { return truth(read(f) == line) }
	case expr.Any:
		return func(f *frame) int { return truth(read(f) != 0) }
	}
	return func(f *frame) int { return bits.OnesCount64(read(f)) }
}
