package repair

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
)

// conjunct is a condition that could be added to a guard.
type conjunct struct {
	*vocabulary
	text  string
	reads []int // terms
	holds func(values []int) bool

	// A situation is the values of the terms at a step that makes the move, in some run that was known at the start.
	forbids bitSet // the situations in which it is false
	spoils  bitSet // the sample runs that have one of those
}

// stops reports whether the conjunct is false at some step of a run that makes its move.
func (c *conjunct) stops(r *run) bool {
	return slices.ContainsFunc(c.valuesIn(r), func(values []int) bool { return !c.holds(values) })
}

// intricate reports whether the edit is a conjunct that relates a query to another term, or singles out one key. Such a one
// is often right by coincidence, and it is hard to see its point.
func (e *edit) intricate() bool {
	c := e.conjunct
	return c != nil && slices.ContainsFunc(c.reads, func(i int) bool {
		return c.terms[i].singlesOut || len(c.reads) > 1 && c.terms[i].sort != data
	})
}

// situations is the distinct values that a move's terms were seen to have.
type situations struct {
	*vocabulary
	values  [][]int
	samples []bitSet // that have each
}

func (s *search) situations(v *vocabulary) situations {
	all, numbers := situations{vocabulary: v}, map[string]int{}
	for i, r := range slices.Concat(s.samples, s.faults) {
		for _, values := range v.valuesIn(r) {
			key := fmt.Sprint(values)
			if _, seen := numbers[key]; !seen {
				numbers[key] = len(all.values)
				all.values, all.samples = append(all.values, values), append(all.samples, nil)
			}
			if i < len(s.samples) {
				all.samples[numbers[key]].add(i)
			}
		}
	}
	return all
}

// conjuncts lists the edits that add to a guard.
func (s *search) conjuncts() []*edit {
	var edits []*edit
	for _, m := range s.base.Moves {
		if m.Times == 0 || s.ctx.Err() != nil {
			continue
		}
		b := &builder{situations: s.situations(s.vocabulary(m)), spans: spans(s.base)}
		for i := range b.terms {
			b.tests(i)
		}
		b.comparisons()
		edits = append(edits, b.edits...)
	}
	return edits
}

// builder makes the conjuncts for one move.
type builder struct {
	situations
	spans []int
	edits []*edit
}

// add passes over a conjunct that was never seen to be true, unless waiting can make it so.
func (b *builder) add(text string, cost int, holds func([]int) bool, reads ...int) {
	c := &conjunct{vocabulary: b.vocabulary, text: text, reads: reads, holds: holds}
	for i, values := range b.values {
		if !holds(values) {
			c.forbids.add(i)
			c.spoils.addAll(b.samples[i])
		}
	}
	for _, i := range reads {
		cost += b.terms[i].cost
	}
	if c.forbids.count() < len(b.values) || b.terms[reads[0]].sort == age {
		b.edits = append(b.edits, &edit{kind: Protocol, move: b.move, cost: cost, conjunct: c})
	}
}

// tests adds the conjuncts that read just one term.
func (b *builder) tests(i int) {
	t := b.terms[i]
	against := func(op expr.Op, value int, written string) {
		b.add(fmt.Sprint(t.text, " ", op, " ", written), 1, func(v []int) bool { return compare(op, v[i], value) }, i)
	}
	numbers := func(values []int, ops ...expr.Op) {
		for _, value := range values {
			for _, op := range ops {
				against(op, value, fmt.Sprint(value))
			}
		}
	}
	switch {
	case t.sort == age:
		numbers([]int{0}, expr.Eq)
		numbers(b.thresholds(i, append([]int{0, 1, 2, 3, 4}, b.spans...)), expr.Le, expr.Gt)
	case t.sort == count:
		b.truths(i)
		numbers(b.thresholds(i, nil), expr.Eq, expr.Ne, expr.Le, expr.Gt)
	case t.sort == claim || t.domain.Kind == expr.Bools:
		b.truths(i)
	case t.domain.Kind == expr.Numbers:
		numbers(b.thresholds(i, nil), expr.Eq, expr.Ne, expr.Le, expr.Gt)
	case t.domain.Kind == expr.Symbols:
		for k, symbol := range t.domain.Symbols {
			against(expr.Eq, symbol, t.domain.Names[k])
			against(expr.Ne, symbol, t.domain.Names[k])
		}
	case t.domain.Low == expr.NoAgent:
		against(expr.Eq, expr.NoAgent, "none")
		against(expr.Ne, expr.NoAgent, "none")
	}
}

