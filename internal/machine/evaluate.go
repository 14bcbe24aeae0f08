package machine

import (
	"math/bits"
	"slices"
)

type (
	evaluator func(s state) int
	predicate func(s state) bool
)

// bitTest is true when some bits of a word have given values.
type bitTest struct {
	word       int
	mask, want uint64
}

func (t bitTest) passes(s state) bool { return s[t.word]&t.mask == t.want }

// asBitTest succeeds for a term that tests some bits of one cell.
func asBitTest(t *term) (bitTest, bool) {
	if t.op == opEqual && t.args[0].op == opRead && t.args[1].isConstant() {
		c := t.args[0].cell
		return bitTest{c.word, c.bits(), uint64(t.args[1].low) << c.shift}, true
	}
	if t.op != opLookup {
		return bitTest{}, false
	}
	first, mask := uint64(bits.TrailingZeros64(uint64(t.where()))), t.cell.mask
	for v := range t.where().values() {
		mask &^= first ^ uint64(v)
	}
	for v, result := range t.table {
		if result == 0 && uint64(v)&mask == first&mask {
			return bitTest{}, false
		}
	}
	return bitTest{t.cell.word, mask << t.cell.shift, first & mask << t.cell.shift}, true
}

// splitConjuncts merges those that test bits into one test for each word.
func splitConjuncts(t *term) (tests []bitTest, rest []*term) {
	for _, part := range conjuncts(t) {
		test, ok := asBitTest(part)
		i := len(tests) - 1
		for i >= 0 && i > len(tests)-maxInlined && tests[i].word != test.word {
			i--
		}
		switch {
		case !ok:
			rest = append(rest, part)
		case i >= 0 && tests[i].word == test.word && tests[i].mask&test.mask == 0:
			tests[i].mask, tests[i].want = tests[i].mask|test.mask, tests[i].want|test.want
		default:
			tests = append(tests, test)
		}
	}
	return tests, rest
}

// check is a compiled condition. Its first test is made without a call.
type check struct {
	bitTest
	rest predicate // nil if there is no more
}

func (c *check) holds(s state) bool { return c.passes(s) && (c.rest == nil || c.rest(s)) }

// compiler turns terms into functions, once the cells have their fields.
type compiler struct {
	predicates map[*term]predicate
	evaluators map[*term]evaluator
	words      int // of a state
	tables     int
}

func newCompiler(words int) *compiler {
	return &compiler{map[*term]predicate{}, map[*term]evaluator{}, words, 0}
}

func (c *compiler) check(t *term) check {
	if t == zero {
		return check{bitTest: bitTest{want: 1}}
	}
	tests, rest := splitConjuncts(t)
	if len(tests) > maxInlined { // it may be shared
		return check{rest: c.predicate(t)}
	}
	var compiled check
	if len(tests) > 0 {
		compiled.bitTest, tests = tests[0], tests[1:]
	}
	if len(tests)+len(rest) > 0 {
		compiled.rest = c.conjunction(tests, rest, true)
	}
	return compiled
}

func (c *compiler) predicate(t *term) predicate {
	if c.predicates[t] == nil {
		c.predicates[t] = c.newPredicate(t, true)
	}
	return c.predicates[t]
}

// newPredicate makes a function that says whether the truth of t is as wanted.
func (c *compiler) newPredicate(t *term, wanted bool) predicate {
	switch t.op {
	case opConstant:
		return func(state) bool { return t.low != 0 == wanted }
	case opLookup:
		f, where := t.cell.field, t.where()
		return func(s state) bool { return where>>(f.get(s)&63)&1 != 0 == wanted }
	case opAll:
		tests, rest := splitConjuncts(t)
		return c.conjunction(tests, rest, wanted)
	case opNot:
		return c.newPredicate(t.args[0], !wanted)
	case opEqual, opLess:
		return c.comparison(t, wanted)
	case opRead, opSum, opScale, opPick:
		x := c.evaluator(t)
		return func(s state) bool { return x(s) != 0 == wanted }
	}
	panic(unknown(t.op))
}

