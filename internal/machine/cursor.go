package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/world"
)

// Cursor is a state of the machine that remembers enough of its run to name its steps as package world does. It takes
// the same steps as the search, but slowly, and its agents keep their names.
type Cursor struct {
	w       *worker
	state   cell.State // nil after an overflow
	flights [][]flight // on each channel that is not in a node, in the order sent
	depth   int32
	key     Key
}

// Key is equal for cursors that will behave alike.
type Key struct {
	hash   uint64
	faults ground.Faults // of the run so far
}

// Transition is a step and its outcome.
type Transition struct {
	Step world.Step
	To   *Cursor
}

// View is all about one state.
type View struct {
	Transitions []Transition
	Shows       []bool // for each property; one that a step breaks is shown from that step on
	Final       bool
}

var errCrowded = pair.TooBig("one agent can have more than 128 messages on their way to another")

// Start gives the initial state. Cursors of one start must stay on one goroutine.
func (m *Machine) Start() *Cursor {
	w := m.newWorker()
	w.trace = &tracer{w: w}
	c := &Cursor{w: w, flights: make([][]flight, len(m.Channels))}
	w.start(true)
	c.state, c.key.hash = slices.Clone(w.next), m.hash(w.next)
	return c
}

// Key identifies the state.
func (c *Cursor) Key() Key { return c.key }

// View works out the steps of the state, and what it shows.
func (c *Cursor) View() (View, error) {
	w := c.w
	view := View{Shows: make([]bool, len(w.Goals))}
	if c.state == nil {
		for i, g := range w.Goals {
			view.Shows[i] = g.Fault == ground.Overflow
		}
		return view, nil
	}
	if err := c.each(func(t Transition) { view.Transitions = append(view.Transitions, t) }); err != nil {
		return View{}, err
	}
	if slices.Contains(w.marked[w.marks()-len(w.growing):], true) {
		return View{}, errCrowded
	}
	view.Final = w.final()
	for i := range view.Shows {
		view.Shows[i] = w.reaches(i, view.Final, c.key.faults)
	}
	return view, nil
}

func (c *Cursor) each(visit func(Transition)) error {
	c.w.trace.from, c.w.trace.visit = c, visit
	copy(c.w.now, c.state)
	c.w.takeSteps()
	return c.w.err
}
