package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/search"
)

// encodeSuccessors packs each successor whole.
func (w *worker) encodeSuccessors(found findings, out *search.Sink) findings {
	w.findMirrors()
	visit := func(pair int, e *edge) {
		if pair < 0 || !w.places[pair].mirrored {
			w.sortAgents()
			out.Add(w.pack())
		}
	}
	w.plainSuccessors(visit)
	return w.otherSuccessors(found, visit)
}

// patchSuccessors is for states whose pairs keep their places. Most successors then differ from w.now in one number.
func (w *worker) patchSuccessors(found findings, out *search.Sink) findings {
	visit := func(pair int, e *edge) {
		if w.isEdit(e) {
			w.edits = append(w.edits, w.places[pair].edit(e.change))
		} else {
			out.Add(w.pack())
		}
	}
	if found.flags&widens != 0 {
		w.edits = w.edits[:0]
		w.plainSuccessors(visit)
	} else {
		w.firstEdits()
		if found.flags&branching != 0 {
			w.furtherEdits()
		}
	}
	found = w.otherSuccessors(found, visit)
	out.AddEdits(w.sum, w.edits)
	return found
}

// isEdit reports whether the edge that is being visited leaves the head and the length of the state as they are.
func (w *worker) isEdit(e *edge) bool {
	return e.flip != 0 && w.next.left == w.now.left && (!e.disturbs || slices.Equal(w.next.pending, w.now.pending))
}

// firstEdits writes two for each pair, and keeps as many as are real. That beats a loop whose length cannot be guessed.
func (w *worker) firstEdits() {
	edits, places, n := w.edits[:cap(w.edits)], w.places[:len(w.options)], 0
	for i, options := range w.options {
		p, two := &places[i], (*[2]search.Edit)(edits[n:n+2:n+2])
		two[0], two[1] = p.edit(options.first[0]), p.edit(options.first[1])
		n += int(options.firsts)
	}
	w.edits = w.edits[:n]
}

func (w *worker) furtherEdits() {
	for i, options := range w.options {
		for k := int(options.firsts); k < len(options.plain); k++ {
			w.edits = append(w.edits, w.places[i].edit(options.plain[k].change))
		}
	}
}

func (p *place) edit(c change) search.Edit {
	return search.Edit{Delta: c.delta * p.weight, Flip: c.flip, At: p.offset}
}
