package symmetry

import (
	"math/bits"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/search"
)

// Where elements have to do with each other, they are put in order as the nodes of a graph usually are. Each is
// coloured by its pieces, and then by the colours of their other elements, until the colours order the elements.

// colouring has two sums for each element, over the pieces that it belongs to or is held by.
type colouring struct {
	colours    []uint64
	neighbours []uint64 // made of who the other elements are: equal for twins
}

func newColouring(elements int) colouring {
	return colouring{lists.Private[uint64](elements), lists.Private[uint64](elements)}
}

// presence is a piece that is not blank.
type presence struct {
	hash       uint64 // of all but its elements
	first, end int    // among the members: those that it belongs to, and then those that it holds
}

// maxSplits bounds the ties that are broken by force in one state.
const maxSplits = 8

// blend mixes a value into a hash, so that the order matters.
func blend(hash, value uint64) uint64 { return bits.RotateLeft64((hash+value)*0x9e3779b97f4a7c15, 29) }

// describe gives the members of a piece that has a value, and a hash of the rest. It may append to a list to do so.
func (p *piece) describe(value uint64, scratch []int) (members []int, hash uint64) {
	if p.link != nil {
		value = p.link.Node(int(value)).Hash
	}
	if p.holds == nil {
		return p.elements, search.Mix(value + p.seed)
	}
	held := &p.holds.Values[value&p.holds.Mask]
	scratch = append(scratch, p.elements...)
	for i := range held.Elements {
		scratch = append(scratch, held.Elements[i].Element)
	}
	return scratch, search.Mix(value&^p.holds.Mask | held.Blank + uint64(len(held.Elements))<<48 + p.seed)
}

// The signs for [colouring.add].
const plus, minus = 1, 1<<64 - 1

func (k *colouring) add(p *piece, value, sign uint64) {
	var scratch [8]int
	members, hash := p.describe(value, scratch[:0])
	if len(members) == 1 {
		k.colours[members[0]] += sign * hash
		return
	}
	var everyone uint64
	for i, e := range members {
		everyone += uint64(e) << (12 * i & 63)
		if i > 0 && e == members[0] {
			hash = blend(hash, uint64(i))
		}
	}
	for i, e := range members {
		hash = blend(hash, 1)
		k.colours[e] += sign * hash
		k.neighbours[e] += sign * search.Mix(hash+everyone-uint64(e)<<(12*i&63))
	}
}

// eachPresent visits the pieces that are not blank.
func (c *Sorter) eachPresent(s cell.State, visit func(p *piece, value uint64)) {
	for word, mask := range c.inPieces {
		for rest := s[word] & mask; rest != 0; {
			p := c.pieceAt[word][bits.TrailingZeros64(rest)&63]
			rest &^= p.Bits()
			visit(p, uint64(p.Get(s)))
		}
	}
	for _, p := range c.always {
		if p.Get(s) == 0 {
			visit(p, 0)
		}
	}
}

func (c *Sorter) colour(s cell.State, into colouring) {
	clear(into.colours)
	clear(into.neighbours)
	c.eachPresent(s, func(p *piece, value uint64) { into.add(p, value, plus) })
}

// recolour starts from the parent's colours, and looks only at the pieces that differ.
func (c *Sorter) recolour(s cell.State) {
	copy(c.colours, c.parentColour.colours)
	copy(c.neighbours, c.parentColour.neighbours)
	for word, mask := range c.inPieces {
		for rest := (s[word] ^ c.parent[word]) & mask; rest != 0; {
			p := c.pieceAt[word][bits.TrailingZeros64(rest)&63]
			rest &^= p.Bits()
			if before := uint64(p.Get(c.parent)); before != 0 || p.always {
				c.colouring.add(p, before, minus)
			}
			if after := uint64(p.Get(s)); after != 0 || p.always {
				c.colouring.add(p, after, plus)
			}
		}
	}
}

// sortByColours takes a state that has its first colours.
func (c *Sorter) sortByColours(s cell.State) cell.State {
	_, ties := c.rank()
	if ties > 0 {
		c.collect(s)
	}
	for splits := 0; ties > 0; {
		c.refine()
		tied, left := c.rank()
		if left >= ties {
			splits++
			if splits > maxSplits {
				break
			}
			c.colours[tied]++
			_, left = c.rank()
		}
		ties = left
	}
	return c.Permute(s, c.Permutation())
}

// collect lists what is present and has several members.
func (c *Sorter) collect(s cell.State) {
	c.present, c.members = c.present[:0], c.members[:0]
	c.eachPresent(s, func(p *piece, value uint64) {
		var scratch [8]int
		if members, hash := p.describe(value, scratch[:0]); len(members) > 1 {
			c.present = append(c.present, presence{hash, len(c.members), len(c.members) + len(members)})
			c.members = append(c.members, members...)
		}
	})
}

// refine adds to each colour those of the elements that it shares a piece with.
func (c *Sorter) refine() {
	for e, colour := range c.colours {
		c.next[e] = blend(colour, 0)
	}
	for i := range c.present {
		p := &c.present[i]
		members, hash := c.members[p.first:p.end], p.hash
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
