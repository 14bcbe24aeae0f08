package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/job"
)

// A proof machine can only show that properties have no run. It lets each home's clock tick on its own, and in many
// states takes the steps of one part alone. docs/reductions.md has the argument.

// separateClocks makes each clock a free way. It fails if a property could tell, in a way that hides a violation.
func (m *model) separateClocks() bool {
	m.clocks = slices.DeleteFunc(m.clocks, func(clock *way) bool { return len(clock.effects) == 0 })
	m.loose = len(m.clocks) > 0
	hasImmediate := slices.ContainsFunc(m.Job.Moves, func(move *job.Move) bool { return move.Urgency == job.Immediate })
	for _, p := range m.Job.Properties {
		if p.Timed || p.Kind == job.Aligned && hasImmediate {
			return false
		}
	}
	for _, task := range m.upkeep {
		timed := slices.DeleteFunc(slices.Clone(task.watched), func(c *cell) bool { return !m.showsTime(c) })
		if task.monitor && slices.ContainsFunc(timed, func(c *cell) bool { return c.home != timed[0].home }) {
			return false
		}
	}
	for _, clock := range m.clocks {
		h := home{clock.agent, clock.peer}
		for _, w := range m.free {
			urgent := w.rule.Urgency == job.Timely || w.rule.Urgency == job.Immediate
			if urgent && m.homeOf(w.agent, w.peer) == h && !slices.Contains(clock.waitsFor, w.turn) && m.keepsTo(w.turn, h) {
				clock.waitsFor = append(clock.waitsFor, w.turn)
			}
		}
	}
	m.free, m.clocks = append(m.free, m.clocks...), nil
	return true
}

// showsTime reports whether a tick can change what a guard or a property reads from a cell.
func (m *model) showsTime(c *cell) bool {
	switch {
	case c.kind == pairFact:
		return slices.Contains([]pair.FactKind{pair.Open, pair.Expired, pair.Sayable}, c.fact.Kind)
	case c.kind == condition:
		return m.Job.Commitments[c.subject].Terms.Within != job.Unlimited
	}
	return c.kind == age
}

// keepsTo reports whether a turn is enabled or not whatever the clocks of other homes, and their pairs, may say.
func (m *model) keepsTo(t *turn, h home) bool {
	var cells []*cell
	for _, w := range t.ways {
		cells = append(cells, cellsOf(w.guard)...)
		walk(w.effects, func(e effect) { cells = slices.Concat(cells, cellsOf(e.operands()...), e.targets()) })
	}
	return !slices.ContainsFunc(cells, func(c *cell) bool { return (c.pair != nil || m.showsTime(c)) && c.home != h })
}

// heldBack reports whether urgency forbids a clock's tick from w.now to w.next.
func (w *worker) heldBack(clock *way) bool {
	// The clock's own effects make no choices, so the odometer is free for the trials.
	return slices.ContainsFunc(clock.waitsFor, func(t *turn) bool {
		return w.turnEnabled(t, w.now) && (t.ways[0].rule.Urgency == job.Immediate || !w.turnEnabled(t, w.next))
	})
}

// isolation is what it takes to decide that a part's steps are ample: that a search loses nothing if it takes no others
// from a state.
type isolation struct {
	neighbours []neighbour
	observed   footprint // by properties, in states that are not final
	atRest     check     // as far as the part's own cells say
	cells      []*cell   // of its key, whose futures are known
}

// neighbour is a unit outside a part, that reads or writes something in its footprint.
type neighbour struct {
	reads, writes footprint
	tests         []*term // of its guard, that read one of the part's cells
}

func (m *Machine) isolate(units []*unit, c *compiler) {
	for _, p := range m.parts {
		iso := &isolation{observed: make(footprint, m.lasting)}
		within := func(t *term) bool {
			return !slices.ContainsFunc(cellsOf(t), func(c *cell) bool { return !p.footprint.has(c.field) })
		}
		foreignWrites := make(footprint, m.lasting)
		for _, u := range units {
			if reads := u.reads.union(u.glances); u.part != p && reads.meets(p.footprint) {
				tests := slices.DeleteFunc(slices.Clone(conjuncts(u.guard)), func(t *term) bool {
					return t.op != opLookup || !t.cell.tracked() || !within(t)
				})
				iso.neighbours, foreignWrites = append(iso.neighbours, neighbour{reads, u.writes, tests}), foreignWrites.union(u.writes)
			}
		}
		for _, g := range m.goals {
			iso.observed.addCells(cellsOf(g.always, g.atEase, g.trigger)...)
		}
		for i, task := range m.upkeep {
			shared := slices.ContainsFunc(task.watched, func(c *cell) bool { return foreignWrites.has(c.field) })
			if task.monitor && (shared || !p.ownTasks[i]) {
				iso.observed.addCells(task.watched...)
			}
		}
		iso.atRest = c.check(all(slices.DeleteFunc(allConjuncts(m.atRest), func(t *term) bool { return !within(t) })...))
		iso.cells = slices.DeleteFunc(slices.Clone(m.all), func(c *cell) bool { return !c.live || !c.tracked() || !p.footprint.has(c.field) })
		for _, cell := range iso.cells {
			m.future.of(cell) // so that workers only read the map
		}
		p.isolation = iso
	}
}

func allConjuncts(t *term) (list []*term) {
	if t.op != opAll {
		return conjuncts(t)
	}
	for _, arg := range t.args {
		list = append(list, allConjuncts(arg)...)
	}
	return list
}

// isAmple reports whether a part's steps from w.now are ample. They are if
//   - no run can end before one of them is taken,
//   - nothing else can change what they depend on until then, and
//   - they change nothing that another step or a property reads.
func (w *worker) isAmple(c *cache, e *entry) bool {
	if e.first == e.end || e.unusual != nil && len(e.steps) > 0 || e.urgency == job.Optional && c.atRest.holds(w.now) {
		return false
	}
	changed, exposed := make(footprint, w.lasting), slices.Clone(c.footprint)
	for change := range slices.Chunk(c.changes[e.first:e.end], 1+w.lasting) {
		changed = changed.union(footprint(change[1:]))
	}
	for _, cell := range c.cells {
		if v := cell.get(w.now); w.future[cell][v] == 1<<v {
			exposed[cell.word] &^= cell.bits()
		}
	}
	return !changed.meets(c.observed) && !slices.ContainsFunc(c.neighbours, func(n neighbour) bool {
		over := slices.ContainsFunc(n.tests, func(t *term) bool { return w.future[t.cell][t.cell.get(w.now)]&t.where() == 0 })
		return !over && (n.writes.meets(exposed) || n.reads.meets(changed))
	})
}

// takeAmple takes the steps of the first part whose steps are ample, if there is one.
func (w *worker) takeAmple() bool {
	for i := range w.caches {
		c := &w.caches[i]
		if !c.gate.passes(w.now) {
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
