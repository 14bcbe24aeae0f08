package machine

import (
	"slices"
)

// term is an expression over cells, with every agent and bound name filled in. The functions that make terms simplify
// as they go: all that is computed from one small cell becomes one table.
type term struct {
	op        operator
	low, high int // bounds on its value
	cell      *cell
	table     []int
	args      []*term
}

type operator uint8

const (
	opConstant operator = iota // low
	opLookup                   // table[cell]
	opRead                     // cell
	opAll                      // 1 if all args are 1. They are 0 or 1
	opNot                      // 1 - args[0], which is 0 or 1
	opSum                      // of args
	opScale                    // args[0] * args[1], which is a constant
	opEqual                    // args[0] == args[1]
	opLess                     // args[0] < args[1]
	opPick                     // args[2+args[0]], or args[1] if there is no such
)

// smallCell is the greatest size of a cell that is read through tables. A set of its values fits in a word.
const smallCell = 64

var zero, one = &term{}, &term{low: 1, high: 1}

func constant(v int) *term {
	switch v {
	case 0:
		return zero
	case 1:
		return one
	}
	return &term{low: v, high: v}
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (t *term) isConstant() bool { return t.op == opConstant }

func read(c *cell) *term {
	if c.size > smallCell {
		return &term{op: opRead, cell: c, high: c.size - 1}
	}
	return lookup(c, func(v int) int { return v })
}

func lookup(c *cell, f func(v int) int) *term {
	table := make([]int, c.size)
	for v := range table {
		table[v] = f(v)
	}
	return bounded(&term{op: opLookup, cell: c, table: table}, slices.Min(table), slices.Max(table))
}

func bounded(t *term, low, high int) *term {
	if low == high {
		return constant(low)
	}
	t.low, t.high = low, high
	return t
}

// at is the value of a constant, or of a lookup when its cell has a value.
func (t *term) at(v int) int {
	if t.isConstant() {
		return t.low
	}
	return t.table[v]
}

// tabulate gives f of the cell's value as one term, if the args are constants and lookups of one cell. Otherwise it
// gives nil.
func tabulate(f func(v int) int, args ...*term) *term {
	var c *cell
	for _, arg := range args {
		if arg.isConstant() {
			continue
		}
		if arg.op != opLookup || c != nil && c != arg.cell {
			return nil
		}
		c = arg.cell
	}
	if c == nil {
		return constant(f(0))
	}
	return lookup(c, f)
}

func equal(x, y *term) *term {
	if x.high < y.low || y.high < x.low {
		return zero
	}
	if t := tabulate(func(v int) int { return truth(x.at(v) == y.at(v)) }, x, y); t != nil {
		return t
	}
	if x.isConstant() {
		x, y = y, x
	}
	if y.isConstant() && x.low == 0 && x.high == 1 {
		return [2]*term{not(x), x}[y.low]
	}
	if y.isConstant() && x.op == opSum && len(x.args) == 2 && x.args[1].isConstant() {
		return equal(x.args[0], constant(y.low-x.args[1].low))
	}
	return &term{op: opEqual, args: []*term{x, y}, high: 1}
}

func is(x *term, v int) *term { return equal(x, constant(v)) }

func less(x, y *term) *term {
	if x.high < y.low || x.low >= y.high {
		return constant(truth(x.high < y.low))
	}
	if t := tabulate(func(v int) int { return truth(x.at(v) < y.at(v)) }, x, y); t != nil {
		return t
	}
	return &term{op: opLess, args: []*term{x, y}, high: 1}
}

// nonzero turns a number into 0 or 1.
func nonzero(x *term) *term {
	if x.low >= 0 && x.high <= 1 {
		return x
	}
	return not(not(x))
}

func not(x *term) *term {
	if x.low < 0 || x.high > 1 {
		return is(x, 0)
	}
	if x.op == opNot {
		return x.args[0]
	}
	if t := tabulate(func(v int) int { return 1 - x.at(v) }, x); t != nil {
		return t
	}
	return &term{op: opNot, args: []*term{x}, high: 1}
}

// maxInlined is the most args of a conjunction or a sum that are copied into an enclosing one. A longer one stays
// whole, so that the terms that share it stay small.
const maxInlined = 32

// gather lists the operands of an associative operator, with those that read one small cell merged, and the constants
// merged apart.
func gather(op operator, args []*term, unit int, merge func(a, b int) int) (parts []*term, fixed int) {
	fixed = unit
	place := map[*cell]int{}
	var add func(t *term)
	add = func(t *term) {
		i, seen := place[t.cell]
		switch {
		case t.isConstant():
			fixed = merge(fixed, t.low)
		case t.op == op && len(t.args) <= maxInlined:
			for _, arg := range t.args {
				add(arg)
			}
		case t.op == opLookup && seen:
			old := parts[i]
			parts[i] = lookup(t.cell, func(v int) int { return merge(old.at(v), t.at(v)) })
		case t.op == opLookup:
			place[t.cell], parts = len(parts), append(parts, t)
		default:
			parts = append(parts, t)
		}
	}
	for _, arg := range args {
		add(arg)
	}
	for _, part := range parts {
		if part.isConstant() {
			fixed = merge(fixed, part.low)
		}
	}
	return slices.DeleteFunc(parts, (*term).isConstant), fixed
}

func all(args ...*term) *term {
	parts, fixed := gather(opAll, each(args, nonzero), 1, func(a, b int) int { return a & b })
	switch {
	case fixed == 0 || len(parts) == 0:
		return constant(fixed)
	case len(parts) == 1:
		return parts[0]
	}
	return &term{op: opAll, args: parts, high: 1}
}

func some(args ...*term) *term { return not(all(each(args, not)...)) }

func sum(args ...*term) *term {
	parts, fixed := gather(opSum, args, 0, func(a, b int) int { return a + b })
	switch {
	case len(parts) == 0:
		return constant(fixed)
	case len(parts) == 1 && fixed == 0:
		return parts[0]
	case len(parts) == 1 && parts[0].op == opLookup:
		return lookup(parts[0].cell, func(v int) int { return parts[0].at(v) + fixed })
	case fixed != 0:
		parts = append(parts, constant(fixed))
	}
	t := &term{op: opSum, args: parts}
	for _, part := range parts {
		t.low, t.high = t.low+part.low, t.high+part.high
	}
	return t
}

func plus(x *term, n int) *term { return sum(x, constant(n)) }

// times multiplies by a constant.
func times(x *term, n int) *term {
	if n == 1 {
		return x
	}
	if t := tabulate(func(v int) int { return x.at(v) * n }, x); t != nil {
		return t
	}
	return bounded(&term{op: opScale, args: []*term{x, constant(n)}}, min(x.low*n, x.high*n), max(x.low*n, x.high*n))
}

// pick gives options[index], or otherwise if there is no such.
func pick(index *term, options []*term, otherwise *term) *term {
	option := func(i int) *term {
		if i < 0 || i >= len(options) {
			return otherwise
		}
		return options[i]
	}
	if index.isConstant() {
		return option(index.low)
	}
	args := append([]*term{index, otherwise}, options...)
	if t := tabulate(func(v int) int { return option(index.at(v)).at(v) }, args...); t != nil {
		return t
	}
	low, high := option(index.low).low, option(index.low).high
	for i := max(index.low, 0); i <= min(index.high, len(options)); i++ {
		low, high = min(low, option(i).low), max(high, option(i).high)
	}
	return bounded(&term{op: opPick, args: args}, low, high)
}

// choose gives x if the condition is true, and otherwise y.
func choose(condition, x, y *term) *term {
	if y == zero && x.low >= 0 && x.high <= 1 {
		return all(condition, x)
	}
	return pick(nonzero(condition), []*term{y, x}, y)
}

// conjuncts lists terms that are all 1 just if t, which is 0 or 1, is.
func conjuncts(t *term) []*term {
	switch {
	case t == one:
		return nil
	case t.op == opAll:
		return t.args
	}
	return []*term{t}
}

// visitCells calls visit for each cell that t reads, except through the terms that have been seen, to which it adds.
func (t *term) visitCells(seen map[*term]bool, visit func(*cell)) {
	if t.cell != nil {
		visit(t.cell)
	}
	if len(t.args) == 0 || seen[t] {
		return
	}
	seen[t] = true
	for _, arg := range t.args {
		arg.visitCells(seen, visit)
	}
}

// cellsOf lists the cells that the terms read.
func cellsOf(terms ...*term) (list []*cell) {
	seen, listed := map[*term]bool{}, map[*cell]bool{}
	for _, t := range terms {
		t.visitCells(seen, func(c *cell) {
			if !listed[c] {
				listed[c], list = true, append(list, c)
			}
		})
	}
	return list
}

func each[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, item := range list {
		out[i] = f(item)
	}
	return out
}
