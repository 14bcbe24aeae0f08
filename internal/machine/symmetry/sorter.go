package symmetry

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/layout"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/term"
)

// Sorter brings states to a canonical form: of all the states that permutations make of one, it nearly always picks the
// same. Where it does not, the search meets more states, and is still right.
type Sorter struct {
	*Symmetry
	stored int
	out    cell.State
	moving []uint64 // the bits of the pieces that a permutation can change

	parent       cell.State
	parentColour colouring // with rows, the colours are their keys

	present []presence
	members []int // the elements of all that is present

	// For each element.
	colouring
	next  []uint64
	to    []int // where it goes
	order []int // for each place, the element of the sort that goes there, from 0
}

// NewSorter makes one for a single goroutine.
func NewSorter(s *Symmetry, l layout.Layout) *Sorter {
	n := s.Elements
	return &Sorter{
		Symmetry: s, stored: l.Stored, out: lists.Private[uint64](l.Words), moving: lists.Private[uint64](l.Stored),
		parentColour: newColouring(n), colouring: newColouring(n),
		next: lists.Private[uint64](n), to: lists.Private[int](n), order: lists.Private[int](n),
	}
}

// Canonical gives s itself, or the stored words of a state, which last until the next call.
func (c *Sorter) Canonical(s cell.State) cell.State {
	if c.Rows != nil {
		return c.sortRows(s)
	}
	c.colour(s, c.colouring)
	return c.sortByColours(s)
}

// SetParent takes a canonical state, which must stay as it is while [Sorter.Successor] and [Sorter.Twins] are used.
func (c *Sorter) SetParent(parent cell.State) {
	c.parent = parent
	if c.Rows == nil {
		c.colour(parent, c.parentColour)
	}
	for i := range c.Rows {
		r := &c.Rows[i]
		r.weigh(parent, c.parentColour.colours[r.First:][:r.Size])
	}
}

// Successor is [Sorter.Canonical], but quicker for a state that is much like the parent.
func (c *Sorter) Successor(s cell.State) cell.State {
	if c.Rows != nil {
		return c.resortRows(s)
	}
	c.recolour(s)
	return c.sortByColours(s)
}

// Permutation gives where the last call of [Sorter.Canonical] took each element.
func (c *Sorter) Permutation() []int {
	for _, one := range c.List {
		for place, e := range c.order[one.First:][:one.Size] {
			c.to[one.First+e] = one.First + place
		}
	}
	return c.to
}

// Twins has a bit for each of the first 64 elements that can be swapped with the one before it, leaving the parent as it is.
func (c *Sorter) Twins() (twins uint64) {
	if c.Rows != nil {
		return c.twinRows(c.parent)
	}
	for e := range c.to {
		c.to[e] = e
	}
	colours, neighbours := c.parentColour.colours, c.parentColour.neighbours
	for _, one := range c.List {
		for e := one.First + 1; e < min(one.First+one.Size, 64); e++ {
			if colours[e] != colours[e-1] || neighbours[e] != neighbours[e-1] {
				continue
			}
			c.to[e], c.to[e-1] = e-1, e
			twins |= uint64(term.Truth(slices.Equal(c.Permute(c.parent, c.to)[:c.stored], c.parent[:c.stored]))) << e
			c.to[e], c.to[e-1] = e, e-1
		}
	}
	return twins
}

// Mirrored reports whether a step that involves some elements has an earlier one that does the same up to symmetry: it
// involves a twin, and not the twin before it.
func Mirrored(elements, twins uint64) bool { return elements&twins&^(elements<<1) != 0 }
