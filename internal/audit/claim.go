// Package audit holds the claims of the two papers, each with the check that decides it.
package audit

import (
	"context"
	"slices"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/trace"
)

// Paper is the title of a paper.
type Paper string

// The papers.
const (
	Semantics Paper = "Conversational Semantics with Social Commitments"
	Lattice   Paper = "Using a Performative Subsumption Lattice to Support Commitment-based Conversations"
)

// Claim is something that a paper asserts or needs. It is worded so that a fault makes it false.
type Claim struct {
	Name    string // unique, and fit to name a file
	Paper   Paper
	Section string // as in "4.2"
	Text    string // a paraphrase, in one sentence
	Reading string // how the paper's words were made exact
	Bounds  string // which cases are tried

	Expect  job.Verdict // as recorded
	Outside bool        // the check drops an assumption that the paper makes, so a violation is no fault of the paper
	Fault   Fault       // what sort of fault a violation is, unless Outside; optional

	Check   Check
	Repair  *Repair // for a claim that is expected to be violated
	Unaided Check   // for one whose reading adds something to the paper: the check without that
}

// Fault is a sort of failure within a paper's assumptions. The sorts do not weigh the same against the paper.
type Fault string

// The sorts of fault.
const (
	Slip         Fault = "a slip in a formula"     // the prose says what was meant
	Gap          Fault = "a case left open"        // neither prose nor formula covers it
	OneReading   Fault = "on one reading only"     // of something that the paper does not define
	Unmodelled   Fault = "a strategy not modelled" // the paper only suggests it, so its details are ours
	Acknowledged Fault = "noted by the authors"    // the audit confirms it
)

// Repair is a change under which a violated claim holds. It is checked within the claim's bounds or wider ones,
// unless its text says otherwise.
type Repair struct {
	Text  string
	Check Check
}

// Check tries cases, the smallest first, until one is a counterexample. If it is cut short, it returns an error.
type Check func(context.Context) (Evidence, error)

// Evidence is what a check has found.
type Evidence struct {
	Cases          int             // how many it tried; with none, nothing holds
	Counterexample *Counterexample // nil if there is none
}

// Counterexample is a smallest case in which a claim is false.
type Counterexample struct {
	Chart chart.Chart // a row for each step; its caption says what is wrong

	States []report.State // if the case is a run of a job: the agents' records at the start and after each step
	Run    *trace.Run     // if it also violates a property of the job, and so can be saved and replayed
}

// Claims lists the claims of both papers, paper by paper.
func Claims() []Claim { return slices.Concat(asPrinted().claims(), latticeClaims()) }
