package machine

import (
	"context"
	"errors"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/world"
)

// Cursor is a state of the machine that remembers enough of its run to name its steps as package world does. It takes
// the same steps as the search, but slowly, and its agents keep their names.
type Cursor struct {
	w       *worker
	state   state      // nil after an overflow
	flights [][]flight // on each channel that is not in a node, in the order sent
	depth   int32
	key     Key
}

// Key is equal for cursors that will behave alike.
type Key struct {
	hash   uint64
	faults faults // of the run so far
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
	c := &Cursor{w: w, flights: make([][]flight, len(m.channels))}
	w.start(true)
	c.state, c.key.hash = slices.Clone(w.next), m.hash(w.next)
	return c
}

// Key identifies the state.
func (c *Cursor) Key() Key { return c.key }

// View works out the steps of the state, and what it shows.
func (c *Cursor) View() (View, error) {
	w := c.w
	view := View{Shows: make([]bool, len(w.goals))}
	if c.state == nil {
		for i, g := range w.goals {
			view.Shows[i] = g.fault == overflow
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

// steps rebuilds the run along a path that the search found to a goal.
//
// The path goes through canonical forms, and the run must keep its names. So it carries the permutation that turns the
// run's state into the path's.
func (m *Machine) steps(ctx context.Context, goal int, path search.Path) ([]world.Step, error) {
	var steps []world.Step
	c := m.Start()
	renaming, _ := c.rename(upTo(m.sorts.elements))
	follow := func(fits func(next *Cursor) bool) error {
		var next *Cursor
		err := c.each(func(t Transition) {
			if next == nil && fits(t.To) {
				steps, next = append(steps, t.Step), t.To
			}
		})
		if err == nil && next == nil {
			err = errors.New("a path of the search cannot be followed")
		}
		c = next
		return errors.Join(err, ctx.Err())
	}
	for _, want := range path[1:] {
		err := follow(func(next *Cursor) bool {
			if next.state == nil {
				return false
			}
			longer, hash := next.rename(renaming)
			if hash == want {
				renaming = longer
			}
			return hash == want
		})
		if err != nil {
			return nil, err
		}
	}
	if fault := m.goals[goal].fault; fault != 0 {
		c.key.faults = 0
		if err := follow(func(next *Cursor) bool { return next.key.faults&fault != 0 }); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// rename permutes the state and then brings it to its canonical form. It gives the whole permutation, and the hash.
func (c *Cursor) rename(first []int) (whole []int, hash uint64) {
	s := c.w.sorter
	if s == nil {
		return nil, c.key.hash
	}
	copy(s.to, first)
	s.collect(c.state)
	s.permute(c.state)
	c.w.hashNodes(s.out)
	hash = c.w.hash(c.w.canonical(slices.Clone(s.out)))
	second := s.permutation()
	return each(first, func(e int) int { return second[e] }), hash
}
