package symmetry

import (
	"math/bits"

	"github.com/sccheck/sccheck/internal/machine/cell"
)

// Permute puts each element of a state where a list says. It gives s itself, or the stored words of a state, which last
// until the next call.
func (c *Sorter) Permute(s cell.State, to []int) cell.State {
	moving, moves := c.moving, false
	cell.Copy(moving, c.holding)
	for e, place := range to {
		if place == e {
			continue
		}
		moves = true
		for _, own := range c.owned[e] {
			moving[own.Word] |= own.Mask
		}
	}
	if !moves {
		return s
	}
	out := c.out
	for word, mask := range moving {
		out[word] = s[word] &^ mask
	}
	for word, mask := range moving {
		for rest := s[word] & mask; rest != 0; {
			p := c.pieceAt[word][bits.TrailingZeros64(rest)&63]
			rest &^= p.Bits()
			p.putImage(out, uint64(p.Get(s)), to)
		}
	}
	for _, p := range c.always {
		if p.holds != nil && p.Get(s) == 0 {
			p.putImage(out, 0, to)
		}
	}
	for _, ch := range c.queues {
		ch.SortQueue(out)
	}
	return out
}

// putImage writes what a permutation makes of a piece, in a place that is blank.
func (p *piece) putImage(out cell.State, value uint64, to []int) {
	if p.holds != nil {
		held := &p.holds.Values[value&p.holds.Mask]
		value = value&^p.holds.Mask | held.Blank
		for _, h := range held.Elements {
			value += uint64(h.Axis.Positions[to[h.Element]-h.Axis.Sort.First] * h.Stride)
		}
	}
	image := p.image(to)
	out[image.Word] |= value << (image.Shift & 63)
}
