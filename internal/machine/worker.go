package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/odometer"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/symmetry"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// worker has the scratch space for expanding states. It gives successors to a search, a cursor's tracer or a scout.
type worker struct {
	*Machine
	out   *search.Sink
	trace *tracer
	scout *scout

	now     cell.State
	arrived cell.State // now, once a packet has arrived and before its handler
	next    cell.State
	trial   cell.State // for finding out whether a move is enabled
	packed  []byte
	whole   []byte           // the same, after a carried node
	sorter  *symmetry.Sorter // nil without symmetry

	direct bool // see [worker.addDirectly]

	twins    uint64 // among the elements of now
	found    findings
	timely   []*turn       // that are enabled in now
	faults   ground.Faults // of the step that is being taken
	trying   bool          // it is only run to find out whether it is possible
	elements uint64        // likewise

	caches, packetCaches []cache
	stale                bool // the caches have a probe that has done its work
	recording            *recording
	rest                 stepList // the machine's, less the probes that have done their work

	untriggered []int // goals
	marked      []bool
	choices     odometer.Odometer
	pairWorker  pair.Worker
	err         error
	_           [64]byte // keeps the next worker's fields off the cache line
}

// findings are what the steps of a state say about it.
type findings struct {
	urgency job.Urgency // the greatest of an enabled move
	faults  ground.Faults
}

// Worker makes a worker for the search.
func (m *Machine) Worker() search.Worker { return m.newWorker() }

func (m *Machine) newWorker() *worker {
	w := &worker{
		Machine: m, now: lists.Private[uint64](m.Words), arrived: lists.Private[uint64](m.Words), next: lists.Private[uint64](m.Words),
		trial: lists.Private[uint64](m.Words), packed: lists.Private[byte](m.PackedRoom()), marked: lists.Private[bool](m.marks()),
		caches: newCaches(m.partsThat(false)), packetCaches: newCaches(m.partsThat(true)), rest: m.rest,
		direct: m.Short() && m.symmetry == nil,
	}
	w.untriggered = slices.DeleteFunc(lists.UpTo(len(m.Goals)), func(goal int) bool { return m.Goals[goal].Trigger == term.Zero })
	w.rest.probes = slices.Clone(w.rest.probes)
	if m.symmetry != nil {
		w.sorter = symmetry.NewSorter(m.symmetry, m.Layout)
	}
	return w
}

func newCaches(parts []*part) []cache {
	caches := lists.Private[cache](len(parts))
	for i, p := range parts {
		caches[i] = newCache(p)
	}
	return caches
}

// start makes w.next the initial state.
func (w *worker) start(traced bool) {
	copy(w.next, w.initial)
	for _, p := range w.Pairs {
		w.setNode(w.next, p, &pair.Node{}, &w.pairWorker.Start(p.Link, traced).Summary)
	}
	for _, code := range w.tasks {
		w.run(code, w.next)
	}
}

func (w *worker) Initial() ([]byte, error) {
	w.start(false)
	return slices.Clone(w.pack(w.canonical(w.next))), nil
}

// canonical gives a state that can be packed and hashed, but has no facts.
func (w *worker) canonical(s cell.State) cell.State {
	if w.sorter == nil {
		return s
	}
	return w.rehashed(s, w.sorter.Canonical(s))
}

// rehashed gives the sorted form of a state the hash of its nodes, unless it is the state itself.
func (w *worker) rehashed(s, sorted cell.State) cell.State {
	if &sorted[0] != &s[0] {
		w.hashNodes(sorted)
	}
	return sorted
}

// add gives a successor to the search.
func (w *worker) add(s cell.State) {
	if w.scout != nil {
		w.scout.offer(s)
		return
	}
	if w.sorter != nil {
		s = w.rehashed(s, w.sorter.Successor(s))
	}
	if w.Short() && w.carried == nil {
		w.out.AddShort(w.hash(s), s[0], s[1], w.Bytes)
	} else {
		w.out.Add(w.hash(s), w.pack(s))
	}
}

func (w *worker) Expand(out *search.Sink) error {
	if w.out != out {
		w.out, w.pairWorker.Interrupted = out, out.Interrupted
	}
	if w.stale {
		w.emptyCaches()
	}
	if w.sorter != nil {
		w.sorter.SetParent(w.now)
	}
	if !w.proof || !w.takeAmple() {
		if w.sorter != nil {
			w.twins = w.sorter.Twins()
		}
		w.takeSteps()
	}
	if w.err != nil { // some steps are missing, so the state may only seem final
		return w.err
	}
	final, goals := w.final(), w.anywhere
	if final || w.found.faults != 0 {
		goals = w.allGoals
	}
	for _, goal := range goals {
		if out.Wants(goal) && w.reaches(goal, final, w.found.faults) {
			out.Reach(goal)
		}
	}
	w.noteTriggers()
	return nil
}

// final needs the steps of w.now to have been taken.
func (w *worker) final() bool { return w.found.urgency == job.Optional && w.resting.Holds(w.now) }

// reaches reports whether w.now shows a property, or one of the faults does.
func (w *worker) reaches(goal int, final bool, made ground.Faults) bool {
	t := &w.tests[goal]
	return made&w.Goals[goal].Fault != 0 || t.always.Holds(w.now) || final && t.atEnd.Holds(w.now) ||
		w.found.urgency != job.Immediate && t.atEase.Holds(w.now)
}
