// Package layout gives each cell its place in a state, and turns states into bytes and back.
package layout

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/search"
)

const maxWords = 1 << 16

var errWide = pair.TooBig("one state takes more than 512 KB")

// Layout is the extent of each part of a state, in words.
type Layout struct {
	Sparse   int    // counters that are nearly always 0, and are packed as a list of the bits that are set
	Hashed   int    // those, and the other stored cells
	LastMask uint64 // the bits of the last of these that are not the number of a node
	Stored   int    // those, and the numbers of the nodes
	Bytes    int    // that the stored words take, apart from the sparse ones
	NodeHash int    // the word, after the facts, that has a hash of all the nodes; the last stored word if there are none
	Lasting  int    // all of the above
	Copied   int    // those, and the inputs: all that a step takes over from the state before
	Words    int    // and the saved values

	Filled []int // the bits that are taken in each word
	closed int   // the words that take no more fields
}

// Counters are sparse if there are this many bits of them, and few enough that the place of each fits in a byte.
const minSparse, maxSparse = 96, 192

// place finds a place for a field in one of the last few words.
func (l *Layout) place(width int) cell.Field {
	word := max(len(l.Filled)-4, l.closed)
	for word < len(l.Filled) && l.Filled[word]+width > 64 {
		word++
	}
	if word == len(l.Filled) {
		l.Filled = append(l.Filled, 0)
	}
	f := cell.Field{Word: word, Shift: uint8(l.Filled[word]), Mask: 1<<width - 1}
	l.Filled[word] += width
	return f
}

// New gives each live cell its field. The number of a link's node gets so many bits.
func New(m *ground.Model, blocks []*Block, numberWidth func(link int) int) (Layout, error) {
	var l Layout
	slices.SortStableFunc(blocks, func(a, b *Block) int { return cmp.Compare(b.Width(), a.Width()) })
	counters, others, bits := []*Block(nil), []*Block(nil), 0
	for _, b := range blocks {
		if len(b.Cells) == 1 && b.Cells[0].Kind == cell.InFlight {
			counters, bits = append(counters, b), bits+b.Width()
		} else {
			others = append(others, b)
		}
	}
	if minSparse <= bits && bits <= maxSparse {
		l.placeBlocks(counters)
		l.Sparse, l.closed, blocks = len(l.Filled), len(l.Filled), others
	}
	l.Filled = append(l.Filled, 0)
	l.placeBlocks(blocks)
	l.Hashed, l.LastMask = len(l.Filled), 1<<l.Filled[len(l.Filled)-1]-1

	l.closed = l.Hashed - 1
	for _, p := range m.Pairs {
		p.Number = l.place(numberWidth(slices.Index(m.PairLinks, p.Link)))
	}
	l.Stored = len(l.Filled)
	l.Bytes = 8*(l.Stored-l.Sparse-1) + (l.Filled[l.Stored-1]+7)/8

	l.closed = l.Stored
	placeFacts(m, &l)
	l.Lasting = len(l.Filled) + min(len(m.Pairs), 1)
	l.NodeHash = l.Lasting - 1
	l.Copied = placeScratch(m, cell.Input, l.Lasting)
	l.Words = max(placeScratch(m, cell.Saved, l.Copied), 2) // two are read at once
	if l.Words > maxWords {
		return l, errWide
	}
	return l, nil
}

func (l *Layout) placeBlocks(blocks []*Block) {
	for _, b := range blocks {
		b.Field = l.place(b.Width())
		shift := b.Shift
		for _, c := range b.Cells {
			c.Field = cell.Field{Word: b.Word, Shift: shift, Mask: 1<<c.Width() - 1}
			shift += uint8(c.Width())
		}
	}
}

func placeFacts(m *ground.Model, l *Layout) {
	for _, c := range m.Cells {
		if c.Live && c.Kind == cell.PairFact {
			word, shift := m.FactOf[c].Link.Place(c.Fact, c.Size-1)
			c.Field = cell.Field{Word: word, Shift: uint8(shift), Mask: 1<<c.Width() - 1}
		}
	}
	for i, p := range m.Pairs {
		p.FactFields, p.Weight = lists.Map(p.Link.Widths(), l.place), search.Mix(uint64(i))|1
		for _, c := range p.Facts {
			if c.Live {
				c.Word, c.Shift = p.FactFields[c.Word].Word, c.Shift+p.FactFields[c.Word].Shift
			}
		}
	}
}

func placeScratch(m *ground.Model, kind cell.Kind, first int) (end int) {
	end = first
	for _, c := range m.Cells {
		if c.Kind == kind {
			c.Field, end = cell.Field{Word: first + c.Subject, Shift: 0, Mask: 1<<c.Width() - 1}, max(end, first+c.Subject+1)
		}
	}
	return end
}
