// Package symmetry brings states that differ only in the names of interchangeable agents and values to one form.
package symmetry

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/layout"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// Symmetry says what a permutation of elements does to a state. It moves pieces to other places, and changes the
// values that stand for elements.
type Symmetry struct {
	*sorts.Sorts
	pieces   []*piece
	always   []*piece          // those that matter even when their bits are 0
	inPieces []uint64          // for each stored word, the bits of all pieces
	holding  []uint64          // and of those that can hold elements
	pieceAt  [][64]*piece      // and the piece that has each bit
	owned    [][]cell.Field    // for each element, the bits of its pieces, word by word
	queues   []*ground.Channel // that have to be put back in order after a permutation
	Rows     []rows            // for each sort, if no piece has to do with more than one element
	rowWords []rowWord
}

// piece is a block with elements on its axes or in its value, or the number of a pair with elements among its agents.
type piece struct {
	cell.Field
	link     *pair.Link // of a pair; nil for a block
	elements []int      // that it belongs to
	holds    *sorts.Holding
	always   bool   // it matters even when its bits are 0
	seed     uint64 // the same for pieces that a permutation can exchange
	shape    string // likewise, and for no others

	images  []*piece // the one that belongs to elements e is at base + the sum of e[i]*strides[i]
	strides []int
	base    int
}

// ErrLopsided says that simplifying the terms of a model has left interchangeable elements with different cells.
var ErrLopsided = errors.New("the cells of the job are not as symmetric as its text")

// New works out the symmetry of a model that has been laid out.
func New(m *ground.Model, blocks []*layout.Block, l layout.Layout) (*Symmetry, error) {
	s := &Symmetry{
		Sorts:    m.Sorts,
		inPieces: make([]uint64, l.Stored), holding: make([]uint64, l.Stored), pieceAt: make([][64]*piece, l.Stored),
		owned: make([][]cell.Field, m.Sorts.Elements),
	}
	tables := map[string][]*piece{}
	for _, b := range blocks {
		first := b.Cells[0]
		if len(b.Elements) == 0 && first.Holds == nil {
			continue
		}
		p := &piece{Field: b.Field, elements: b.Elements, holds: first.Holds, shape: fmt.Sprint(lists.Map(b.Cells, (*cell.Cell).Pattern))}
		table, seed := fmt.Sprint("part", b.Part), p.shape
		if p.holds != nil {
			table = p.shape
		}
		if first.Kind == cell.Slot && p.holds != nil && m.Job.Network.Order == job.Unordered {
			seed = fmt.Sprint(first.Number) // its place in the queue means nothing
		}
		p.always = p.holds != nil && len(p.holds.Values[0].Elements) > 0
		s.add(p, tables, table, seed)
	}
	for _, ap := range m.Pairs {
		p := &piece{Field: ap.Number, link: ap.Link, always: true, elements: m.ElementsOf(ap.Agents[:]...)}
		if len(p.elements) > 0 {
			p.shape = fmt.Sprint("pair", lists.Map(ap.Agents[:], m.PatternOf))
			s.add(p, tables, p.shape, p.shape)
		}
	}
	for _, ch := range m.Channels {
		if len(ch.Slots) > 1 && ch.Slots[0].Holds != nil && m.Job.Network.Order == job.Unordered {
			s.queues = append(s.queues, ch)
		}
	}
	if !s.closed() {
		return nil, ErrLopsided
	}
	s.findRows()
	return s, nil
}

// add enters a piece in the table of images that it shares with others of its name and sorts.
func (s *Symmetry) add(p *piece, tables map[string][]*piece, table, seed string) {
	size, index := 1, 0
	for _, e := range p.elements {
		of := s.SortOf(e)
		p.strides, p.base, index = append(p.strides, size), p.base-of.First*size, index+(e-of.First)*size
		size, table = size*of.Size, fmt.Sprint(table, "/", of.First)
	}
	if tables[table] == nil {
		tables[table] = make([]*piece, size)
	}
	p.images, p.seed = tables[table], search.Hash([]byte(seed))|1
	p.images[index] = p
	s.pieces = append(s.pieces, p)
	s.index(p)
}

// index lets a piece be found from its bits, and from its elements.
func (s *Symmetry) index(p *piece) {
	s.inPieces[p.Word] |= p.Bits()
	for rest := p.Bits(); rest != 0; rest &= rest - 1 {
		s.pieceAt[p.Word][bits.TrailingZeros64(rest)] = p
	}
	if p.holds != nil {
		s.holding[p.Word] |= p.Bits()
	}
	if p.always {
		s.always = append(s.always, p)
	}
	for _, e := range p.elements {
		if last := len(s.owned[e]) - 1; last >= 0 && s.owned[e][last].Word == p.Word {
			s.owned[e][last].Mask |= p.Bits()
		} else {
			s.owned[e] = append(s.owned[e], cell.Field{Word: p.Word, Mask: p.Bits()})
		}
	}
}

func (p *piece) image(to []int) *piece {
	index := p.base
	for i, e := range p.elements {
		index += to[e] * p.strides[i]
	}
	return p.images[index]
}

// closed checks that each piece has a place of its own, and an image like it under a swap and a rotation of each
// sort. Those generate all permutations.
func (s *Symmetry) closed() bool {
	identity := lists.UpTo(s.Elements)
	for _, one := range s.List {
		swap, rotation := lists.UpTo(s.Elements), lists.UpTo(s.Elements)
		swap[one.First], swap[one.First+1] = one.First+1, one.First
		for i := range one.Size {
			rotation[one.First+i] = one.First + (i+1)%one.Size
		}
		for _, p := range s.pieces {
			if p.image(identity) != p {
				return false
			}
			for _, image := range []*piece{p.image(swap), p.image(rotation)} {
				if image == nil || image.shape != p.shape {
					return false
				}
			}
		}
	}
	return true
}
