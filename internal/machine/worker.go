package machine

import (
	"reflect"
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
	complete  bool     // Load found all of them in the memo; never, with one pair
	places    []place  // for each pair
	busy      []int    // the pairs that have other steps than plain ones
	ticked    []*node  // next's, after a tick
	timely    []turn   // the guarded ones that are enabled in now
	state     []byte
	edits     []search.Edit
	row       row
	ordering

	everEnabled  []bool // for each move of the job
	newlyEnabled []int  // those that the search has yet to be told of

	stepper stepper
	steps   steps
	actions []action
	pair    pair
	packed  []byte

	// With one pair, these take the place of the memo.
	sole     node
	outcomes []*node
	used     int
}

// place is what a worker needs at hand to read and patch the number of one pair.
type place struct {
	known    []*node // the start of the memo's list for the pair's link, which can be read without the lock
	weight   uint64
	offset   uint32 // in now, packed
	shift    uint8
	mirrored bool // in now, an earlier pair has the same steps, up to symmetry
}

// Worker makes a worker for the search.
func (m *Machine) Worker() search.Worker { return m.newWorker() }

func (m *Machine) newWorker() *worker {
	w := &worker{
		Machine: m, now: m.newFrame(), next: m.newFrame(), waits: private[bool](m.bindings),
		options: private[*steps](len(m.pairs)), state: private[byte](m.headSize + 8*len(m.pairs) + 16),
		ordering: m.newOrdering(), everEnabled: private[bool](len(m.job.Moves)),
	}
	w.next.nodes, w.ticked, w.busy = w.now.nodes, w.next.nodes, private[int](len(m.pairs))
	w.edits = private[search.Edit](2*len(m.pairs) + 2)
	w.places = private[place](len(m.pairs))
	for i, p := range m.pairs {
		w.places[i] = place{weight: m.weights[i], shift: p.shift}
	}
	return w
}

// private makes a list that shares no cache line with another worker's, which would cost all that a second core gains.
func private[T any](n int) []T {
	margin := 128/int(reflect.TypeFor[T]().Size()) + 1
	return make([]T, n+2*margin)[margin : margin+n : margin+n]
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
	w.sortAgents()
	_, state := w.pack()
	return slices.Clone(state), nil
}

func (w *worker) Expand(out *search.Sink) error {
	if !w.complete {
		if err := w.workOutOptions(); err != nil {
			return err
		}
	}
	found := w.survey()
	switch {
	case w.memo != nil && len(w.symmetry) == 0:
		found = w.patchSuccessors(found, out)
	case w.star != nil && w.loadRow():
		found = w.slideSuccessors(found, out)
	default:
		found = w.encodeSuccessors(found, out)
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

func (w *worker) workOutOptions() (err error) {
	if w.memo == nil {
		w.options[0], w.used = &w.steps, 0
		return w.branch(&w.steps, w.links[0], &w.sole, &w.pair, w.now.left, w.borrow)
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
