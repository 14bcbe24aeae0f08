package term

import (
	"slices"
	"sync/atomic"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
)

// A costly condition that reads few bits is remembered for each value of those.
const (
	maxTableWidth = 14
	minTableCost  = 10 // terms
	tableBits     = 12
	maxTables     = 64

	// Past these, looking for such conditions takes too long.
	maxStateWords, maxConjuncts = 16, 4096

	// An entry of a table is the key, with these two bits.
	entryKnown, entryTrue = 1, 2
)

// tabulated compiles the conjuncts of a condition. It puts together those that read the same few bits.
func (c *Compiler) tabulated(terms []*Term) (predicates []predicate) {
	type group struct {
		terms []*Term
		reads cell.Footprint
		cost  int
	}
	if c.words > maxStateWords || len(terms) > maxConjuncts {
		return lists.Map(terms, c.predicate)
	}
	var groups []*group
	for _, t := range terms {
		own := &group{[]*Term{t}, make(cell.Footprint, c.words), t.cost(1000)}
		own.reads.AddCells(CellsOf(t)...)
		i := slices.IndexFunc(groups, func(g *group) bool {
			return g.reads.Meets(own.reads) && g.reads.Union(own.reads).Size() <= maxTableWidth
		})
		if i < 0 {
			groups = append(groups, own)
		} else {
			g := groups[i]
			g.terms, g.reads, g.cost = append(g.terms, t), g.reads.Union(own.reads), g.cost+own.cost
		}
	}
	for _, g := range groups {
		key, fits := cell.NewExtractor(g.reads, entryKnown|entryTrue)
		if !fits || g.cost < minTableCost || g.reads.Size() > maxTableWidth || c.tables >= maxTables {
			predicates = append(predicates, lists.Map(g.terms, c.predicate)...)
			continue
		}
		c.tables++
		predicates = append(predicates, remembered(key, min(g.reads.Size()+1, tableBits), lists.Map(g.terms, c.predicate)))
	}
	return predicates
}

// cost counts the terms within t, up to a limit.
func (t *Term) cost(limit int) int {
	n := 1
	for _, arg := range t.Args {
		if n < limit {
			n += arg.cost(limit - n)
		}
	}
	return n
}

// remembered is a conjunction with a table that all workers share.
func remembered(key cell.Extractor, bits int, conjuncts []predicate) predicate {
	table, shift := make([]atomic.Uint64, 1<<bits), 64-bits
	return func(s cell.State) bool {
		k := key.Of(s) | entryKnown
		slot := &table[k*0x9e3779b97f4a7c15>>(shift&63)]
		if entry := slot.Load(); entry&^entryTrue == k {
			return entry&entryTrue != 0
		}
		holds := !slices.ContainsFunc(conjuncts, func(p predicate) bool { return !p(s) })
		slot.Store(k | uint64(Truth(holds))*entryTrue)
		return holds
	}
}
