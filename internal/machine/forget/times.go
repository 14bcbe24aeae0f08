package forget

import (
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/future"
	"github.com/sccheck/sccheck/internal/machine/ground"
)

// IdleTimes removes each `times` that the move's own guard and effects keep it from going past.
func IdleTimes(m *ground.Model, later future.Table) {
	idle, turns := map[*cell.Family]bool{}, map[*ground.Turn]bool{}
	for _, w := range m.Ways() {
		if t := w.Turn; t != nil && t.Used != nil && !turns[t] {
			turns[t] = true
			soFar, met := idle[t.Used.Family]
			idle[t.Used.Family] = (soFar || !met) && later.MostUses(t) < t.Used.Size
		}
	}
	for t := range turns {
		if idle[t.Used.Family] {
			t.Used = nil
		}
	}
}
