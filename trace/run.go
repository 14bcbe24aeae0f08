// Package trace is a run as data: its saved form, its explanation and its pictures.
package trace

import (
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// Run is a run of a job, told for the sake of one of its properties.
type Run struct {
	Property *job.Property
	End      *world.State // the last state, which has the job and all earlier states
}

// Len is the number of steps.
func (r *Run) Len() int { return r.End.Len() }

// Steps lists the steps, with every choice that they made.
func (r *Run) Steps() []world.Step {
	steps := make([]world.Step, r.Len())
	for i, s := range r.End.History()[1:] {
		steps[i] = s.Event().Step
	}
	return steps
}
