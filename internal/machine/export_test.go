package machine

import (
	"context"

	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// Hash is what the search knows a state by. It fails after an overflow.
func (c *Cursor) Hash() (hash uint64, ok bool) {
	if c.state == nil {
		return 0, false
	}
	_, hash = c.rename(lists.UpTo(c.w.Sorts.Elements))
	return hash, true
}

// NewWithInputs is New, with the choice of not writing out parameters and fields.
func NewWithInputs(j *job.Job, symmetric, useInputs bool) (*Machine, error) {
	return compile(j, options{Options: ground.Options{Symmetric: symmetric, Roomy: true, UseInputs: useInputs}, traced: true})
}

// CountStates searches the whole of a job, and gives a machine for cursors that has room for it.
func CountStates(j *job.Job, symmetric bool, limit int) (*Machine, *search.Result, error) {
	room := newRoom(symmetric)
	for {
		m, err := compile(j, room.clone())
		if err != nil {
			return nil, nil, err
		}
		// One more goal, which is never reached, keeps the search from ending early.
		opts := search.Options{Goals: len(m.Goals) + 1, Marks: m.marks(), Counters: counters, Limits: search.Limits{MaxStates: limit}}
		found, err := search.Run(context.Background(), m, opts)
		if err != nil {
			return nil, nil, err
		}
		if !m.makeRoom(found, room) {
			room.traced = true
			m, err = compile(j, room)
			return m, found, err
		}
	}
}

// SortsRows reports whether each state has just one canonical form.
func (m *Machine) SortsRows() bool { return m.symmetry == nil || m.symmetry.Rows != nil }
