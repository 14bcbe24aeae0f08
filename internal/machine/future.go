package machine

import (
	"iter"
	"math/bits"
	"slices"
)

// valueSet is a set of the values of a small cell.
type valueSet uint64

func (s valueSet) values() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(bits.TrailingZeros64(uint64(rest))); rest &= rest - 1 {
		}
	}
}

func (c *cell) anyValue() valueSet { return 1<<c.size - 1 }

// where is the values of its cell for which a lookup is not 0.
func (t *term) where() (s valueSet) {
	for v, result := range t.table {
		s |= valueSet(truth(result != 0)) << v
	}
	return s
}

// allows is the values that a cell can have where a condition is true, as far as its conjuncts say.
func allows(condition *term, c *cell) valueSet {
	s := c.anyValue()
	for _, t := range conjuncts(condition) {
		if t.op == opLookup && t.cell == c {
			s &= t.where()
		}
	}
	return s
}

// tracked reports whether the futures of a cell are worked out. Only assignments and increments write such a cell.
func (c *cell) tracked() bool {
	return c.size <= smallCell && !c.grows && slices.Contains([]familyKind{variable, isDown, detached, condition, made, received, age, spent}, c.kind)
}

// futures has, for each value of a cell, the values that it can have then or later. It errs on the side of more.
type futures map[*cell][]valueSet

func (m *model) futures() futures {
	f := futures{}
	add := func(guard *term, effects []effect) {
		written := map[*cell]bool{}
		walk(effects, func(e effect) {
			for _, c := range e.targets() {
				if c.tracked() {
					written[c] = true
				}
			}
		})
		for c := range written {
			for v := range allows(guard, c).values() {
				f.of(c)[v] |= after(effects, c, 1<<v)
			}
		}
	}
	for _, w := range m.ways() {
		add(w.guard, w.effects)
	}
	for _, a := range m.arrivals() {
		add(a.guard, a.effects)
	}
	for _, budget := range []*cell{m.losses, m.duplicates} {
		if budget != nil {
			add(one, []effect{&increment{budget}})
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

func (f futures) of(c *cell) []valueSet {
	if f[c] == nil {
		for v := range c.size {
			f[c] = append(f[c], 1<<v)
		}
	}
	return f[c]
}

// after is the values that a cell can have after some effects, given those before.
func after(effects []effect, c *cell, before valueSet) valueSet {
	for _, e := range effects {
		switch e := e.(type) {
		case *assign:
			if len(e.cells) == 1 && e.cells[0] == c {
				before = results(e.value, c, before)
			} else if e.cells[0].family == c.family && slices.Contains(e.cells, c) {
				before |= results(e.value, c, before)
			}
		case *increment:
			if e.cell == c {
				before = before<<1&c.anyValue() | before&(1<<(c.size-1))
			}
		case *branch:
			before = after(e.then, c, before&allows(e.condition, c)) | after(e.otherwise, c, before&allows(not(e.condition), c))
		case *fail, *post, *act, *ageQueue:
		default:
			panic(unknown(e))
		}
	}
	return before
}

// results is the values that assigning a term can give a cell. One that does not fit has overflowed.
func results(t *term, c *cell, before valueSet) (s valueSet) {
	if before == 0 {
		return 0
	}
	add := func(v int) {
		if 0 <= v && v < c.size {
			s |= 1 << v
		}
	}
	switch {
	case t.op == opLookup && t.cell == c:
		for v := range before.values() {
			add(t.table[v])
		}
	case t.op == opLookup:
		for _, v := range t.table {
			add(v)
		}
	default:
		for v := max(t.low, 0); v <= min(t.high, c.size-1); v++ {
			add(v)
		}
	}
	return s
}
