package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/search"
)

// rows is a sort whose elements each own some fields, and appear nowhere else. Sorting those rows is all that it takes
// to bring a state to its canonical form.
type rows struct {
	*sort
	columns []column
}

// column is the same field of each row.
type column struct {
	fields []field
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

func (s *symmetry) findRows() {
	if slices.ContainsFunc(s.pieces, func(p *piece) bool { return len(p.elements) != 1 || p.holds != nil }) {
		return
	}
	for _, one := range s.list {
		r := rows{sort: one}
		for _, first := range s.pieces {
			if first.elements[0] != one.first {
				continue
			}
			r.columns = append(r.columns, column{each(first.images, func(p *piece) field { return p.field }), first.seed, first.link})
		}
		s.rows = append(s.rows, r)
	}
}

// sortRows gives the state with its rows in order of their keys. It may give the same state, or c.out.
func (c *sorter) sortRows(s state) state {
	out := s
	for i := range c.rows {
		r := &c.rows[i]
		keys, order := c.colours[r.first:][:r.size], c.order[r.first:][:r.size]
		clear(keys)
		for k := range r.columns {
			column := &r.columns[k]
			for e, f := range column.fields[:len(keys)] {
				keys[e] += column.weigh(f.get(s))
			}
		}
		low, high := sortByKeys(keys, order)
		if low >= high {
			continue
		}
		if &out[0] == &s[0] {
			out = c.out
			copyState(out, s[:c.stored])
		}
		for k := range r.columns {
			fields := r.columns[k].fields
			for place := low; place < high; place++ {
				from, to := fields[order[place]], fields[place]
				out[to.word] = out[to.word]&^to.bits() | s[from.word]>>(from.shift&63)&from.mask<<(to.shift&63)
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

func (c *sorter) twinRows(s state) (twins uint64) {
	for i := range c.rows {
		r := &c.rows[i]
		var differing uint64 = 1
		for k := range r.columns {
			fields := r.columns[k].fields
			for e := 1; e < len(fields); e++ {
				differing |= uint64(truth(fields[e].get(s) != fields[e-1].get(s))) << e
			}
		}
		twins |= ^differing & (1<<r.size - 1) << r.first
	}
	return twins
}
