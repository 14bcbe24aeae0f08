package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
)

// Marks are what was so in some state.
type Marks struct {
	Enabled, CutOff []bool // for each move: it was enabled, or would have been but for its `times`
	Triggered       map[*job.Property]bool
}

func (m *Machine) marksOf(marked []bool) Marks {
	marks := Marks{slices.Clone(marked[:len(m.Rules)]), make([]bool, len(m.Rules)), map[*job.Property]bool{}}
	for move := range m.Rules {
		marks.CutOff[move] = marked[m.cutOffMark(move)] || m.known.CutOff != nil && m.known.CutOff[move]
	}
	for goal, p := range m.Job.Properties {
		marks.Triggered[p] = marked[m.triggerMark(goal)] || m.known.Triggered[p]
	}
	return marks
}

// A search marks each move that is enabled, each that `times` cuts off, each property that is triggered, and each
// family that is outgrown.
func (m *Machine) cutOffMark(move int) int      { return len(m.Rules) + move }
func (m *Machine) triggerMark(property int) int { return 2*len(m.Rules) + property }
func (m *Machine) growthMark(f *cell.Family) int {
	return m.triggerMark(len(m.Goals)) + slices.Index(m.growing, f)
}
func (m *Machine) marks() int { return m.triggerMark(len(m.Goals)) + len(m.growing) }

// dropKnown stops looking for the marks that another search has found.
func dropKnown(m *ground.Model, known Marks) {
	cutOff := func(probe *ground.Way) bool { return known.CutOff != nil && known.CutOff[probe.Rule.Index] }
	m.Probes = slices.DeleteFunc(m.Probes, cutOff)
	for _, a := range m.Arrivals() {
		a.Probes = slices.DeleteFunc(a.Probes, cutOff)
	}
	for i, p := range m.Job.Properties {
		if known.Triggered[p] {
			m.Goals[i].Trigger = term.Zero
		}
	}
}

func (w *worker) noteTriggers() {
	if len(w.untriggered) > 0 {
		w.untriggered = slices.DeleteFunc(w.untriggered, w.triggers)
	}
}

// triggers marks a property that w.now triggers.
func (w *worker) triggers(goal int) bool {
	triggered := w.tests[goal].trigger.Holds(w.now)
	if triggered {
		w.mark(w.triggerMark(goal))
	}
	return triggered
}

func (w *worker) mark(mark int) {
	if w.marked[mark] {
		return
	}
	w.marked[mark] = true
	if w.out != nil {
		w.out.Mark(mark)
	}
}
