package machine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/search"
)

const maxWords = 1 << 16

var errWide = pair.TooBig("one state takes more than 512 KB")

// layout is the extent of each part of a state, in words.
type layout struct {
	sparse   int    // counters that are nearly always 0, and are packed as a list of the bits that are set
	hashed   int    // those, and the other stored cells
	lastMask uint64 // the bits of the last of these that are not the number of a node
	stored   int    // those, and the numbers of the nodes
	bytes    int    // that the stored words take, apart from the sparse ones
	nodeHash int    // the word, after the facts, that has a hash of all the nodes; the last stored word if there are none
	lasting  int    // all of the above
	copied   int    // those, and the inputs: all that a step takes over from the state before
	words    int    // and the saved values

	filled []int // the bits that are taken in each word
	closed int   // the words that take no more fields
}

// Counters are sparse if there are this many bits of them, and few enough that the place of each fits in a byte.
const minSparse, maxSparse = 96, 192

// block is stored cells that lie side by side in one word, because a symmetry moves them together: they have the same
// elements on their axes. A cell that holds elements is a block of its own.
type block struct {
	cells    []*cell
	elements []int
	part     int // among the blocks of these elements
	field
}

// place finds a place for a field in one of the last few words.
func (l *layout) place(width int) field {
	word := max(len(l.filled)-4, l.closed)
	for word < len(l.filled) && l.filled[word]+width > 64 {
		word++
	}
	if word == len(l.filled) {
		l.filled = append(l.filled, 0)
	}
	f := field{word, uint8(l.filled[word]), 1<<width - 1}
	l.filled[word] += width
	return f
}

// elements lists those on a cell's axes.
func (c *cell) elements() (list []int) {
	for i, a := range c.axes {
		if e := a.element(c.at[i]); e >= 0 {
			list = append(list, e)
		}
	}
	return list
}

// pattern is a cell's family and positions, less what a symmetry can change.
func (c *cell) pattern() []int {
	pattern := []int{c.number}
	for i, a := range c.axes {
		position := c.at[i]
		if a.element(position) >= 0 {
			position = -1
		}
		pattern = append(pattern, position)
	}
	return pattern
}

// blocks groups the live cells that are stored.
func (m *model) blocks() (blocks []*block) {
	var groups [][]*cell
	index := map[string]int{}
	for _, c := range m.all {
		if !c.live || !c.kind.stored() || c.size == 1 {
			continue
		}
		if c.holds != nil || len(c.elements()) == 0 {
			blocks = append(blocks, &block{cells: []*cell{c}, elements: c.elements()})
			continue
		}
		key := fmt.Sprint(c.elements())
		if _, ok := index[key]; !ok {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], c)
	}
	for _, group := range groups {
		slices.SortFunc(group, func(a, b *cell) int { return slices.Compare(a.pattern(), b.pattern()) })
		b := &block{elements: group[0].elements()}
		for _, c := range group {
			if b.width()+c.width() > 64 {
				blocks, b = append(blocks, b), &block{elements: b.elements, part: b.part + 1}
			}
			b.cells = append(b.cells, c)
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func (b *block) width() (bits int) {
	for _, c := range b.cells {
		bits += c.width()
	}
	return bits
}

// layOut gives each live cell its field. The number of a link's node gets so many bits.
func (m *model) layOut(blocks []*block, numberWidth func(link int) int) (layout, error) {
	var l layout
	slices.SortStableFunc(blocks, func(a, b *block) int { return cmp.Compare(b.width(), a.width()) })
	counters, others, bits := []*block(nil), []*block(nil), 0
	for _, b := range blocks {
		if len(b.cells) == 1 && b.cells[0].kind == inFlight {
			counters, bits = append(counters, b), bits+b.width()
		} else {
			others = append(others, b)
		}
	}
	if minSparse <= bits && bits <= maxSparse {
		l.placeBlocks(counters)
		l.sparse, l.closed, blocks = len(l.filled), len(l.filled), others
	}
	l.filled = append(l.filled, 0)
	l.placeBlocks(blocks)
	l.hashed, l.lastMask = len(l.filled), 1<<l.filled[len(l.filled)-1]-1

	l.closed = l.hashed - 1
	for _, p := range m.pairs {
		p.number = l.place(numberWidth(slices.Index(m.links, p.link)))
	}
	l.stored = len(l.filled)
	l.bytes = 8*(l.stored-l.sparse-1) + (l.filled[l.stored-1]+7)/8

	l.closed = l.stored
	m.placeFacts(&l)
	l.lasting = len(l.filled) + min(len(m.pairs), 1)
	l.nodeHash = l.lasting - 1
	l.copied = m.placeScratch(input, l.lasting)
	l.words = max(m.placeScratch(saved, l.copied), 2) // two are read at once
	if l.words > maxWords {
		return l, errWide
	}
	return l, nil
}

func (l *layout) placeBlocks(blocks []*block) {
	for _, b := range blocks {
		b.field = l.place(b.width())
		shift := b.shift
		for _, c := range b.cells {
			c.field = field{b.word, shift, 1<<c.width() - 1}
			shift += uint8(c.width())
		}
	}
}

func (m *model) placeFacts(l *layout) {
	for _, c := range m.all {
		if c.live && c.kind == pairFact {
			word, shift := c.pair.link.Place(c.fact, c.size-1)
			c.field = field{word, uint8(shift), 1<<c.width() - 1}
		}
	}
	for i, p := range m.pairs {
		p.factFields, p.weight = each(p.link.Widths(), l.place), search.Mix(uint64(i))|1
		for _, c := range p.facts {
			if c.live {
				c.word, c.shift = p.factFields[c.word].word, c.shift+p.factFields[c.word].shift
			}
		}
	}
}

func (m *model) placeScratch(kind familyKind, first int) (end int) {
	end = first
	for _, c := range m.all {
		if c.kind == kind {
			c.field, end = field{first + c.subject, 0, 1<<c.width() - 1}, max(end, first+c.subject+1)
		}
	}
	return end
}
