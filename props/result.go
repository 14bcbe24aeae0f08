// Package props decides the properties of a job by exploring every run of it.
package props

import (
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/trace"
)

// Options tune and limit a check. The zero value uses every core, every reduction, and most of the memory. To limit
// the time, give the context a deadline.
type Options struct {
	Workers     int
	NoReduction bool   // use no symmetry, and no short cuts to a proof
	MaxStates   int    // in one search; 0 for no limit
	MaxMemory   uint64 // in bytes, for the whole process

	// Progress, if set, is called many times a second from the goroutine that called [Check].
	Progress func(Progress)
}

// Progress is how far a search has come.
type Progress struct {
	States, Transitions int
	Depth               int // the length of the runs that are being explored
}

// Result is what a check has established.
type Result struct {
	Job                 *job.Job
	Outcomes            []Outcome // one for each of the job's properties, in order
	States, Transitions int
	Exhaustive          bool     // every state was explored; a search also ends once every verdict is known
	Stopped             error    // why the search was cut short, or nil
	Warnings            []string // signs that a verdict may be hollow
	Hints               []string // on why the search is big, and how to make it smaller

	// These are set only if the search was Exhaustive.
	NeverMade      []*job.Move     // never enabled, or handlers that never ran
	NeverTriggered []*job.Property // of the kind `whenever`
	CutOff         []*job.Move     // in some state, only their `times` kept them from being made
}

// Outcome is the verdict on one property.
type Outcome struct {
	Property *job.Property
	Verdict  job.Verdict
	Run      *trace.Run // a shortest violation, or a shortest witness of a `possible`; nil if there is none
	Reason   string     // why the verdict is unknown

	// Agents is set for a job with a role of any number of agents. With a Run, it is the fewest that show it, and
	// the Run is one of the job with that many. Without, it is the number that decides for all larger ones.
	Agents int
}

// Unexpected reports whether the verdict is known, and is not the one that the job expects.
func (o Outcome) Unexpected() bool { return o.Verdict != job.Unknown && o.Verdict != o.Property.Expect }
