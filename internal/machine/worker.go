package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/world"
)

// worker has the scratch space for expanding states.
type worker struct {
	*Machine
	now, next frame
	sum       uint64   // now's hash, before the last mixing
	waits     []bool   // next's pending bits, when they differ from now's
	options   []*steps // for each pair of now
	places    []place  // likewise
	timely    []turn   // the guarded ones that are enabled in now
	state     []byte
	edits     []search.Edit
	ordering

	everEnabled  []bool // for each move of the job
	newlyEnabled []int  // those that the search has yet to be told of

	stepper stepper
	actions []action
	pair    pair
	packed  []byte

	// With one pair, these take the place of the memo.
	sole      node
	soleSteps steps
	outcomes  []*node
	used      int
}

// place is what a worker needs at hand to read and patch the number of one pair.
type place struct {
	known    []*node // the start of the memo's list for the pair's link, which can be read without the lock
	weight   uint64
	offset   int // in now, packed
	shift    uint8
	mirrored bool // in now, an earlier pair has the same steps, up to symmetry
}

// Worker makes a worker for the search.
func (m *Machine) Worker() search.Worker { return m.newWorker() }

func (m *Machine) newWorker() *worker {
	w := &worker{
		Machine: m, now: m.newFrame(), next: m.newFrame(), waits: make([]bool, m.bindings),
		options: make([]*steps, len(m.pairs)), state: make([]byte, m.headSize()+8*len(m.pairs)+16),
		ordering: m.newOrdering(), everEnabled: make([]bool, len(m.job.Moves)),
	}
	for i, p := range m.pairs {
		w.places = append(w.places, place{weight: m.weights[i], shift: p.shift})
	}
	return w
}

// start makes w.next the initial state.
func (w *worker) start(keep func(*link, *pair, world.Kind) *node) {
	for i, p := range w.pairs {
		w.next.nodes[i] = keep(p.link, &pair{cells: make([]int32, p.link.cells), names: fresh}, world.Tick)
	}
	w.next.left, w.next.truths = w.budget, w.truths(w.next.nodes)
	w.watch(make([]bool, w.bindings))
}

func (w *worker) Initial() ([]byte, error) {
	if w.memo == nil {
		w.start(w.borrow)
	} else {
		w.start(w.intern)
	}
	state, _ := w.encode()
	return slices.Clone(state), nil
}

func (w *worker) Expand(out *search.Sink) error {
	if err := w.lookUpOptions(); err != nil {
		return err
	}
	var found findings
	if w.memo != nil && len(w.symmetry) == 0 {
		found = w.patchSuccessors(out)
	} else {
		found = w.encodeSuccessors(out)
	}
	goals := w.stateGoals
	if found.final() || found.faults != 0 || found.flags&(unshared|unequal) != 0 {
		goals = w.allGoals
	}
	for _, goal := range goals {
		if out.Wants(goal) && w.reaches(goal, found) {
			out.Reach(goal)
		}
	}
	for _, move := range w.newlyEnabled {
		out.Mark(move)
	}
	w.newlyEnabled = w.newlyEnabled[:0]
	for _, mon := range w.monitors {
		if mark := w.triggerMark(mon); !out.Marked(mark) && mon.triggered(&w.now) {
			out.Mark(mark)
		}
	}
	return nil
}

// encodeSuccessors packs each successor whole.
func (w *worker) encodeSuccessors(out *search.Sink) findings {
	w.findMirrors()
	visit := func(pair int, e *edge) {
		if e == ticking || e != idle && !w.places[pair].mirrored {
			state, hash := w.encode()
			out.Add(hash, state)
		}
	}
	w.plainSuccessors(visit)
	return w.otherSuccessors(visit)
}

// patchSuccessors is for states whose pairs keep their places. Most successors then differ from w.now in one number.
func (w *worker) patchSuccessors(out *search.Sink) findings {
	visit := func(pair int, e *edge) {
		if e.flip != 0 && w.next.left == w.now.left && (!e.disturbs || slices.Equal(w.next.pending, w.now.pending)) {
			w.edits = append(w.edits, w.places[pair].edit(w.sum, e))
		} else if e != idle {
			state, hash := w.encode()
			out.Add(hash, state)
		}
	}
	edits, widens := w.edits[:0], false
	for i, options := range w.options {
		widens = widens || options.widens
		for k := range options.plain {
			edits = append(edits, w.places[i].edit(w.sum, &options.plain[k]))
		}
	}
	if w.edits = edits; widens {
		w.edits = edits[:0]
		w.plainSuccessors(visit)
	}
	found := w.otherSuccessors(visit)
	out.AddEdits(w.edits)
	return found
}

func (p *place) edit(sum uint64, e *edge) search.Edit {
	return search.Edit{Hash: search.Mix(sum + e.delta*p.weight), At: uint32(p.offset), Flip: e.flip}
}

// lookUpOptions also makes w.next the same as w.now.
func (w *worker) lookUpOptions() (err error) {
	if w.memo == nil {
		w.options[0], w.used, w.next.nodes[0] = &w.soleSteps, 0, &w.sole
		return w.branch(&w.soleSteps, w.links[0], &w.sole, &w.pair, w.now.left, w.borrow)
	}
	for i, n := range w.now.nodes {
		options := n.steps.Load()
		if options == nil {
			if options, err = w.memoise(w.pairs[i].link, n); err != nil {
				return err
			}
		}
		w.options[i], w.next.nodes[i] = options, n
	}
	return nil
}

// borrow gives a node that lasts until the next state is expanded. Only monitors and timely moves look into one.
func (w *worker) borrow(l *link, p *pair, kind world.Kind) *node {
	if w.used == len(w.outcomes) {
		w.outcomes = append(w.outcomes, &node{})
	}
	n := w.outcomes[w.used]
	w.used++
	n.packed = l.pack(n.packed[:0], p)
	n.hash = search.Hash(n.packed)
	if len(w.monitors) > 0 || kind == world.Tick && l.timely {
		l.describe(n, p)
	}
	return n
}
