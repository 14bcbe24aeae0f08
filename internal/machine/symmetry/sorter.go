package symmetry

import (
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/layout"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/search"
)

// Sorter brings states to a canonical form: of all the states that permutations make of one, it nearly always picks the
// same. Where it does not, the search meets more states, and is still right.
//
// It colours each element by the pieces that it has to do with, and by the colours of their other elements, until the
// colours order the elements. It is the usual way to label a graph.
type Sorter struct {
	*Symmetry
	stored int
	Out    cell.State

	parent     cell.State
	parentKeys []uint64 // of its rows

	present []presence
	members []int // the elements of all that is present

	// For each element.
	colours, next []uint64
	neighbours    []uint64 // like a colour, but made of who the other elements are: equal for twins
	To            []int    // where it goes
	order         []int    // for each place, the element of the sort that goes there, from 0
}

// presence is a piece that is not blank.
type presence struct {
	piece      *piece
	value      uint64
	hash       uint64 // of all but its elements
	first, end int    // among the members: those that it belongs to, and then those that it holds
}

// maxSplits bounds the ties that are broken by force in one state.
const maxSplits = 8

// NewSorter makes one for a single goroutine.
func NewSorter(s *Symmetry, l layout.Layout) *Sorter {
	n := s.Elements
	return &Sorter{
		Symmetry: s, stored: l.Stored, Out: lists.Private[uint64](l.Words),
		colours: lists.Private[uint64](n), next: lists.Private[uint64](n), neighbours: lists.Private[uint64](n),
		parentKeys: lists.Private[uint64](n), To: lists.Private[int](n), order: lists.Private[int](n),
	}
}

// Canonical gives s itself, or the stored words of a state, which last until the next call.
func (c *Sorter) Canonical(s cell.State) cell.State {
	if c.Rows != nil {
		return c.sortRows(s)
	}
	c.Collect(s)
	c.firstColours()
	tied, ties := c.rank()
	for splits := 0; ties > 0; {
		c.refine()
		before := ties
		tied, ties = c.rank()
		if ties >= before {
			splits++
			if splits > maxSplits {
				break
			}
			c.colours[tied]++
			tied, ties = c.rank()
		}
	}
	c.Permutation()
	c.Permute(s)
	return c.Out
}

// Permutation gives where the last call of canonical took each element.
func (c *Sorter) Permutation() []int {
	for _, one := range c.List {
		for place, e := range c.order[one.First:][:one.Size] {
			c.To[one.First+e] = one.First + place
		}
	}
	return c.To
}

func (c *Sorter) Collect(s cell.State) {
	c.present, c.members = c.present[:0], c.members[:0]
	for word, moved := range c.moved {
		for rest := s[word] & moved; rest != 0; {
			p := c.pieceAt[word][bits.TrailingZeros64(rest)&63]
			rest &^= p.Bits()
			c.note(p, uint64(p.Get(s)))
		}
	}
	for _, p := range c.always {
		if value := uint64(p.Get(s)); p.link != nil || value == 0 {
			c.note(p, value)
		}
	}
}

func (c *Sorter) note(p *piece, value uint64) {
	first, blank := len(c.members), value
	for _, e := range p.elements {
		c.members = append(c.members, e)
	}
	if p.link != nil {
		blank = p.link.Node(int(value)).Hash
	}
	if p.holds != nil {
		held := &p.holds.Values[value&p.holds.Mask]
		blank = value&^p.holds.Mask | held.Blank + uint64(len(held.Elements))<<48
		for i := range held.Elements {
			c.members = append(c.members, held.Elements[i].Element)
		}
	}
	c.present = append(c.present, presence{p, value, search.Mix(blank + p.seed), first, len(c.members)})
}

// blend mixes a value into a hash, so that the order matters.
func blend(hash, value uint64) uint64 { return bits.RotateLeft64((hash+value)*0x9e3779b97f4a7c15, 29) }

