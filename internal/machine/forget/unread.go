package forget

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/term"
)

// Unread finds the cells that something depends on, and drops the effects that write no such cell.
func Unread(m *ground.Model) {
	seen, grew := map[*term.Term]bool{}, false
	revive := func(c *cell.Cell) { grew, c.Live = grew || !c.Live, true }
	need := func(terms ...*term.Term) {
		for _, t := range terms {
			t.VisitCells(seen, revive)
		}
	}
	need(m.Observed()...)
	var lists []*[]ground.Effect
	for _, w := range m.Ways() {
		need(w.Guard)
		lists = append(lists, &w.Effects)
	}
	for _, a := range m.Arrivals() {
		need(a.Guard)
		lists = append(lists, &a.Effects)
	}
	for i := range m.Upkeep {
		lists = append(lists, &m.Upkeep[i].Effects)
	}
	for _, c := range m.Cells {
		// Terms were simplified as if a cell that grows kept its size. So it is needed, if only to find out that it does not.
		c.Live = c.Grows || c.Live || slices.Contains([]cell.Kind{cell.Spent, cell.IsDown, cell.Input}, c.Kind)
	}
	for _, p := range m.Pairs {
		p.Busy.Live = true
	}
	var wanted ground.Faults
	for _, g := range m.Goals {
		wanted |= g.Fault
	}
	for grew = true; grew; {
		grew = false
		for _, list := range lists {
			ground.Walk(liveEffects(*list, wanted), func(e ground.Effect) {
				need(e.Operands()...)
				if a, ok := e.(*ground.Assign); ok {
					for _, c := range a.Cells {
						revive(c)
					}
				}
			})
		}
	}
	for _, list := range lists {
		*list = liveEffects(*list, wanted)
	}
}

func liveEffects(effects []ground.Effect, wanted ground.Faults) (kept []ground.Effect) {
	for _, e := range effects {
		keep := true
		switch e := e.(type) {
		case *ground.Assign, *ground.Increment:
			keep = slices.ContainsFunc(e.Targets(), func(c *cell.Cell) bool { return c.Live })
		case *ground.Branch:
			keep = false
			kept = append(kept, ground.Either(e.Condition, liveEffects(e.Then, wanted), liveEffects(e.Otherwise, wanted))...)
		case *ground.Fail:
			keep = e.Fault&(wanted|ground.Overflow) != 0
		case *ground.Post, *ground.Act, *ground.AgeQueue:
		default:
			panic(term.Unknown(e))
		}
		if keep {
			kept = append(kept, e)
		}
	}
	return kept
}