func (b *builder) truths(i int) {
	text, negation := b.terms[i].text, "not "+b.terms[i].text
	if _, loose := b.terms[i].tree.(*expr.Binary); loose && !expr.IsName(text) {
		negation = "not (" + text + ")"
	}
	b.add(text, 0, func(v []int) bool { return v[i] != 0 }, i)
	b.add(negation, 0, func(v []int) bool { return v[i] == 0 }, i)
}

// thresholds lists numbers to compare a term with: the given ones, those that it was seen to have, and those just below.
func (b *builder) thresholds(i int, numbers []int) []int {
	const most = 16
	for _, values := range b.values {
		numbers = append(numbers, values[i], max(values[i]-1, 0))
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	if len(numbers) > most {
		numbers = slices.Delete(numbers, most/2, len(numbers)-most/2)
	}
	return numbers
}

// comparisons adds the conjuncts that compare two terms.
func (b *builder) comparisons() {
	terms := b.comparable()
	for n, i := range terms {
		for _, k := range terms[n+1:] {
			for _, op := range operators(b.terms[i], b.terms[k]) {
				text := fmt.Sprint(b.terms[i].text, " ", op, " ", b.terms[k].text)
				b.add(text, 1, func(v []int) bool { return compare(op, v[i], v[k]) }, i, k)
			}
		}
	}
}

// comparable lists the data, and the queries that vary in a way of their own.
func (b *builder) comparable() []int {
	var terms []int
	seen := map[string]bool{}
	for i, t := range b.terms {
		var column []int
		for _, values := range b.values {
			column = append(column, values[i])
		}
		key := fmt.Sprint(column)
		if t.sort == data || t.sort == count && len(slices.Compact(column)) > 1 && !seen[key] {
			terms, seen[key] = append(terms, i), true
		}
	}
	return terms
}

func operators(x, y term) []expr.Op {
	numeric := func(t term) bool {
		return t.sort == count || t.domain.Kind == expr.Numbers || t.domain.Kind == expr.Bools
	}
	switch {
	case numeric(x) && numeric(y):
		return []expr.Op{expr.Eq, expr.Ne, expr.Lt, expr.Le, expr.Gt, expr.Ge}
	case x.sort == data && y.sort == data && alike(x.domain, y.domain):
		return []expr.Op{expr.Eq, expr.Ne}
	}
	return nil
}

func compare(op expr.Op, x, y int) bool {
	order := cmp.Compare(x, y)
	return [...]bool{expr.Eq: order == 0, expr.Ne: order != 0, expr.Lt: order < 0, expr.Le: order <= 0, expr.Gt: order > 0, expr.Ge: order >= 0}[op]
}

// alternatives joins with `or` those conjuncts of one move that block every fault, but each forbid too much.
func (s *search) alternatives(edits []*edit) []*edit {
	const most = 24 // for each move
	var joined []*edit
	edits = ranked(edits)
	for _, m := range s.base.Moves {
		var parts []*edit
		for _, e := range edits {
			weaker := func(part *edit) bool { return part.conjunct.forbids.within(e.conjunct.forbids) }
			if e.conjunct != nil && e.move == m && len(parts) < most && s.blocksAll(e) && !slices.ContainsFunc(parts, weaker) {
				parts = append(parts, e)
			}
		}
		if len(parts) < 2 {
			continue
		}
		b := &builder{situations: s.situations(parts[0].conjunct.vocabulary)}
		for i, first := range parts {
			for _, second := range parts[i+1:] {
				x, y := first.conjunct, second.conjunct
				b.add(x.text+" or "+y.text, 2, func(v []int) bool { return x.holds(v) || y.holds(v) }, slices.Concat(x.reads, y.reads)...)
			}
		}
		joined = append(joined, b.edits...)
	}
	return joined
}
