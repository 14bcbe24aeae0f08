package machine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
)

const maxWords = 1 << 16

var errWide = pair.TooBig("one state takes more than 512 KB")

// layout is the extent of each part of a state, in words.
type layout struct {
	stored int // the cells that are stored
	bytes  int // that those take
	copied int // those, the pairs and the inputs: all that a step takes over from the state before
	words  int // and the saved values

	filled []int // the bits that are taken in each stored word
}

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
	word := max(len(l.filled)-4, 0)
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

// layOut gives each live cell its field.
func (m *model) layOut(blocks []*block) (layout, error) {
	l := layout{filled: []int{0}}
	slices.SortStableFunc(blocks, func(a, b *block) int { return cmp.Compare(b.width(), a.width()) })
	for _, b := range blocks {
		b.field = l.place(b.width())
		shift := b.shift
		for _, c := range b.cells {
			c.field = field{b.word, shift, 1<<c.width() - 1}
			shift += uint8(c.width())
		}
	}
	l.stored = len(l.filled)
	l.bytes = 8*(l.stored-1) + (l.filled[l.stored-1]+7)/8

	for _, p := range m.pairs {
		for _, c := range p.facts {
			if c.live {
				word, shift := p.link.Place(c.fact, c.size-1)
				c.field = field{word, uint8(shift), 1<<c.width() - 1}
			}
		}
	}
	l.copied = l.stored
	for _, p := range m.pairs {
		p.word, l.copied = l.copied, l.copied+p.link.Words()
		for _, c := range p.facts {
			c.word += p.word
		}
	}
	l.copied = m.placeScratch(input, l.copied)
	l.words = m.placeScratch(saved, l.copied)
	if l.words > maxWords {
		return l, errWide
	}
	return l, nil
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
