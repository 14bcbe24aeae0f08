package term

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
)

func Equal(x, y *Term) *Term {
	if x.High < y.Low || y.High < x.Low {
		return Zero
	}
	if t := tabulate(func(v int) int { return Truth(x.at(v) == y.at(v)) }, x, y); t != nil {
		return t
	}
	if x.IsConstant() {
		x, y = y, x
	}
	if y.IsConstant() && x.Low == 0 && x.High == 1 {
		return [2]*Term{Not(x), x}[y.Low]
	}
	if y.IsConstant() && x.Op == opSum && len(x.Args) == 2 && x.Args[1].IsConstant() {
		return Equal(x.Args[0], Constant(y.Low-x.Args[1].Low))
	}
	return &Term{Op: opEqual, Args: []*Term{x, y}, High: 1}
}

// Is compares with a number.
func Is(x *Term, v int) *Term { return Equal(x, Constant(v)) }

func Less(x, y *Term) *Term {
	if x.High < y.Low || x.Low >= y.High {
		return Constant(Truth(x.High < y.Low))
	}
	if t := tabulate(func(v int) int { return Truth(x.at(v) < y.at(v)) }, x, y); t != nil {
		return t
	}
	return &Term{Op: opLess, Args: []*Term{x, y}, High: 1}
}

// Nonzero turns a number into 0 or 1.
func Nonzero(x *Term) *Term {
	if x.Low >= 0 && x.High <= 1 {
		return x
	}
	return Not(Not(x))
}

func Not(x *Term) *Term {
	if x.Low < 0 || x.High > 1 {
		return Is(x, 0)
	}
	if x.Op == opNot {
		return x.Args[0]
	}
	if t := tabulate(func(v int) int { return 1 - x.at(v) }, x); t != nil {
		return t
	}
	return &Term{Op: opNot, Args: []*Term{x}, High: 1}
}

// maxInlined is the most args of a conjunction or a sum that are copied into an enclosing one. A longer one stays
// whole, so that the terms that share it stay small.
const maxInlined = 32

// gather lists the operands of an associative operator, with those that read one small cell merged, and the constants
// merged apart.
func gather(op operator, args []*Term, unit int, merge func(a, b int) int) (parts []*Term, fixed int) {
	fixed = unit
	place := map[*cell.Cell]int{}
	var add func(t *Term)
	add = func(t *Term) {
		i, seen := place[t.Cell]
		switch {
		case t.IsConstant():
			fixed = merge(fixed, t.Low)
		case t.Op == op && len(t.Args) <= maxInlined:
			for _, arg := range t.Args {
				add(arg)
			}
		case t.Op == OpLookup && seen:
			old := parts[i]
			parts[i] = Lookup(t.Cell, func(v int) int { return merge(old.at(v), t.at(v)) })
		case t.Op == OpLookup:
			place[t.Cell], parts = len(parts), append(parts, t)
		default:
			parts = append(parts, t)
		}
	}
	for _, arg := range args {
		add(arg)
	}
	for _, part := range parts {
		if part.IsConstant() {
			fixed = merge(fixed, part.Low)
		}
	}
	return slices.DeleteFunc(parts, (*Term).IsConstant), fixed
}

// All is 1 if no arg is 0.
func All(args ...*Term) *Term {
	parts, fixed := gather(opAll, lists.Map(args, Nonzero), 1, func(a, b int) int { return a & b })
	switch {
	case fixed == 0 || len(parts) == 0:
		return Constant(fixed)
	case len(parts) == 1:
		return parts[0]
	}
	return &Term{Op: opAll, Args: parts, High: 1}
}

// Some is 1 unless every arg is 0.
func Some(args ...*Term) *Term { return Not(All(lists.Map(args, Not)...)) }

func Sum(args ...*Term) *Term {
	parts, fixed := gather(opSum, args, 0, func(a, b int) int { return a + b })
	switch {
	case len(parts) == 0:
		return Constant(fixed)
	case len(parts) == 1 && fixed == 0:
		return parts[0]
	case len(parts) == 1 && parts[0].Op == OpLookup:
		return Lookup(parts[0].Cell, func(v int) int { return parts[0].at(v) + fixed })
	case fixed != 0:
		parts = append(parts, Constant(fixed))
	}
	t := &Term{Op: opSum, Args: parts}
	for _, part := range parts {
		t.Low, t.High = t.Low+part.Low, t.High+part.High
	}
	return t
}

func Plus(x *Term, n int) *Term { return Sum(x, Constant(n)) }

// Times multiplies by a constant.
func Times(x *Term, n int) *Term {
	if n == 1 {
		return x
	}
	if t := tabulate(func(v int) int { return x.at(v) * n }, x); t != nil {
		return t
	}
	return bounded(&Term{Op: opScale, Args: []*Term{x, Constant(n)}}, min(x.Low*n, x.High*n), max(x.Low*n, x.High*n))
}

// Pick gives options[index], or otherwise if there is no such.
func Pick(index *Term, options []*Term, otherwise *Term) *Term {
	option := func(i int) *Term {
		if i < 0 || i >= len(options) {
			return otherwise
		}
		return options[i]
	}
	if index.IsConstant() {
		return option(index.Low)
	}
	args := append([]*Term{index, otherwise}, options...)
	if t := tabulate(func(v int) int { return option(index.at(v)).at(v) }, args...); t != nil {
		return t
	}
	low, high := option(index.Low).Low, option(index.Low).High
	for i := max(index.Low, 0); i <= min(index.High, len(options)); i++ {
		low, high = min(low, option(i).Low), max(high, option(i).High)
	}
	return bounded(&Term{Op: opPick, Args: args}, low, high)
}

// Choose gives x if the condition is true, and otherwise y.
func Choose(condition, x, y *Term) *Term {
	if y == Zero && x.Low >= 0 && x.High <= 1 {
		return All(condition, x)
	}
	return Pick(Nonzero(condition), []*Term{y, x}, y)
}
