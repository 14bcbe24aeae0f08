package future

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/machine/usage"
)

// MostUses bounds how often the ways of a turn can be enabled and taken in one run. It needs each of them to move some
// cell on to a value from which it never comes back.
func (f Table) MostUses(t *ground.Turn) (uses int) {
	byCell := map[*cell.Cell][]*ground.Way{}
	for _, w := range t.Ways {
		i := slices.IndexFunc(term.Conjuncts(w.Guard), func(test *term.Term) bool { return test.Op == term.OpLookup && f.advances(w, test.Cell) })
		if i < 0 {
			return usage.NoCeiling
		}
		c := term.Conjuncts(w.Guard)[i].Cell
		byCell[c] = append(byCell[c], w)
	}
	for c, ways := range byCell {
		uses += f.longestChain(c, ways, c.Start, map[int]int{})
	}
	return uses
}

func (f Table) advances(w *ground.Way, c *cell.Cell) bool {
	if !Tracked(c) {
		return false
	}
	for v := range term.Allows(w.Guard, c).Values() {
		for next := range after(w.Effects, c, 1<<v).Values() {
			if f.From(c)[next]>>v&1 != 0 {
				return false
			}
		}
	}
	return true
}

// longestChain is the most times that the ways can advance a cell, from a value on. The last may overflow.
func (f Table) longestChain(c *cell.Cell, ways []*ground.Way, from int, known map[int]int) (longest int) {
	if n, ok := known[from]; ok {
		return n
	}
	for _, w := range ways {
		for v := range (f.From(c)[from] & term.Allows(w.Guard, c)).Values() {
			longest = max(longest, 1)
			for next := range after(w.Effects, c, 1<<v).Values() {
				longest = max(longest, 1+f.longestChain(c, ways, next, known))
			}
		}
	}
	known[from] = longest
	return longest
}
