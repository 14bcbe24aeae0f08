// Package forget takes from a model what nothing can read again, so that states which differ only in that become one.
// docs/reductions.md has the arguments.
package forget

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/future"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/term"
)

// maxReaders is the most ways that can read a cell for which it is worked out when they are all over.
const maxReaders = 32

// readership is who reads a cell.
type readership struct {
	ways   []*ground.Way
	always bool // so does something that never ends, or too many ways to follow
}

func readersOf(m *ground.Model) map[*cell.Cell]*readership {
	readers := map[*cell.Cell]*readership{}
	for _, c := range m.Cells {
		readers[c] = &readership{}
	}
	shared := map[*term.Term]bool{} // all that is read through these is read always
	always := func(terms ...*term.Term) {
		for _, t := range terms {
			t.VisitCells(shared, func(c *cell.Cell) { readers[c].always = true })
		}
	}
	alwaysIn := func(effects []ground.Effect) { ground.Walk(effects, func(e ground.Effect) { always(e.Operands()...) }) }
	always(m.Observed()...)
	for _, a := range m.Arrivals() {
		always(a.Guard)
		alwaysIn(a.Effects)
	}
	for _, u := range m.Upkeep {
		alwaysIn(u.Effects)
	}
	visits := map[*term.Term]int{}
	for _, w := range m.Ways() {
		seen := map[*term.Term]bool{}
		var visit func(t *term.Term)
		visit = func(t *term.Term) {
			if r := readers[t.Cell]; r != nil && !r.always && !slices.Contains(r.ways, w) {
				r.ways, r.always = append(r.ways, w), len(r.ways) >= maxReaders
			}
			if len(t.Args) == 0 || seen[t] || shared[t] {
				return
			}
			seen[t] = true
			visits[t]++
			if visits[t] > maxReaders {
				always(t)
			}
			for _, arg := range t.Args {
				visit(arg)
			}
		}
		visit(w.Guard)
		ground.Walk(w.Effects, func(e ground.Effect) {
			for _, t := range e.Operands() {
				visit(t)
			}
		})
	}
	return readers
}

// Dead adds upkeep that resets a cell once each way that reads it is over: its guard tests another cell, which
// has no future value that passes.
func Dead(m *ground.Model, table future.Table) {
	readers := readersOf(m)
	// A cell is only forgotten on the word of cells that outrank it, so that no two are forgotten on each other's.
	outranks := func(a, b *cell.Cell) bool {
		x, y := readers[a], readers[b]
		return x.always || cmp.Or(cmp.Compare(len(x.ways), len(y.ways)), cmp.Compare(b.Kind, a.Kind), cmp.Compare(b.Number, a.Number)) > 0
	}
	for _, c := range m.Cells {
		forgettable := slices.Contains([]cell.Kind{cell.Variable, cell.Detached, cell.Condition, cell.Made, cell.Received, cell.Used}, c.Kind)
		if !c.Live || c.Grows || !forgettable || readers[c].always {
			continue
		}
		dead := term.All(lists.Map(readers[c].ways, func(w *ground.Way) *term.Term {
			var signs []*term.Term
			for _, test := range term.Conjuncts(w.Guard) {
				if test.Op == term.OpLookup && future.Tracked(test.Cell) && outranks(test.Cell, c) {
					later := table.From(test.Cell)
					signs = append(signs, term.Lookup(test.Cell, func(v int) int { return term.Truth(later[v]&test.Where() == 0) }))
				}
			}
			return term.Some(signs...)
		})...)
		if dead != term.Zero {
			m.Upkeep = append(m.Upkeep, ground.Upkeep{Watched: term.CellsOf(term.Read(c), dead), Effects: ground.When(dead, ground.Set(c, term.Constant(c.Start))), Monitor: false})
		}
	}
}