func (c *compiler) conjunction(tests []bitTest, terms []*term, wanted bool) predicate {
	var exclusions []bitTest // each must fail
	terms = slices.DeleteFunc(slices.Clone(terms), func(t *term) bool {
		tests, rest := splitConjuncts(not(t))
		if len(tests) == 1 && len(rest) == 0 {
			exclusions = append(exclusions, tests[0])
		}
		return len(tests) == 1 && len(rest) == 0
	})
	rest := c.tabulated(terms)
	if len(tests)+len(exclusions) == 0 && len(rest) == 1 && wanted {
		return rest[0]
	}
	return func(s state) bool {
		for _, t := range tests {
			if !t.passes(s) {
				return !wanted
			}
		}
		for _, t := range exclusions {
			if t.passes(s) {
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

func (c *compiler) comparison(t *term, wanted bool) predicate {
	x, y := c.evaluator(t.args[0]), c.evaluator(t.args[1])
	left, right := t.args[0].low, t.args[1].low
	switch isEqual := t.op == opEqual; {
	case isEqual && t.args[1].isConstant():
		return func(s state) bool { return x(s) == right == wanted }
	case isEqual:
		return func(s state) bool { return x(s) == y(s) == wanted }
	case t.args[1].isConstant():
		return func(s state) bool { return x(s) < right == wanted }
	case t.args[0].isConstant():
		return func(s state) bool { return left < y(s) == wanted }
	}
	return func(s state) bool { return x(s) < y(s) == wanted }
}

func (c *compiler) evaluator(t *term) evaluator {
	if c.evaluators[t] == nil {
		c.evaluators[t] = c.newEvaluator(t)
	}
	return c.evaluators[t]
}

func (c *compiler) newEvaluator(t *term) evaluator {
	switch t.op {
	case opConstant:
		return func(state) int { return t.low }
	case opLookup:
		f, table := t.cell.field, t.table
		return func(s state) int { return table[f.get(s)] }
	case opRead:
		f := t.cell.field
		return func(s state) int { return f.get(s) }
	case opAll, opNot, opEqual, opLess:
		p := c.predicate(t)
		return func(s state) int { return truth(p(s)) }
	case opSum:
		return c.sum(t.args)
	case opScale:
		x, n := c.evaluator(t.args[0]), t.args[1].low
		return func(s state) int { return x(s) * n }
	case opPick:
		index, otherwise, options := c.evaluator(t.args[0]), c.evaluator(t.args[1]), each(t.args[2:], c.evaluator)
		return func(s state) int {
			if i := index(s); uint(i) < uint(len(options)) {
				return options[i](s)
			}
			return otherwise(s)
		}
	}
	panic(unknown(t.op))
}

// sum counts the single bits of a word together.
func (c *compiler) sum(args []*term) evaluator {
	type tableRead struct {
		field
		table []int
	}
	var (
		fixed   int
		counted []bitTest
		reads   []tableRead
		rest    []evaluator
	)
	for _, t := range args {
		test, isTest := asBitTest(t)
		switch last := len(counted) - 1; {
		case t.isConstant():
			fixed += t.low
		case isTest && t.low == 0 && t.high == 1 && bits.OnesCount64(test.mask) == 1:
			if last < 0 || counted[last].word != test.word || counted[last].mask&test.mask != 0 {
				counted, last = append(counted, bitTest{word: test.word}), last+1
			}
			counted[last].mask, counted[last].want = counted[last].mask|test.mask, counted[last].want|test.want
		case t.op == opLookup:
			reads = append(reads, tableRead{t.cell.field, t.table})
		default:
			rest = append(rest, c.evaluator(t))
		}
	}
	return func(s state) int {
		total := fixed
		for _, t := range counted {
			total += bits.OnesCount64(^(s[t.word] ^ t.want) & t.mask)
		}
		for i := range reads {
			total += reads[i].table[reads[i].get(s)]
		}
		for _, x := range rest {
			total += x(s)
		}
		return total
	}
}
