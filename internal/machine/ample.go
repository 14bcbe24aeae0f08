package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/future"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
)

// A proof machine can only show that properties have no run. Its clocks are separate, and in many states it takes the
// steps of one part alone. docs/reductions.md has the argument.

// isolation is what it takes to decide that a part's steps are ample: that a search loses nothing if it takes no others
// from a state.
type isolation struct {
	neighbours []neighbour
	observed   cell.Footprint // by properties, in states that are not final
	atRest     term.Check     // as far as the part's own cells say
	cells      []*cell.Cell   // of its key, whose futures are known
}

// neighbour is a unit outside a part, that reads or writes something in its footprint.
type neighbour struct {
	reads, writes cell.Footprint
	tests         []*term.Term // of its guard, that read one of the part's cells
}

func (m *Machine) isolate(units []*unit, terms *term.Compiler) {
	for _, p := range m.parts {
		iso := &isolation{observed: make(cell.Footprint, m.Lasting)}
		within := func(t *term.Term) bool {
			return !slices.ContainsFunc(term.CellsOf(t), func(c *cell.Cell) bool { return !p.footprint.Has(c.Field) })
		}
		foreignWrites := make(cell.Footprint, m.Lasting)
		for _, u := range units {
			if reads := u.reads.Union(u.glances); u.part != p && reads.Meets(p.footprint) {
				tests := slices.DeleteFunc(slices.Clone(term.Conjuncts(u.guard)), func(t *term.Term) bool {
					return t.Op != term.OpLookup || !future.Tracked(t.Cell) || !within(t)
				})
				iso.neighbours, foreignWrites = append(iso.neighbours, neighbour{reads, u.writes, tests}), foreignWrites.Union(u.writes)
			}
		}
		for _, g := range m.Goals {
			iso.observed.AddCells(term.CellsOf(g.Always, g.AtEase, g.Trigger)...)
		}
		for i, task := range m.Upkeep {
			shared := slices.ContainsFunc(task.Watched, func(c *cell.Cell) bool { return foreignWrites.Has(c.Field) })
			if task.Monitor && (shared || !p.ownTasks[i]) {
				iso.observed.AddCells(task.Watched...)
			}
		}
		iso.atRest = terms.Check(term.All(slices.DeleteFunc(term.AllConjuncts(m.AtRest), func(t *term.Term) bool { return !within(t) })...))
		iso.cells = slices.DeleteFunc(slices.Clone(m.Cells), func(c *cell.Cell) bool { return !c.Live || !future.Tracked(c) || !p.footprint.Has(c.Field) })
		for _, c := range iso.cells {
			m.futures.From(c) // so that workers only read the map
		}
		p.isolation = iso
	}
}

// isAmple reports whether a part's steps from w.now are ample. They are if
//   - no run can end before one of them is taken,
//   - nothing else can change what they depend on until then, and
//   - they change nothing that another step or a property reads.
func (w *worker) isAmple(c *cache, e *entry) bool {
	if e.first == e.end || e.unusual != nil && len(e.steps) > 0 || e.urgency == job.Optional && c.atRest.Holds(w.now) {
		return false
	}
	changed, exposed := make(cell.Footprint, w.Lasting), slices.Clone(c.footprint)
	for change := range slices.Chunk(c.changes[e.first:e.end], 1+w.Lasting) {
		changed = changed.Union(cell.Footprint(change[1:]))
	}
	for _, own := range c.cells {
		if v := own.Get(w.now); w.futures[own][v] == 1<<v {
			exposed[own.Word] &^= own.Bits()
		}
	}
	return !changed.Meets(c.observed) && !slices.ContainsFunc(c.neighbours, func(n neighbour) bool {
		over := slices.ContainsFunc(n.tests, func(t *term.Term) bool { return w.futures[t.Cell][t.Cell.Get(w.now)]&t.Where() == 0 })
		return !over && (n.writes.Meets(exposed) || n.reads.Meets(changed))
	})
}

// takeAmple takes the steps of the first part whose steps are ample, if there is one.
func (w *worker) takeAmple() bool {
	for i := range w.caches {
		c := &w.caches[i]
		if !c.gate.Passes(w.now) {
			continue
		}
		if e := w.lookUp(c); e.ample {
			w.found, w.twins = findings{urgency: job.Eventual}, 0
			w.replay(c, e)
			w.out.Count(shortcuts)
			return true
		}
	}
	return false
}
