// Package cell is the parts of a packed state: small numbers, each with its place among the state's words.
package cell

// Cell is a field of a state. It holds a number from 0 to size-1.
type Cell struct {
	*Family
	at   []int // its position on each of the family's axes
	Live bool  // something depends on its value
	Field
}

// Elements lists those on a cell's axes.
func (c *Cell) Elements() (list []int) {
	for i, a := range c.axes {
		if e := a.Element(c.at[i]); e >= 0 {
			list = append(list, e)
		}
	}
	return list
}

// Pattern is a cell's family and positions, less what a symmetry can change.
func (c *Cell) Pattern() []int {
	pattern := []int{c.Number}
	for i, a := range c.axes {
		position := c.at[i]
		if a.Element(position) >= 0 {
			position = -1
		}
		pattern = append(pattern, position)
	}
	return pattern
}

// Small is the greatest size of a cell that is read through tables. A set of its values fits in a word.
const Small = 64
