package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
)

// SeparateClocks makes each clock a free way, so that each home has its own time. docs/reductions.md has the argument.
// It fails if a property could tell, in a way that hides a violation.
func (m *Model) SeparateClocks() bool {
	m.Clocks = slices.DeleteFunc(m.Clocks, func(clock *Way) bool { return len(clock.Effects) == 0 })
	m.Loose = len(m.Clocks) > 0
	hasImmediate := slices.ContainsFunc(m.Job.Moves, func(move *job.Move) bool { return move.Urgency == job.Immediate })
	for _, p := range m.Job.Properties {
		if p.Timed || p.Kind == job.Aligned && hasImmediate {
			return false
		}
	}
	for _, task := range m.Upkeep {
		timed := slices.DeleteFunc(slices.Clone(task.Watched), func(c *cell.Cell) bool { return !m.showsTime(c) })
		if task.Monitor && slices.ContainsFunc(timed, func(c *cell.Cell) bool { return m.Homes[c] != m.Homes[timed[0]] }) {
			return false
		}
	}
	for _, clock := range m.Clocks {
		h := Home{clock.Agent, clock.Peer}
		for _, w := range m.Free {
			urgent := w.Rule.Urgency == job.Timely || w.Rule.Urgency == job.Immediate
			if urgent && m.HomeOf(w.Agent, w.Peer) == h && !slices.Contains(clock.WaitsFor, w.Turn) && m.keepsTo(w.Turn, h) {
				clock.WaitsFor = append(clock.WaitsFor, w.Turn)
			}
		}
	}
	m.Free, m.Clocks = append(m.Free, m.Clocks...), nil
	return true
}

// showsTime reports whether a tick can change what a guard or a property reads from a cell.
func (m *Model) showsTime(c *cell.Cell) bool {
	switch {
	case c.Kind == cell.PairFact:
		return slices.Contains([]pair.FactKind{pair.Open, pair.Expired, pair.Sayable}, c.Fact.Kind)
	case c.Kind == cell.Condition:
		return m.Job.Commitments[c.Subject].Terms.Within != job.Unlimited
	}
	return c.Kind == cell.Age
}

// keepsTo reports whether a turn is enabled or not whatever the clocks of other homes, and their pairs, may say.
func (m *Model) keepsTo(t *Turn, h Home) bool {
	var cells []*cell.Cell
	for _, w := range t.Ways {
		cells = append(cells, term.CellsOf(w.Guard)...)
		Walk(w.Effects, func(e Effect) { cells = slices.Concat(cells, term.CellsOf(e.Operands()...), e.Targets()) })
	}
	return !slices.ContainsFunc(cells, func(c *cell.Cell) bool { return (c.Kind == cell.PairFact || m.showsTime(c)) && m.Homes[c] != h })
}
