package term

import (
	"iter"
	"math/bits"

	"github.com/sccheck/sccheck/internal/machine/cell"
)

// ValueSet is a set of the values of a small cell.
type ValueSet uint64

func (s ValueSet) Values() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(bits.TrailingZeros64(uint64(rest))); rest &= rest - 1 {
		}
	}
}

// AnyValue is all those of a small cell.
func AnyValue(c *cell.Cell) ValueSet { return 1<<c.Size - 1 }

// Where is the values of its cell for which a lookup is not 0.
func (t *Term) Where() (s ValueSet) {
	for v, result := range t.Table {
		s |= ValueSet(Truth(result != 0)) << v
	}
	return s
}

// Allows is the values that a cell can have where a condition is true, as far as its conjuncts say.
func Allows(condition *Term, c *cell.Cell) ValueSet {
	s := AnyValue(c)
	for _, t := range Conjuncts(condition) {
		if t.Op == OpLookup && t.Cell == c {
			s &= t.Where()
		}
	}
	return s
}
