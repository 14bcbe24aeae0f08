package cli

import (
	"fmt"
	"strings"

	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

func about(j *job.Job) string { return strings.TrimSpace(j.Name + "\n" + j.About) }

// resultOf words an outcome for the console and the reports.
func resultOf(j *job.Job, o props.Outcome, told story) report.Result {
	return report.Result{
		Name:     o.Property.Name,
		Verdict:  report.Verdict(o.Verdict.String()),
		Expected: report.Verdict(o.Property.Expect.String()),
		Detail:   detail(j, o, told),
		Run:      told.run,
	}
}

// detail says what the verdict alone does not.
func detail(j *job.Job, o props.Outcome, told story) string {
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
	if told.gap != "" {
		parts = append(parts, told.gap)
	}
	return strings.Join(parts, ", ")
}
