package cell

import (
	"math/bits"
	"slices"
)

// Footprint is a set of the bits of a state.
type Footprint []uint64

func (f Footprint) Add(at Field) {
	if at.Word < len(f) { // or else it is scratch
		f[at.Word] |= at.Bits()
	}
}

// AddCells passes over those that are nil, or have no place in a state.
func (f Footprint) AddCells(cells ...*Cell) {
	for _, c := range cells {
		if c != nil && c.Live {
			f.Add(c.Field)
		}
	}
}

func (f Footprint) Union(other Footprint) Footprint {
	both := slices.Clone(f)
	for i, word := range other {
		both[i] |= word
	}
	return both
}

// Meets reports whether the two have a bit in common.
func (f Footprint) Meets(other Footprint) bool {
	for i, word := range other {
		if f[i]&word != 0 {
			return true
		}
	}
	return false
}

func (f Footprint) Covers(other Footprint) bool { return slices.Equal(f, f.Union(other)) }

// Has reports whether the footprint has any bit of a field.
func (f Footprint) Has(at Field) bool { return at.Word < len(f) && f[at.Word]&at.Bits() != 0 }

func (f Footprint) Size() (n int) {
	for _, word := range f {
		n += bits.OnesCount64(word)
	}
	return n
}
