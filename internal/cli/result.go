package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

func about(j *job.Job) string { return strings.TrimSpace(j.Name + "\n" + j.About) }

// grace is how long runs may still be explained once time is up, since a search can use all of it.
const grace = 500 * time.Millisecond

// accounts explains the run of each outcome that has one.
func accounts(ctx context.Context, outcomes []props.Outcome) []explain.Account {
	extended, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	all := make([]explain.Account, len(outcomes))
	for i, o := range outcomes {
		if o.Run != nil {
			all[i] = explain.PropertyContext(extended, o.Run.Property, o.Run.End)
		}
	}
	return all
}

// resultOf words an outcome for the console and the reports. It describes no more of a run than will be shown.
func (r *batchRun) resultOf(j *job.Job, o props.Outcome, account explain.Account) report.Result {
	result := report.Result{
		Name:     o.Property.Name,
		Verdict:  report.Verdict(o.Verdict.String()),
		Expected: report.Verdict(o.Property.Expect.String()),
		Detail:   detail(j, o),
	}
	switch {
	case o.Run == nil:
	case r.files.dir != nil:
		result.Run = account.Report()
	case r.files.wanted() || !r.json:
		result.Run = &report.Run{Chart: account.Chart()}
		result.Run.Chart.Title = ""
	}
	return result
}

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
