package symmetry

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/search"
)

// rows is a sort whose elements each own some fields, and appear nowhere else. Sorting those rows is all that it takes
// to bring a state to its canonical form.
type rows struct {
	*sorts.Sort
	columns []column
}

// column is the same field of each row.
type column struct {
	fields []cell.Field
	weight uint64
	link   *pair.Link // if the fields are the numbers of its nodes
}

// weigh gives what a field adds to the key of its row.
func (c *column) weigh(value int) uint64 {
	if c.link != nil {
		return c.link.Node(value).Hash * c.weight
	}
	return search.Mix(uint64(value) + c.weight)
}

func (s *Symmetry) findRows() {
	if slices.ContainsFunc(s.pieces, func(p *piece) bool { return len(p.elements) != 1 || p.holds != nil }) {
		return
	}
	for _, one := range s.List {
		r := rows{Sort: one}
		for _, first := range s.pieces {
			if first.elements[0] != one.First {
				continue
			}
			r.columns = append(r.columns, column{lists.Map(first.images, func(p *piece) cell.Field { return p.Field }), first.seed, first.link})
		}
		s.Rows = append(s.Rows, r)
	}
	s.indexRows()
}

// weigh works out the key of each row.
func (r *rows) weigh(s cell.State, keys []uint64) {
	clear(keys)
	for k := range r.columns {
		column := &r.columns[k]
		for e, f := range column.fields[:len(keys)] {
			keys[e] += column.weigh(f.Get(s))
		}
	}
}

// sortRows gives the state with its rows in order of their keys. It may give the same state, or c.out.
func (c *Sorter) sortRows(s cell.State) cell.State {
	out := s
	for i := range c.Rows {
		r := &c.Rows[i]
		keys, order := c.colours[r.First:][:r.Size], c.order[r.First:][:r.Size]
		r.weigh(s, keys)
		low, high := sortByKeys(keys, order)
		if low >= high {
			continue
		}
		if &out[0] == &s[0] {
			out = c.out
			cell.Copy(out, s[:c.stored])
		}
		for k := range r.columns {
			fields := r.columns[k].fields
			for place := low; place < high; place++ {
				from, to := fields[order[place]], fields[place]
				out[to.Word] = out[to.Word]&^to.Bits() | s[from.Word]>>(from.Shift&63)&from.Mask<<(to.Shift&63)
			}
		}
	}
	return out
}

// sortByKeys sorts the keys, stably, and says where each came from. Only those from low up to high have moved.
func sortByKeys(keys []uint64, order []int) (low, high int) {
	low = len(keys)
	for i, key := range keys {
		k := i
		for ; k > 0 && key < keys[k-1]; k-- {
			keys[k], order[k] = keys[k-1], order[k-1]
		}
		keys[k], order[k] = key, i
		if k < i {
			low, high = min(low, k), i+1
		}
	}
	return low, high
}

func (c *Sorter) twinRows(s cell.State) (twins uint64) {
	for i := range c.Rows {
		r := &c.Rows[i]
		var differing uint64 = 1
		for k := range r.columns {
			fields := r.columns[k].fields
			for e := 1; e < len(fields); e++ {
				differing |= uint64(term.Truth(fields[e].Get(s) != fields[e-1].Get(s))) << e
			}
		}
		twins |= ^differing & (1<<r.Size - 1) << r.First
	}
	return twins
}
