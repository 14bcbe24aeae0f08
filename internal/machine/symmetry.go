package machine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// symmetry says what a permutation of elements does to a state. It moves pieces to other places, and changes the
// values that stand for elements.
type symmetry struct {
	*sorts
	pieces  []*piece
	always  []*piece     // those that matter even when their bits are 0
	moved   []uint64     // for each stored word, the bits of all blocks that are pieces
	pieceAt [][64]*piece // and the piece that has each of those bits
	numbers []uint64     // and the bits of all pairs that are
	queues  []*channel   // that have to be put back in order after a permutation
	rows    []rows       // for each sort, if no piece has to do with more than one element
}

// piece is a block with elements on its axes or in its value, or the number of a pair with elements among its agents.
type piece struct {
	field
	link     *pair.Link // of a pair; nil for a block
	elements []int      // that it belongs to
	holds    *holding
	seed     uint64 // the same for pieces that a permutation can exchange
	shape    string // likewise, and for no others

	images  []*piece // the one that belongs to elements e is at base + the sum of e[i]*strides[i]
	strides []int
	base    int
}

// holding says which values of a cell stand for elements.
type holding struct {
	mask   uint64 // the rest of a value is an age
	values []heldValue
}

// heldValue is a value as its blank, plus a multiple of the position of each element that it has.
type heldValue struct {
	blank    uint64
	elements []heldElement
}

type heldElement struct {
	element, stride int
	axis            *axis
}

func (h *heldValue) add(a *axis, position, stride int) {
	if e := a.element(position); e >= 0 {
		h.blank -= uint64(position * stride)
		h.elements = append(h.elements, heldElement{e, stride, a})
	}
}

func holdingOf(a *axis) *holding {
	if a.sort == nil {
		return nil
	}
	h := &holding{mask: 1<<63 - 1, values: make([]heldValue, a.size)}
	for position := range h.values {
		h.values[position].blank = uint64(position)
		h.values[position].add(a, position, 1)
	}
	return h
}

// holdingOfPackets is for the slots of a queue.
func holdingOfPackets(r *route, ageShift uint8) *holding {
	symmetric := slices.ContainsFunc(r.kinds, func(k *packetKind) bool {
		return slices.ContainsFunc(upTo(len(k.axes)), func(i int) bool { return k.strides[i] > 0 && k.axes[i].sort != nil })
	})
	if !symmetric {
		return nil
	}
	h := &holding{mask: 1<<ageShift - 1, values: make([]heldValue, r.codes+2)}
	for v := range h.values {
		h.values[v].blank = uint64(v)
	}
	for _, k := range r.kinds {
		for code := k.first; code < k.first+k.codes; code++ {
			for i, position := range k.positions(code) {
				if k.strides[i] > 0 {
					h.values[1+code].add(k.axes[i], position, k.strides[i])
				}
			}
		}
	}
	return h
}

var errLopsided = errors.New("internal error, please report it with the job: its cells are not as symmetric as its text")

func newSymmetry(m *model, blocks []*block, l layout) (*symmetry, error) {
	s := &symmetry{sorts: m.sorts, moved: make([]uint64, l.stored), numbers: make([]uint64, l.stored), pieceAt: make([][64]*piece, l.stored)}
	tables := map[string][]*piece{}
	for _, b := range blocks {
		first := b.cells[0]
		if len(b.elements) == 0 && first.holds == nil {
			continue
		}
		p := &piece{field: b.field, elements: b.elements, holds: first.holds, shape: fmt.Sprint(each(b.cells, (*cell).pattern))}
		table, seed := fmt.Sprint("part", b.part), p.shape
		if p.holds != nil {
			table = p.shape
		}
		if first.kind == slot && p.holds != nil && m.Job.Network.Order == job.Unordered {
			seed = fmt.Sprint(first.number) // its place in the queue means nothing
		}
		s.add(p, tables, table, seed)
		s.moved[p.word] |= p.bits()
		for bit := range b.width() {
			s.pieceAt[p.word][int(p.shift)+bit] = p
		}
		if p.holds != nil && len(p.holds.values[0].elements) > 0 {
			s.always = append(s.always, p)
		}
	}
	for _, ap := range m.pairs {
		p := &piece{field: ap.number, link: ap.link, elements: m.elementsOf(ap.agents[:]...)}
		if len(p.elements) > 0 {
			p.shape = fmt.Sprint("pair", each(ap.agents[:], m.patternOf))
			s.add(p, tables, p.shape, p.shape)
			s.always, s.numbers[p.word] = append(s.always, p), s.numbers[p.word]|p.bits()
		}
	}
	for _, ch := range m.channels {
		if len(ch.slots) > 1 && ch.slots[0].holds != nil && m.Job.Network.Order == job.Unordered {
			s.queues = append(s.queues, ch)
		}
	}
	if !s.closed() {
		return nil, errLopsided
	}
	s.findRows()
	return s, nil
}

// patternOf is an agent less what a symmetry can change.
func (m *model) patternOf(a agent) agent {
	if m.sorts.ofRole[a.role] != nil {
		a.number = -1
	}
	return a
}

// elementsOf lists those of the agents that are elements.
func (m *model) elementsOf(agents ...agent) (elements []int) {
	for _, a := range agents {
		if a != nobody && m.sorts.ofRole[a.role] != nil {
			elements = append(elements, m.sorts.ofRole[a.role].first+a.number)
		}
	}
	return elements
}

func (s *sorts) sortOf(element int) *sort {
	return s.list[slices.IndexFunc(s.list, func(one *sort) bool { return element < one.first+one.size })]
}

// add enters a piece in the table of images that it shares with others of its name and sorts.
func (s *symmetry) add(p *piece, tables map[string][]*piece, table, seed string) {
	size, index := 1, 0
	for _, e := range p.elements {
		of := s.sortOf(e)
		p.strides, p.base, index = append(p.strides, size), p.base-of.first*size, index+(e-of.first)*size
		size, table = size*of.size, fmt.Sprint(table, "/", of.first)
	}
	if tables[table] == nil {
		tables[table] = make([]*piece, size)
	}
	p.images, p.seed = tables[table], search.Hash([]byte(seed))|1
	p.images[index] = p
	s.pieces = append(s.pieces, p)
}

func (p *piece) image(to []int) *piece {
	index := p.base
	for i, e := range p.elements {
		index += to[e] * p.strides[i]
	}
	return p.images[index]
}

// closed checks that each piece has a place of its own, and an image like it under a swap and a rotation of each sort. Those generate all
// permutations.
func (s *symmetry) closed() bool {
	identity := upTo(s.elements)
	for _, one := range s.list {
		swap, rotation := upTo(s.elements), upTo(s.elements)
		swap[one.first], swap[one.first+1] = one.first+1, one.first
		for i := range one.size {
			rotation[one.first+i] = one.first + (i+1)%one.size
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
