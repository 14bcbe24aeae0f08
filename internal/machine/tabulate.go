package machine

import (
	"slices"
	"sync/atomic"
)

// A costly condition that reads few bits is remembered for each value of those.
const (
	maxTableWidth = 14
	minTableCost  = 10 // terms
	tableBits     = 12
	maxTables     = 64

	// An entry of a table is the key, with these two bits.
	entryKnown, entryTrue = 1, 2
)

// tabulated compiles the conjuncts of a condition. It puts together those that read the same few bits.
func (c *compiler) tabulated(terms []*term) (predicates []predicate) {
	type group struct {
		terms []*term
		reads footprint
		cost  int
	}
	if c.words > maxPartWords || len(terms) > maxUnits {
		return each(terms, c.predicate)
	}
	var groups []*group
	for _, t := range terms {
		own := &group{[]*term{t}, make(footprint, c.words), t.cost(1000)}
		own.reads.addCells(cellsOf(t)...)
		i := slices.IndexFunc(groups, func(g *group) bool {
			return g.reads.meets(own.reads) && g.reads.union(own.reads).size() <= maxTableWidth
		})
		if i < 0 {
			groups = append(groups, own)
		} else {
			g := groups[i]
			g.terms, g.reads, g.cost = append(g.terms, t), g.reads.union(own.reads), g.cost+own.cost
		}
	}
	for _, g := range groups {
		key, fits := newExtractor(g.reads, entryKnown|entryTrue)
		if !fits || g.cost < minTableCost || g.reads.size() > maxTableWidth || c.tables >= maxTables {
			predicates = append(predicates, each(g.terms, c.predicate)...)
			continue
		}
		c.tables++
		predicates = append(predicates, remembered(key, min(g.reads.size()+1, tableBits), each(g.terms, c.predicate)))
	}
	return predicates
}

// cost counts the terms within t, up to a limit.
func (t *term) cost(limit int) int {
	n := 1
	for _, arg := range t.args {
		if n < limit {
			n += arg.cost(limit - n)
		}
	}
	return n
}

// remembered is a conjunction with a table that all workers share.
func remembered(key extractor, bits int, conjuncts []predicate) predicate {
	table, shift := make([]atomic.Uint64, 1<<bits), 64-bits
	return func(s state) bool {
		k := key.of(s) | entryKnown
		slot := &table[k*0x9e3779b97f4a7c15>>(shift&63)]
		if entry := slot.Load(); entry&^entryTrue == k {
			return entry&entryTrue != 0
		}
		holds := !slices.ContainsFunc(conjuncts, func(p predicate) bool { return !p(s) })
		slot.Store(k | uint64(truth(holds))*entryTrue)
		return holds
	}
}
