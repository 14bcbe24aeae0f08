package cli

import (
	"encoding/json"
	"io"
	"math"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/job"
)

// jobLine is a line of --json. Scripts depend on its fields.
type jobLine struct {
	Job         string         `json:"job"`
	Variant     string         `json:"variant"`
	Complete    bool           `json:"complete"`
	States      int            `json:"states"`
	Transitions int            `json:"transitions"`
	Seconds     float64        `json:"seconds"`
	Seed        *uint64        `json:"seed,omitempty"`
	Bounds      []string       `json:"bounds"`
	Warnings    []string       `json:"warnings"`
	Properties  []propertyLine `json:"properties"`
	*stressLine
}

type propertyLine struct {
	Name     string        `json:"name"`
	Verdict  string        `json:"verdict"`
	Expected string        `json:"expected"`
	Steps    *int          `json:"steps"`
	Agents   int           `json:"agents,omitempty"`
	Cause    string        `json:"cause,omitempty"`
	Culprits []culpritLine `json:"culprits,omitzero"`
	Reason   string        `json:"reason,omitempty"`
	Trace    string        `json:"trace,omitempty"`
}

type culpritLine struct {
	Kind  string `json:"kind"`
	Steps []int  `json:"steps"`
}

// replayLine is the line of replay --json.
type replayLine struct {
	Property   string        `json:"property"`
	Reproduced bool          `json:"reproduced"`
	Steps      int           `json:"steps"`
	Cause      string        `json:"cause,omitempty"`
	Culprits   []culpritLine `json:"culprits"`
	Blocked    int           `json:"blocked,omitempty"`
	Reason     string        `json:"reason,omitempty"`
}

// culpritLines is never nil, and nor are their steps.
func culpritLines(account explain.Account) []culpritLine {
	lines := []culpritLine{}
	for _, c := range account.Culprits {
		lines = append(lines, culpritLine{c.Kind.String(), append([]int{}, c.Steps...)})
	}
	return lines
}

func (r *batchRun) printJSON(s report.Section, f finding, told []story) {
	line := jobLine{
		Job: s.Job, Variant: s.Variant, Complete: f.Stopped == nil, States: f.States, Transitions: f.Transitions,
		Seconds: math.Round(s.Seconds*1e6) / 1e6, Seed: f.seed, Bounds: s.Bounds, Warnings: append([]string{}, s.Warnings...),
		stressLine: f.stress,
	}
	for i, o := range f.Outcomes {
		p := propertyLine{Name: o.Property.Name, Verdict: o.Verdict.String(), Expected: o.Property.Expect.String()}
		if o.Verdict == job.Unknown {
			p.Reason = o.Reason
		}
		if o.Run != nil {
			p.Steps, p.Agents, p.Cause, p.Culprits = new(o.Run.Len()), o.Agents, told[i].account.Cause, culpritLines(told[i].account)
		}
		if saved := s.Results[i].Files; len(saved) > 0 {
			p.Trace = r.files.dir.Path(saved[0])
		}
		line.Properties = append(line.Properties, p)
	}
	printLine(r.out, line)
}

func printLine[T jobLine | replayLine | claimLine | foundRepairLine | conformLine | conversationLine](out io.Writer, line T) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(line) // only the writing can fail, and out keeps that error
}
