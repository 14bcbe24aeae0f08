package machine

import (
	"reflect"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/odometer"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// worker has the scratch space for expanding states. It gives successors to a search, or to a cursor's tracer.
type worker struct {
	*Machine
	out   *search.Sink
	trace *tracer

	now     state
	arrived state // now, once a packet has arrived and before its handler
	next    state
	trial   state // for finding out whether a move is enabled
	packed  []byte
	sorter  *sorter // nil without symmetry

	twins  uint64 // among the elements of now
	found  findings
	timely []*turn // that are enabled in now
	faults faults  // of the step that is being taken

	marked     []bool
	probes     []*way // of the free moves that have yet to be cut off
	choices    odometer.Odometer
	pairWorker pair.Worker
	err        error
	_          [64]byte // keeps the next worker's fields off the cache line
}

// findings are what the steps of a state say about it.
type findings struct {
	urgency job.Urgency // the greatest of an enabled move
	faults  faults
}

// Worker makes a worker for the search.
func (m *Machine) Worker() search.Worker { return m.newWorker() }

func (m *Machine) newWorker() *worker {
	w := &worker{
		Machine: m, now: private[uint64](m.words), arrived: private[uint64](m.words), next: private[uint64](m.words),
		trial: private[uint64](m.words), packed: private[byte](8*m.stored + 5*len(m.pairs) + 32),
		marked: private[bool](m.marks()), probes: slices.Clone(m.model.probes),
	}
	if m.symmetry != nil {
		w.sorter = newSorter(m.symmetry, m.layout)
	}
	return w
}

// private makes a list that shares no cache line with another worker's, which would cost all that a second core gains.
func private[T any](n int) []T {
	margin := 128/int(reflect.TypeFor[T]().Size()) + 1
	return make([]T, n+2*margin)[margin : margin+n : margin+n]
}

// start makes w.next the initial state.
func (w *worker) start(node func(p *agentPair) *pair.Node) {
	copy(w.next, w.initial)
	for _, p := range w.pairs {
		copy(w.next[p.word:], node(p).Words)
	}
	for _, code := range w.tasks {
		w.run(code, w.next)
	}
}

func (w *worker) Initial() ([]byte, error) {
	w.start(func(p *agentPair) *pair.Node { return w.pairWorker.Start(p.link, false) })
	_, packed := w.pack(w.canonical(w.next))
	return slices.Clone(packed), nil
}

func (w *worker) canonical(s state) state {
	if w.sorter == nil {
		return s
	}
	return w.sorter.canonical(s)
}

func (w *worker) Expand(out *search.Sink) error {
	if w.out != out {
		w.out = out
	}
	if w.sorter != nil {
		w.twins = w.sorter.twins(w.now)
	}
	w.takeSteps()
	w.probe()
	final := w.final()
	for i := range w.tests {
		if !out.Wants(i) {
			continue
		}
		if w.reaches(i, final, w.found.faults) {
			out.Reach(i)
		}
		if mark := w.triggerMark(i); !w.marked[mark] && w.tests[i].trigger.holds(w.now) {
			w.mark(mark)
		}
	}
	return w.err
}

func (w *worker) mark(mark int) {
	if w.marked[mark] {
		return
	}
	w.marked[mark] = true
	if w.out != nil {
		w.out.Mark(mark)
	}
}

// final needs the steps of w.now to have been taken.
func (w *worker) final() bool { return w.found.urgency == job.Optional && w.resting.holds(w.now) }

// reaches reports whether w.now shows a property, or one of the faults does.
func (w *worker) reaches(goal int, final bool, made faults) bool {
	t := &w.tests[goal]
	return made&w.goals[goal].fault != 0 || t.always.holds(w.now) || final && t.atEnd.holds(w.now) ||
		w.found.urgency != job.Immediate && t.atEase.holds(w.now)
}
