package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

// A search can use all of its time, so the telling of its runs gets a little more.
const (
	culpritGrace = 500 * time.Millisecond
	wrapUp       = 2 * time.Second
)

// mostCharted is the most steps, ticks aside, in a chart that is printed or put in a report. Nobody reads a longer
// one, and the reports must be quick to write after a limit or a signal.
const mostCharted = 2_000

// A story is what there was time and memory to tell of a run.
type story struct {
	account  explain.Account
	run      *report.Run // nil if it has no chart
	pictures []picture
	gap      string // what is missing, and why
}

// stories tells the run of each outcome that has one. The context is that of the search.
func (r *batchRun) stories(ctx context.Context, outcomes []props.Outcome) []story {
	blaming, stopBlaming := limit.Grace(ctx, culpritGrace)
	defer stopBlaming()
	late, stopLate := limit.Grace(ctx, wrapUp)
	defer stopLate()
	late, stopWatch := r.withinMemory(late)
	defer stopWatch()
	defer context.AfterFunc(late, stopBlaming)()

	all := make([]story, len(outcomes))
	for i, o := range outcomes {
		if o.Run != nil {
			all[i] = r.story(late, blaming, o.Run)
		}
	}
	return all
}

// story tells a run until ctx ends. It looks for culprits only until blaming does.
func (r *batchRun) story(ctx, blaming context.Context, run *trace.Run) story {
	account, err := limit.Await(ctx, func() (explain.Account, error) {
		return explain.PropertyContext(blaming, run.Property, run.End), nil
	})
	if err != nil {
		gap := fmt.Sprintf("its run of %s was not explained, since %s", counted(run.Len(), "step"), whyStopped(err))
		return story{account: explain.Account{Cause: unexplained(err)}, gap: gap}
	}
	s, err := limit.Await(ctx, func() (story, error) { return r.illustrate(run, account), nil })
	if err != nil {
		return story{account: account, gap: undrawn(account, "was not drawn, since "+whyStopped(err))}
	}
	return s
}

func unexplained(err error) string {
	return "The run was not explained, since " + whyStopped(err) + "."
}

func undrawn(account explain.Account, why string) string {
	return fmt.Sprintf("its run of %s %s. `sccheck show` draws the file that --out saves.\n%s", counted(account.End.Len(), "step"), why, account.Cause)
}

// illustrate describes no more of a run than will be shown.
func (r *batchRun) illustrate(run *trace.Run, account explain.Account) story {
	s := story{account: account}
	if r.files.dir != nil {
		s.pictures = draw(account.Chart())
	}
	switch {
	case stepsButTicks(run.End) > mostCharted:
		s.gap = undrawn(account, "is too long to draw here")
	case r.files.dir != nil:
		s.run = account.Report()
	case r.files.wanted() || !r.json:
		s.run = &report.Run{Chart: account.Chart()}
		s.run.Chart.Title = ""
	}
	return s
}

func stepsButTicks(end *world.State) int { return end.Len() - int(end.Tick()) }
