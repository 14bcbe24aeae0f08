package machine

import (
	"cmp"
	"slices"
)

// Forgetting makes one state of those that differ only in what nothing can read again. docs/reductions.md has the
// arguments.

// maxReaders is the most ways that can read a cell for which it is worked out when they are all over.
const maxReaders = 32

// dropIdleTimes removes each `times` that the move's own guard and effects keep it from going past.
func (m *model) dropIdleTimes() {
	idle, turns := map[*family]bool{}, map[*turn]bool{}
	for _, w := range m.ways() {
		if t := w.turn; t != nil && t.used != nil && !turns[t] {
			turns[t] = true
			soFar, met := idle[t.used.family]
			idle[t.used.family] = (soFar || !met) && m.future.mostUses(t) < t.used.size
		}
	}
	for t := range turns {
		if idle[t.used.family] {
			t.used = nil
		}
	}
}

// mostUses bounds how often the ways of a turn can be enabled and taken in one run. It needs each of them to move some
// cell on to a value from which it never comes back.
func (f futures) mostUses(t *turn) (uses int) {
	byCell := map[*cell][]*way{}
	for _, w := range t.ways {
		i := slices.IndexFunc(conjuncts(w.guard), func(test *term) bool { return test.op == opLookup && f.advances(w, test.cell) })
		if i < 0 {
			return noCeiling
		}
		c := conjuncts(w.guard)[i].cell
		byCell[c] = append(byCell[c], w)
	}
	for c, ways := range byCell {
		uses += f.longestChain(c, ways, c.start, map[int]int{})
	}
	return uses
}

func (f futures) advances(w *way, c *cell) bool {
	if !c.tracked() {
		return false
	}
	for v := range allows(w.guard, c).values() {
		for next := range after(w.effects, c, 1<<v).values() {
			if f.of(c)[next]>>v&1 != 0 {
				return false
			}
		}
	}
	return true
}

// longestChain is the most times that the ways can advance a cell, from a value on. The last may overflow.
func (f futures) longestChain(c *cell, ways []*way, from int, known map[int]int) (longest int) {
	if n, ok := known[from]; ok {
		return n
	}
	for _, w := range ways {
		for v := range (f.of(c)[from] & allows(w.guard, c)).values() {
			longest = max(longest, 1)
			for next := range after(w.effects, c, 1<<v).values() {
				longest = max(longest, 1+f.longestChain(c, ways, next, known))
			}
		}
	}
	known[from] = longest
	return longest
}

// readership is who reads a cell.
type readership struct {
	ways   []*way
	always bool // so does something that never ends, or too many ways to follow
}

func (m *model) readers() map[*cell]*readership {
	readers := map[*cell]*readership{}
	for _, c := range m.all {
		readers[c] = &readership{}
	}
	shared := map[*term]bool{} // all that is read through these is read always
	always := func(terms ...*term) {
		for _, t := range terms {
			t.visitCells(shared, func(c *cell) { readers[c].always = true })
		}
	}
	alwaysIn := func(effects []effect) { walk(effects, func(e effect) { always(e.operands()...) }) }
	always(m.observed()...)
	for _, a := range m.arrivals() {
		always(a.guard)
		alwaysIn(a.effects)
	}
	for _, u := range m.upkeep {
		alwaysIn(u.effects)
	}
	visits := map[*term]int{}
	for _, w := range m.ways() {
		seen := map[*term]bool{}
		var visit func(t *term)
		visit = func(t *term) {
			if r := readers[t.cell]; r != nil && !r.always && !slices.Contains(r.ways, w) {
				r.ways, r.always = append(r.ways, w), len(r.ways) >= maxReaders
			}
			if len(t.args) == 0 || seen[t] || shared[t] {
				return
			}
			seen[t] = true
			visits[t]++
			if visits[t] > maxReaders {
				always(t)
			}
			for _, arg := range t.args {
				visit(arg)
			}
		}
		visit(w.guard)
		walk(w.effects, func(e effect) {
			for _, t := range e.operands() {
				visit(t)
			}
		})
	}
	return readers
}

// forgetDead adds upkeep that resets a cell once each way that reads it is over: its guard tests another cell, which
// has no future value that passes.
func (m *model) forgetDead() {
	readers := m.readers()
	// A cell is only forgotten on the word of cells that outrank it, so that no two are forgotten on each other's.
	outranks := func(a, b *cell) bool {
		x, y := readers[a], readers[b]
		return x.always || cmp.Or(cmp.Compare(len(x.ways), len(y.ways)), cmp.Compare(b.kind, a.kind), cmp.Compare(b.number, a.number)) > 0
	}
	for _, c := range m.all {
		forgettable := slices.Contains([]familyKind{variable, detached, condition, made, received, used}, c.kind)
		if !c.live || c.grows || !forgettable || readers[c].always {
			continue
		}
		dead := all(each(readers[c].ways, func(w *way) *term {
			var signs []*term
			for _, test := range conjuncts(w.guard) {
				if test.op == opLookup && test.cell.tracked() && outranks(test.cell, c) {
					later := m.future.of(test.cell)
					signs = append(signs, lookup(test.cell, func(v int) int { return truth(later[v]&test.where() == 0) }))
				}
			}
			return some(signs...)
		})...)
		if dead != zero {
			m.upkeep = append(m.upkeep, upkeep{cellsOf(c.term, dead), when(dead, set(c, constant(c.start))), false})
		}
	}
}
