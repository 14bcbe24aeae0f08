package machine

import (
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/search"
)

// sorter brings states to a canonical form: of all the states that permutations make of one, it nearly always picks the
// same. Where it does not, the search meets more states, and is still right.
//
// It colours each element by the pieces that it has to do with, and by the colours of their other elements, until the
// colours order the elements. It is the usual way to label a graph.
type sorter struct {
	*symmetry
	stored int
	out    state

	present []presence
	members []int // the elements of all that is present

	// For each element.
	colours, next []uint64
	neighbours    []uint64 // like a colour, but made of who the other elements are: equal for twins
	to            []int    // where it goes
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

func newSorter(s *symmetry, l layout) *sorter {
	n := s.elements
	return &sorter{
		symmetry: s, stored: l.stored, out: private[uint64](l.words),
		colours: private[uint64](n), next: private[uint64](n), neighbours: private[uint64](n), to: private[int](n), order: private[int](n),
	}
}

// canonical gives s itself, or the stored words of a state, which last until the next call.
func (c *sorter) canonical(s state) state {
	if c.rows != nil {
		return c.sortRows(s)
	}
	c.collect(s)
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
	c.permutation()
	c.permute(s)
	return c.out
}

// permutation gives where the last call of canonical took each element.
func (c *sorter) permutation() []int {
	for _, one := range c.list {
		for place, e := range c.order[one.first:][:one.size] {
			c.to[one.first+e] = one.first + place
		}
	}
	return c.to
}

func (c *sorter) collect(s state) {
	c.present, c.members = c.present[:0], c.members[:0]
	for word, moved := range c.moved {
		for rest := s[word] & moved; rest != 0; {
			p := c.pieceAt[word][bits.TrailingZeros64(rest)&63]
			rest &^= p.bits()
			c.note(p, uint64(p.get(s)))
		}
	}
	for _, p := range c.always {
		if value := uint64(p.get(s)); p.link != nil || value == 0 {
			c.note(p, value)
		}
	}
}

func (c *sorter) note(p *piece, value uint64) {
	first, blank := len(c.members), value
	for _, e := range p.elements {
		c.members = append(c.members, e)
	}
	if p.link != nil {
		blank = p.link.Node(int(value)).Hash
	}
	if p.holds != nil {
		held := &p.holds.values[value&p.holds.mask]
		blank = value&^p.holds.mask | held.blank + uint64(len(held.elements))<<48
		for i := range held.elements {
			c.members = append(c.members, held.elements[i].element)
		}
	}
	c.present = append(c.present, presence{p, value, search.Mix(blank + p.seed), first, len(c.members)})
}

// blend mixes a value into a hash, so that the order matters.
func blend(hash, value uint64) uint64 { return bits.RotateLeft64((hash+value)*0x9e3779b97f4a7c15, 29) }

func (c *sorter) firstColours() {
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

func (c *sorter) refine() {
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
func (c *sorter) rank() (tied, ties int) {
	copy(c.next, c.colours)
	for _, one := range c.list {
		keys, order := c.next[one.first:][:one.size], c.order[one.first:][:one.size]
		neighbours := c.neighbours[one.first:][:one.size]
		sortByKeys(keys, order)
		for start := 0; start < len(keys); {
			end, alike := start+1, true
			for ; end < len(keys) && keys[end] == keys[start]; end++ {
				alike = alike && neighbours[order[end]] == neighbours[order[start]]
			}
			if !alike {
				if ties == 0 {
					tied = one.first + order[start]
				}
				ties += end - start - 1
			}
			start = end
		}
	}
	return tied, ties
}

// permute writes to c.out the state that was collected, with each element where c.to says.
func (c *sorter) permute(s state) {
	out := c.out
	copyState(out, s[:c.stored])
	for word, moved := range c.moved {
		out[word] &^= moved | c.numbers[word]
	}
	for i := range c.present {
		p, value := c.present[i].piece, c.present[i].value
		image := p.image(c.to)
		if p.holds != nil {
			held := &p.holds.values[value&p.holds.mask]
			value = value&^p.holds.mask | held.blank
			for _, h := range held.elements {
				value += uint64(h.axis.positions[c.to[h.element]-h.axis.sort.first] * h.stride)
			}
		}
		out[image.word] |= value << (image.shift & 63)
	}
	for _, ch := range c.queues {
		ch.sortQueue(out)
	}
}

// twins has a bit for each of the first 64 elements that can be swapped with the one before it, leaving s as it is.
func (c *sorter) twins(s state) (twins uint64) {
	if c.rows != nil {
		return c.twinRows(s)
	}
	c.collect(s)
	c.firstColours()
	for e := range c.to {
		c.to[e] = e
	}
	for _, one := range c.list {
		for e := one.first + 1; e < min(one.first+one.size, 64); e++ {
			if c.colours[e] != c.colours[e-1] || c.neighbours[e] != c.neighbours[e-1] {
				continue
			}
			c.to[e], c.to[e-1] = e-1, e
			c.permute(s)
			c.to[e], c.to[e-1] = e, e-1
			twins |= uint64(truth(slices.Equal(c.out[:c.stored], s[:c.stored]))) << e
		}
	}
	return twins
}

// mirrored reports whether a step that involves some elements has an earlier one that does the same up to symmetry: it
// involves a twin, and not the twin before it.
func mirrored(elements, twins uint64) bool { return elements&twins&^(elements<<1) != 0 }
