package machine

import "slices"

// rows is a sort whose elements each own some fields, and appear nowhere else. Sorting those rows is all that it takes
// to bring a state to its canonical form.
type rows struct {
	*sort
	columns []column
	keyed   int // the first columns, which say all that the others do
}

// column is the same field of each row.
type column struct {
	fields []field
	weight uint64
}

func (s *symmetry) findRows() {
	if slices.ContainsFunc(s.pieces, func(p *piece) bool { return len(p.elements) != 1 || p.holds != nil }) {
		return
	}
	for _, one := range s.list {
		r := rows{sort: one}
		var rest []column
		for _, first := range s.pieces {
			if first.elements[0] != one.first {
				continue
			}
			r.columns = append(r.columns, column{each(first.images, func(p *piece) field { return p.field }), first.seed})
			for word := 1; word < first.words; word++ { // a node's number and facts follow from its hash
				rest = append(rest, column{fields: each(first.images, func(p *piece) field { return field{p.word + word, 0, p.mask} })})
			}
		}
		r.keyed, r.columns = len(r.columns), append(r.columns, rest...)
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
		for k := range r.columns[:r.keyed] {
			weight := r.columns[k].weight
			for e, f := range r.columns[k].fields[:len(keys)] {
				keys[e] = keys[e] + s[f.word]>>(f.shift&63)&f.mask*weight
				keys[e] ^= keys[e] >> 32
			}
		}
		low, high := sortByKeys(keys, order)
		if low >= high {
			continue
		}
		if &out[0] == &s[0] {
			out = c.out
			copyState(out, s[:c.copied])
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
