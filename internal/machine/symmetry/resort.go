package symmetry

import (
	"math/bits"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/term"
)

// Most steps change one row of a state whose rows are in order. Then only that row has to find its place.

// rowWord says which rows the bits of a stored word belong to.
type rowWord struct {
	mask uint64
	at   [64]rowBits // by bit
}

// rowBits is all that one row has of a word.
type rowBits struct {
	mask uint64
	rows *rows
	row  int
}

func (s *Symmetry) indexRows() {
	s.rowWords = make([]rowWord, len(s.inPieces))
	for i := range s.Rows {
		r := &s.Rows[i]
		for row := range r.Size {
			masks := map[int]uint64{}
			for _, c := range r.columns {
				masks[c.fields[row].Word] |= c.fields[row].Bits()
			}
			for word, mask := range masks {
				s.rowWords[word].mask |= mask
				for rest := mask; rest != 0; rest &= rest - 1 {
					s.rowWords[word].at[bits.TrailingZeros64(rest)] = rowBits{mask, r, row}
				}
			}
		}
	}
}

// resortRows is [Sorter.sortRows] for a successor of the parent.
func (c *Sorter) resortRows(s cell.State) cell.State {
	var changed *rowBits
	for word := range c.rowWords {
		w := &c.rowWords[word]
		differing := (s[word] ^ c.parent[word]) & w.mask
		if differing == 0 {
			continue
		}
		at := &w.at[bits.TrailingZeros64(differing)&63]
		if differing&^at.mask != 0 || changed != nil && (changed.row != at.row || changed.rows != at.rows) {
			return c.sortRows(s)
		}
		changed = at
	}
	if changed == nil {
		return s
	}
	return c.moveRow(s, changed.rows, changed.row)
}

// moveRow takes a row to its place among the others, which are the parent's.
func (c *Sorter) moveRow(s cell.State, r *rows, row int) cell.State {
	var key uint64
	for k := range r.columns {
		key += r.columns[k].weigh(r.columns[k].fields[row].Get(s))
	}
	keys := c.parentColour.colours[r.First:][:r.Size]
	place := -term.Truth(keys[row] < key)
	for _, other := range keys {
		place += term.Truth(other < key)
	}
	if place == row {
		return s
	}
	out, step := c.out, 2*term.Truth(place > row)-1
	cell.Copy(out, s[:c.stored])
	for k := range r.columns {
		fields := r.columns[k].fields
		for i := row; i != place; i += step {
			fields[i].Set(out, fields[i+step].Get(s))
		}
		fields[place].Set(out, fields[row].Get(s))
	}
	return out
}
