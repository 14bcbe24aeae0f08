package machine

import (
	"github.com/sccheck/sccheck/internal/search"
)

// star is the usual shape of a job: one role has several agents, each of them is in one pair, and no monitor binds
// them. A step of such a pair moves one number within a sorted row, and while the row fits in a word that is an edit.
type star struct {
	first, agents int // its pairs
	weight        uint64
}

const maxSpokes = 8 // a word has no room for more

func (m *Machine) findStar() *star {
	if len(m.symmetry) != 1 {
		return nil
	}
	o := m.symmetry[0]
	if o.watched || len(o.strands) != 1 || o.agents > maxSpokes {
		return nil
	}
	return &star{o.strands[0].first, o.agents, o.strands[0].weight}
}

// row is the pairs of a star in w.now.
type row struct {
	numbers uint64 // side by side
	at      uint32 // where they are in the packed state
	keys    [maxSpokes]uint64
	shifts  [maxSpokes + 1]uint8 // of each number, and of their end

	// What it adds to the hash to move each pair up to and including the i-th one place earlier, and each pair before
	// the i-th one place later.
	earlier, later [maxSpokes]uint64
}

// loadRow fails if the numbers do not fit in a word.
func (w *worker) loadRow() bool {
	r, s := &w.row, w.star
	nodes, weights := w.now.nodes[s.first:][:s.agents], w.weights[s.first:][:s.agents]
	r.numbers, r.at = 0, w.places[s.first].offset
	var shift uint8
	for i, n := range nodes {
		if shift+8*n.width > 64 {
			return false
		}
		r.keys[i], r.shifts[i], r.numbers = n.hash*s.weight, shift, r.numbers|n.number<<shift
		if shift += 8 * n.width; i > 0 {
			step := weights[i] - weights[i-1]
			r.earlier[i], r.later[i] = r.earlier[i-1]-n.hash*step, r.later[i-1]+nodes[i-1].hash*step
		}
	}
	r.shifts[len(nodes)] = shift
	return true
}

// slide is the edit for a step of the star's i-th pair, whose new number is as wide as the old.
func (w *worker) slide(i int, e *edge) search.Edit {
	r, s := &w.row, w.star
	key, to := e.to.hash*s.weight, 0
	for _, other := range r.keys[:s.agents] {
		to += truth(other < key)
	}
	to -= truth(r.keys[i] < key)

	width := 8 * e.to.width
	delta, shift := r.later[i]-r.later[to], r.shifts[to]
	if to > i {
		delta, shift = r.earlier[to]-r.earlier[i], r.shifts[to+1]-width
	}
	delta += e.to.hash*w.weights[s.first+to] - (e.to.hash-e.delta)*w.weights[s.first+i]

	below := uint64(1)<<(r.shifts[i]&63) - 1
	rest := r.numbers&below | r.numbers>>(width&63)&^below
	below = uint64(1)<<(shift&63) - 1
	numbers := rest&below | e.to.number<<(shift&63) | rest&^below<<(width&63)
	return search.Edit{Delta: delta, Flip: r.numbers ^ numbers, At: r.at}
}

// slideSuccessors needs the row loaded.
func (w *worker) slideSuccessors(found findings, out *search.Sink) findings {
	w.edits = w.edits[:0]
	s, nodes := w.star, w.now.nodes
	for i := s.first + 1; i < s.first+s.agents; i++ {
		w.places[i].mirrored = nodes[i] == nodes[i-1]
	}
	visit := func(pair int, e *edge) {
		switch {
		case pair >= 0 && w.places[pair].mirrored:
		case !w.isEdit(e):
			w.sortAgents()
			out.Add(w.pack())
		case uint(pair-s.first) < uint(s.agents):
			w.edits = append(w.edits, w.slide(pair-s.first, e))
		default:
			w.edits = append(w.edits, w.places[pair].edit(e.change))
		}
	}
	w.plainSuccessors(visit)
	found = w.otherSuccessors(found, visit)
	out.AddEdits(w.sum, w.edits)
	return found
}
