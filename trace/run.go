// Package trace is a run as data: its saved form, its explanation and its pictures.
package trace

import (
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/pfp"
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

// Shows reports whether the run violates its property or, for a `possible`, witnesses it. A run that a check found
// always does; one that was replayed on an edited job may not.
func (r *Run) Shows() bool { return r.End.Shows(r.Property) }

// Cause says what is to blame for a fault, what came of it, and what is the case at the end of the run, with one
// sentence to a line. It is for people: its wording may change.
func (r *Run) Cause() string { return explain.Property(r.Property, r.End).Cause }

// Meanings says what the utterance of a step amounts to, such as an offer or a release, judged by its speaker's
// record. Steps count from 1. It is nil for a plain message, and for a number that is not that of a `say`.
func (r *Run) Meanings(step int) []pfp.Meaning {
	if step < 1 || step > r.Len() {
		return nil
	}
	return explain.Meanings(r.End.History()[step])
}
