package term

import (
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
)

type (
	Evaluator func(s cell.State) int
	predicate func(s cell.State) bool
)

// Check is a compiled condition. Its first test is made without a call.
type Check struct {
	BitTest
	rest predicate // nil if there is no more
}

func (c *Check) Holds(s cell.State) bool { return c.Passes(s) && (c.rest == nil || c.rest(s)) }

// Compiler turns terms into functions, once the cells have their fields.
type Compiler struct {
	predicates map[*Term]predicate
	evaluators map[*Term]Evaluator
	words      int // of a state
	tables     int
}

// NewCompiler makes one for states of so many words.
func NewCompiler(words int) *Compiler {
	return &Compiler{map[*Term]predicate{}, map[*Term]Evaluator{}, words, 0}
}

// Check compiles a term that is 0 or 1.
func (c *Compiler) Check(t *Term) Check {
	if t == Zero {
		return Check{BitTest: BitTest{Want: 1}}
	}
	tests, rest := SplitConjuncts(t)
	if len(tests) > maxInlined { // it may be shared
		return Check{rest: c.predicate(t)}
	}
	var compiled Check
	if len(tests) > 0 {
		compiled.BitTest, tests = tests[0], tests[1:]
	}
	if len(tests)+len(rest) > 0 {
		compiled.rest = c.conjunction(tests, rest, true)
	}
	return compiled
}

func (c *Compiler) predicate(t *Term) predicate {
	if c.predicates[t] == nil {
		c.predicates[t] = c.newPredicate(t, true)
	}
	return c.predicates[t]
}

// newPredicate makes a function that says whether the truth of t is as wanted.
func (c *Compiler) newPredicate(t *Term, wanted bool) predicate {
	switch t.Op {
	case opConstant:
		return func(cell.State) bool { return t.Low != 0 == wanted }
	case OpLookup:
		f, where := t.Cell.Field, t.Where()
		return func(s cell.State) bool { return where>>(f.Get(s)&63)&1 != 0 == wanted }
	case opAll:
		tests, rest := SplitConjuncts(t)
		return c.conjunction(tests, rest, wanted)
	case opNot:
		return c.newPredicate(t.Args[0], !wanted)
	case opEqual, opLess:
		return c.comparison(t, wanted)
	case opRead, opSum, opScale, opPick:
		x := c.Evaluator(t)
		return func(s cell.State) bool { return x(s) != 0 == wanted }
	}
	panic(Unknown(t.Op))
}

func (c *Compiler) conjunction(tests []BitTest, terms []*Term, wanted bool) predicate {
	var exclusions []BitTest // each must fail
	terms = slices.DeleteFunc(slices.Clone(terms), func(t *Term) bool {
		tests, rest := SplitConjuncts(Not(t))
		if len(tests) == 1 && len(rest) == 0 {
			exclusions = append(exclusions, tests[0])
		}
		return len(tests) == 1 && len(rest) == 0
	})
	rest := c.tabulated(terms)
	if len(tests)+len(exclusions) == 0 && len(rest) == 1 && wanted {
		return rest[0]
	}
	return func(s cell.State) bool {
		for _, t := range tests {
			if !t.Passes(s) {
				return !wanted
			}
		}
		for _, t := range exclusions {
			if t.Passes(s) {
				return !wanted
			}
		}
		for _, p := range rest {
			if !p(s) {
				return !wanted
			}
		}
		return wanted
	}
}

func (c *Compiler) comparison(t *Term, wanted bool) predicate {
	x, y := c.Evaluator(t.Args[0]), c.Evaluator(t.Args[1])
	left, right := t.Args[0].Low, t.Args[1].Low
	switch isEqual := t.Op == opEqual; {
	case isEqual && t.Args[1].IsConstant():
		return func(s cell.State) bool { return x(s) == right == wanted }
	case isEqual:
		return func(s cell.State) bool { return x(s) == y(s) == wanted }
	case t.Args[1].IsConstant():
		return func(s cell.State) bool { return x(s) < right == wanted }
	case t.Args[0].IsConstant():
		return func(s cell.State) bool { return left < y(s) == wanted }
	}
	return func(s cell.State) bool { return x(s) < y(s) == wanted }
}

// Evaluator compiles any term.
func (c *Compiler) Evaluator(t *Term) Evaluator {
	if c.evaluators[t] == nil {
		c.evaluators[t] = c.newEvaluator(t)
	}
	return c.evaluators[t]
}

func (c *Compiler) newEvaluator(t *Term) Evaluator {
	switch t.Op {
	case opConstant:
		return func(cell.State) int { return t.Low }
	case OpLookup:
		f, table := t.Cell.Field, t.Table
		return func(s cell.State) int { return table[f.Get(s)] }
	case opRead:
		f := t.Cell.Field
		return func(s cell.State) int { return f.Get(s) }
	case opAll, opNot, opEqual, opLess:
		p := c.predicate(t)
		return func(s cell.State) int { return Truth(p(s)) }
	case opSum:
		return c.sum(t.Args)
	case opScale:
		x, n := c.Evaluator(t.Args[0]), t.Args[1].Low
		return func(s cell.State) int { return x(s) * n }
	case opPick:
		index, otherwise, options := c.Evaluator(t.Args[0]), c.Evaluator(t.Args[1]), lists.Map(t.Args[2:], c.Evaluator)
		return func(s cell.State) int {
			if i := index(s); uint(i) < uint(len(options)) {
				return options[i](s)
			}
			return otherwise(s)
		}
	}
	panic(Unknown(t.Op))
}

// sum counts the single bits of a word together.
func (c *Compiler) sum(args []*Term) Evaluator {
	type tableRead struct {
		cell.Field
		table []int
	}
	var (
		fixed   int
		counted []BitTest
		reads   []tableRead
		rest    []Evaluator
	)
	for _, t := range args {
		test, isTest := asBitTest(t)
		switch last := len(counted) - 1; {
		case t.IsConstant():
			fixed += t.Low
		case isTest && t.Low == 0 && t.High == 1 && bits.OnesCount64(test.Mask) == 1:
			if last < 0 || counted[last].Word != test.Word || counted[last].Mask&test.Mask != 0 {
				counted, last = append(counted, BitTest{Word: test.Word}), last+1
			}
			counted[last].Mask, counted[last].Want = counted[last].Mask|test.Mask, counted[last].Want|test.Want
		case t.Op == OpLookup:
			reads = append(reads, tableRead{t.Cell.Field, t.Table})
		default:
			rest = append(rest, c.Evaluator(t))
		}
	}
	return func(s cell.State) int {
		total := fixed
		for _, t := range counted {
			total += bits.OnesCount64(^(s[t.Word] ^ t.Want) & t.Mask)
		}
		for i := range reads {
			total += reads[i].table[reads[i].Get(s)]
		}
		for _, x := range rest {
			total += x(s)
		}
		return total
	}
}
