package cli

import (
	"fmt"
	"strings"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/trace"
)

func about(j *job.Job) string { return strings.TrimSpace(j.Name + "\n" + j.About) }

// resultOf words an outcome for the console and the reports.
func resultOf(j *job.Job, o props.Outcome) report.Result {
	r := report.Result{
		Name:     o.Property.Name,
		Verdict:  report.Verdict(o.Verdict.String()),
		Expected: report.Verdict(o.Property.Expect.String()),
		Detail:   detail(j, o),
	}
	if o.Run != nil {
		r.Run = describe(o.Run)
	}
	return r
}

func describe(run *trace.Run) *report.Run { return explain.Property(run.Property, run.End).Report() }

// detail says what the verdict alone does not.
func detail(j *job.Job, o props.Outcome) string {
	var parts []string
	if o.Verdict == job.Violated && o.Run == nil {
		parts = append(parts, "no run reaches it")
	}
	switch role := j.AnyRole(); {
	case o.Verdict == job.Unknown:
		return o.Reason
	case role == nil:
	case o.Run != nil:
		parts = append(parts, fmt.Sprintf("with %s, the fewest that show it", counted(o.Agents, role.Name)))
	case o.Agents > 0:
		parts = append(parts, fmt.Sprintf("for any number of %s, by a cutoff at %d", plural(role.Name), o.Agents))
	}
	return strings.Join(parts, ", ")
}
