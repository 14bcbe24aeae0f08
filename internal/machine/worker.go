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
	sorted    frame    // next, with its agents in order
	waits     []bool   // next's pending bits, when they differ from now's
	options   []*steps // for each pair of now
	enabled   []turn   // in now
	order     [][]int  // for each role, the agent of next at each place of sorted
	keys      []uint64
	mirrored  []bool // for each pair of now: an earlier pair has the same steps, up to symmetry
	state     []byte

	loaded  []byte // now, packed
	offsets []int  // of each pair's number in it
	sum     uint64 // its hash, before the last mixing

	stepper stepper
	actions []action
	pair    pair
	packed  []byte
	known   [][]*node // for each link, the start of the memo's nodes

	// With one pair, these take the place of the memo.
	sole      node
	soleSteps steps
	outcomes  []*node
	used      int
}

// Worker makes a worker for the search.
func (m *Machine) Worker() search.Worker { return m.newWorker() }

func (m *Machine) newWorker() *worker {
	w := &worker{
		Machine: m, now: m.newFrame(), next: m.newFrame(), sorted: m.newFrame(), waits: make([]bool, m.bindings),
		options: make([]*steps, len(m.pairs)), known: make([][]*node, len(m.links)),
		mirrored: make([]bool, len(m.pairs)), offsets: make([]int, len(m.pairs)), state: make([]byte, 0, 64), loaded: make([]byte, 0, 64),
	}
	w.order = m.identity()
	return w
}

// start makes w.next the initial state.
func (w *worker) start(keep func(*link, *pair, world.Kind) *node) {
	for i, p := range w.pairs {
		w.next.nodes[i] = keep(p.link, &pair{cells: make([]int32, p.link.cells), names: fresh}, world.Tick)
	}
	w.next.left = w.budget()
	w.watch(make([]bool, w.bindings))
}

func (w *worker) Initial() ([]byte, error) {
	if w.memo == nil {
		w.start(w.borrow)
	} else {
		w.start(w.intern)
	}
	state, _ := w.encode(nil, w.canonical())
	return state, nil
}

func (w *worker) Expand(out *search.Sink) error {
	if err := w.lookUpOptions(); err != nil {
		return err
	}
	w.findMirrors()
	patches := w.memo != nil && len(w.symmetry) == 0
	found := w.successors(func(pair int, e *edge) {
		if e == idle || pair >= 0 && (w.mirrored[pair] || patches && w.sameHead(e) && w.patch(pair, e.to, out)) {
			return
		}
		var hash uint64
		w.state, hash = w.encode(w.state[:0], w.canonical())
		out.Add(hash, w.state)
	})
	goals := w.stateGoals
	if found.final || found.faults != 0 || found.flags&(unshared|unequal) != 0 {
		goals = w.allGoals
	}
	for _, goal := range goals {
		if out.Wants(goal) && w.reaches(goal, found) {
			out.Reach(goal)
		}
	}
	for _, t := range w.enabled {
		out.Mark(t.move.number)
	}
	for _, mon := range w.monitors {
		if mark := w.triggerMark(mon); !out.Marked(mark) && mon.triggered(&w.now) {
			out.Mark(mark)
		}
	}
	return nil
}

// sameHead reports whether an edge has left the budgets and the pending bits as they were.
func (w *worker) sameHead(e *edge) bool {
	return w.next.left == w.now.left && (!e.disturbs || slices.Equal(w.next.pending, w.now.pending))
}

func (w *worker) lookUpOptions() (err error) {
	if w.memo == nil {
		w.options[0], w.used = &w.soleSteps, 0
		return w.branch(&w.soleSteps, w.links[0], &w.sole, &w.pair, w.now.left, w.borrow)
	}
	for i, n := range w.now.nodes {
		if w.options[i] = n.steps.Load(); w.options[i] == nil {
			if w.options[i], err = w.memoise(w.pairs[i].link, n); err != nil {
				return err
			}
		}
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