func (c *Sorter) firstColours() {
	clear(c.colours)
	clear(c.neighbours)
	for i := range c.present {
		p := &c.present[i]
		members, hash := c.members[p.first:p.end], p.hash
		if len(members) == 1 {
			c.colours[members[0]] += hash
			continue
		}
		var everyone uint64
		for k, e := range members {
			everyone += uint64(e) << (12 * k & 63)
			if k > 0 && e == members[0] {
				hash = blend(hash, uint64(k))
			}
		}
		for k, e := range members {
			hash = blend(hash, 1)
			c.colours[e] += hash
			c.neighbours[e] += search.Mix(hash + everyone - uint64(e)<<(12*k&63))
		}
	}
}

func (c *Sorter) refine() {
	for e, colour := range c.colours {
		c.next[e] = blend(colour, 0)
	}
	for i := range c.present {
		p := &c.present[i]
		members, hash := c.members[p.first:p.end], p.hash
		if len(members) == 1 {
			continue
		}
		for _, e := range members {
			hash = blend(hash, c.colours[e])
		}
		for _, e := range members {
			hash = blend(hash, 1)
			c.next[e] += hash
		}
	}
	c.colours, c.next = c.next, c.colours
}

// rank orders each sort by colour. It counts the elements whose order is still open and matters, and gives the first.
func (c *Sorter) rank() (tied, ties int) {
	copy(c.next, c.colours)
	for _, one := range c.List {
		keys, order := c.next[one.First:][:one.Size], c.order[one.First:][:one.Size]
		neighbours := c.neighbours[one.First:][:one.Size]
		sortByKeys(keys, order)
		for start := 0; start < len(keys); {
			end, alike := start+1, true
			for ; end < len(keys) && keys[end] == keys[start]; end++ {
				alike = alike && neighbours[order[end]] == neighbours[order[start]]
			}
			if !alike {
				if ties == 0 {
					tied = one.First + order[start]
				}
				ties += end - start - 1
			}
			start = end
		}
	}
	return tied, ties
}

// Permute writes to c.out the state that was collected, with each element where c.to says.
func (c *Sorter) Permute(s cell.State) {
	out := c.Out
	cell.Copy(out, s[:c.stored])
	for word, moved := range c.moved {
		out[word] &^= moved | c.numbers[word]
	}
	for i := range c.present {
		p, value := c.present[i].piece, c.present[i].value
		image := p.image(c.To)
		if p.holds != nil {
			held := &p.holds.Values[value&p.holds.Mask]
			value = value&^p.holds.Mask | held.Blank
			for _, h := range held.Elements {
				value += uint64(h.Axis.Positions[c.To[h.Element]-h.Axis.Sort.First] * h.Stride)
			}
		}
		out[image.Word] |= value << (image.Shift & 63)
	}
	for _, ch := range c.queues {
		ch.SortQueue(out)
	}
}

// Twins has a bit for each of the first 64 elements that can be swapped with the one before it, leaving s as it is.
func (c *Sorter) Twins(s cell.State) (twins uint64) {
	if c.Rows != nil {
		return c.twinRows(s)
	}
	c.Collect(s)
	c.firstColours()
	for e := range c.To {
		c.To[e] = e
	}
	for _, one := range c.List {
		for e := one.First + 1; e < min(one.First+one.Size, 64); e++ {
			if c.colours[e] != c.colours[e-1] || c.neighbours[e] != c.neighbours[e-1] {
				continue
			}
			c.To[e], c.To[e-1] = e-1, e
			c.Permute(s)
			c.To[e], c.To[e-1] = e, e-1
			twins |= uint64(term.Truth(slices.Equal(c.Out[:c.stored], s[:c.stored]))) << e
		}
	}
	return twins
}

// Mirrored reports whether a step that involves some elements has an earlier one that does the same up to symmetry: it
// involves a twin, and not the twin before it.
func Mirrored(elements, twins uint64) bool { return elements&twins&^(elements<<1) != 0 }
