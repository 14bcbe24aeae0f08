package layout

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
)

// Block is stored cells that lie side by side in one word, because a symmetry moves them together: they have the same
// elements on their axes. A cell that holds elements is a block of its own.
type Block struct {
	Cells    []*cell.Cell
	Elements []int
	Part     int // among the blocks of these elements
	cell.Field
}

// Blocks groups the live cells that are stored.
func Blocks(m *ground.Model) (blocks []*Block) {
	var groups [][]*cell.Cell
	index := map[string]int{}
	for _, c := range m.Cells {
		if !c.Live || !c.Kind.Stored() || c.Size == 1 {
			continue
		}
		if c.Holds != nil || len(c.Elements()) == 0 {
			blocks = append(blocks, &Block{Cells: []*cell.Cell{c}, Elements: c.Elements()})
			continue
		}
		key := fmt.Sprint(c.Elements())
		if _, ok := index[key]; !ok {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], c)
	}
	for _, group := range groups {
		slices.SortFunc(group, func(a, b *cell.Cell) int { return slices.Compare(a.Pattern(), b.Pattern()) })
		b := &Block{Elements: group[0].Elements()}
		for _, c := range group {
			if b.Width()+c.Width() > 64 {
				blocks, b = append(blocks, b), &Block{Elements: b.Elements, Part: b.Part + 1}
			}
			b.Cells = append(b.Cells, c)
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// Width counts the bits of all its cells.
func (b *Block) Width() (bits int) {
	for _, c := range b.Cells {
		bits += c.Width()
	}
	return bits
}
