package machine

import "slices"

// prune finds the cells that something depends on, and drops the effects that write no such cell.
func (m *model) prune() {
	seen, grew := map[*term]bool{}, false
	need := func(terms ...*term) {
		for _, t := range terms {
			t.visitCells(seen, func(c *cell) { grew, c.live = grew || !c.live, true })
		}
	}
	need(m.observed()...)
	var lists []*[]effect
	for _, w := range m.ways() {
		need(w.guard)
		lists = append(lists, &w.effects)
	}
	for _, a := range m.arrivals() {
		need(a.guard)
		lists = append(lists, &a.effects)
	}
	for i := range m.upkeep {
		lists = append(lists, &m.upkeep[i].effects)
	}
	for _, c := range m.all {
		// Terms were simplified as if a cell that grows kept its size. So it is needed, if only to find out that it does not.
		c.live = c.grows || c.live || slices.Contains([]familyKind{spent, isDown, input}, c.kind)
	}
	for _, p := range m.pairs {
		p.busy.live = true
	}
	var wanted faults
	for _, g := range m.goals {
		wanted |= g.fault
	}
	for grew = true; grew; {
		grew = false
		for _, list := range lists {
			walk(liveEffects(*list, wanted), func(e effect) {
				need(e.operands()...)
				if a, ok := e.(*assign); ok {
					need(each(a.cells, func(c *cell) *term { return c.term })...)
				}
			})
		}
	}
	for _, list := range lists {
		*list = liveEffects(*list, wanted)
	}
}

func liveEffects(effects []effect, wanted faults) (kept []effect) {
	for _, e := range effects {
		keep := true
		switch e := e.(type) {
		case *assign, *increment:
			keep = slices.ContainsFunc(e.targets(), func(c *cell) bool { return c.live })
		case *branch:
			keep = false
			kept = append(kept, either(e.condition, liveEffects(e.then, wanted), liveEffects(e.otherwise, wanted))...)
		case *fail:
			keep = e.fault&(wanted|overflow) != 0
		case *post, *act, *ageQueue:
		default:
			panic(unknown(e))
		}
		if keep {
			kept = append(kept, e)
		}
	}
	return kept
}
