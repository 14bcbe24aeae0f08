// Package report writes verdicts and their runs as one self-contained HTML page, and as JUnit XML.
//
// It takes plain data. Every string may be a user's raw text: both outputs escape it.
package report

import "github.com/sccheck/sccheck/internal/chart"

// A Report is everything that one command found. For a single run, give it one section with one result.
type Report struct {
	Title    string  // the page's heading
	Summary  string  // the line that agrees with the exit code
	Counts   []Count // figures for the first screen
	Sections []Section

	// Tabulate opens the page with a table for each job, in place of the list of violations. It has a row for each of
	// the job's sections, headed by its Variant, and a column for each name of a result. A cell leads to its run.
	Tabulate bool

	// SkipUnknown makes JUnit count an unknown verdict as skipped, not as an error: random runs prove nothing.
	SkipUnknown bool
}

// A Count is a figure, such as 7 "claims fail as printed".
type Count struct {
	Number  int
	Of      string
	Verdict Verdict // of what is counted, which gives its colour; or ""
}

// A Section is one job or variant, or one paper of an audit.
type Section struct {
	Job      string
	Variant  string   // "" for the job as written
	About    string   // free text, such as the job's own name and description
	Bounds   []string // what the verdicts hold under, a line each
	Warnings []string
	Stats    string  // as in "11,340 states, all explored"
	Seconds  float64 // for JUnit only, so that the page does not change from run to run
	Error    string  // why the job could not be checked, if it could not
	Results  []Result
}

// A Verdict is what was found about a property.
type Verdict string

// The verdicts.
const (
	Holds    Verdict = "holds"
	Violated Verdict = "violated"
	Unknown  Verdict = "unknown"
)

// A Result is the verdict on one property or claim.
type Result struct {
	Name     string
	Verdict  Verdict
	Expected Verdict  // "" if nothing was expected
	Wording  string   // if set, it replaces the usual words for the outcome
	Detail   string   // free text, such as the property's expression or why the verdict is unknown
	Claim    string   // what was claimed; shown in the table of verdicts, and again above the run
	Repair   string   // what mends the fault; shown likewise
	Files    []string // saved files to link to: slash-separated paths from the page's folder
	Run      *Run     // nil if there is none
}

// A Run is a counterexample or a witness.
type Run struct {
	Chart  chart.Chart // its caption is the cause
	States []State     // the initial state, then one after each of the chart's rows; or none at all
	Unit   string      // what a row's Step counts, such as "message"; "" for "step"
}

// A State is what the agents have on record at one moment.
type State struct {
	Agents []Agent // the same agents in every state of a run; those with no variables that never crash may be left out
	Pairs  []Pair  // likewise the same pairs, the one that matters most first
}

// An Agent is what one agent holds by itself. The page marks what differs from the state before.
type Agent struct {
	Name      string
	Down      bool
	Variables []chart.Field // the same names in every state, with one for each cell of a table, as in "seen(1)"
}

// A Pair is the records that two agents keep of each other. A line that only one of them has is marked as a
// difference, so word both from the same point of view. Lines that agree up to a colon are shown side by side.
type Pair struct {
	Left, Right Record
	InFlight    bool // a message between the two is on its way, so a difference may yet pass
}

// A Record is what one agent holds.
type Record struct {
	Title string // as in "manager's record of bidder1"
	Lines []string
}

// Name is the job's name, with the variant if there is one.
func (s Section) Name() string {
	if s.Variant == "" {
		return s.Job
	}
	return s.Job + " (" + s.Variant + ")"
}

// Unexpected says whether the verdict is known and against expectation.
func (r Result) Unexpected() bool {
	return r.Verdict != Unknown && r.Expected != "" && r.Verdict != r.Expected
}
