// Package future works out which values a small cell can still come to have, given the one that it has now.
package future

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/term"
)

// Tracked reports whether the futures of a cell are worked out. Only assignments and increments write such a cell.
func Tracked(c *cell.Cell) bool {
	return c.Size <= cell.Small && !c.Grows && slices.Contains([]cell.Kind{cell.Variable, cell.IsDown, cell.Detached, cell.Condition, cell.Made, cell.Received, cell.Age, cell.Spent}, c.Kind)
}

// futuresOf has, for each value of a cell, the values that it can have then or later. It errs on the side of more.
type Table map[*cell.Cell][]term.ValueSet

// Of follows every effect of a model.
func Of(m *ground.Model) Table {
	f := Table{}
	add := func(guard *term.Term, effects []ground.Effect) {
		written := map[*cell.Cell]bool{}
		ground.Walk(effects, func(e ground.Effect) {
			for _, c := range e.Targets() {
				if Tracked(c) {
					written[c] = true
				}
			}
		})
		for c := range written {
			for v := range term.Allows(guard, c).Values() {
				f.From(c)[v] |= after(effects, c, 1<<v)
			}
		}
	}
	for _, w := range m.Ways() {
		add(w.Guard, w.Effects)
	}
	for _, a := range m.Arrivals() {
		add(a.Guard, a.Effects)
	}
	for _, budget := range []*cell.Cell{m.Losses, m.Duplicates} {
		if budget != nil {
			add(term.One, []ground.Effect{&ground.Increment{Cell: budget}})
		}
	}
	for _, later := range f {
		for via := range later {
			for v := range later {
				if later[v]>>via&1 != 0 {
					later[v] |= later[via]
				}
			}
		}
	}
	return f
}

// From gives the future of each value of a tracked cell. It may write to the table.
func (f Table) From(c *cell.Cell) []term.ValueSet {
	if f[c] == nil {
		for v := range c.Size {
			f[c] = append(f[c], 1<<v)
		}
	}
	return f[c]
}

// after is the values that a cell can have after some effects, given those before.
func after(effects []ground.Effect, c *cell.Cell, before term.ValueSet) term.ValueSet {
	for _, e := range effects {
		switch e := e.(type) {
		case *ground.Assign:
			if len(e.Cells) == 1 && e.Cells[0] == c {
				before = results(e.Value, c, before)
			} else if e.Cells[0].Family == c.Family && slices.Contains(e.Cells, c) {
				before |= results(e.Value, c, before)
			}
		case *ground.Increment:
			if e.Cell == c {
				before = before<<1&term.AnyValue(c) | before&(1<<(c.Size-1))
			}
		case *ground.Branch:
			before = after(e.Then, c, before&term.Allows(e.Condition, c)) | after(e.Otherwise, c, before&term.Allows(term.Not(e.Condition), c))
		case *ground.Fail, *ground.Post, *ground.Act, *ground.AgeQueue:
		default:
			panic(term.Unknown(e))
		}
	}
	return before
}

// results is the values that assigning a term can give a cell. One that does not fit has overflowed.
func results(t *term.Term, c *cell.Cell, before term.ValueSet) (s term.ValueSet) {
	if before == 0 {
		return 0
	}
	add := func(v int) {
		if 0 <= v && v < c.Size {
			s |= 1 << v
		}
	}
	switch {
	case t.Op == term.OpLookup && t.Cell == c:
		for v := range before.Values() {
			add(t.Table[v])
		}
	case t.Op == term.OpLookup:
		for _, v := range t.Table {
			add(v)
		}
	default:
		for v := max(t.Low, 0); v <= min(t.High, c.Size-1); v++ {
			add(v)
		}
	}
	return s
}
