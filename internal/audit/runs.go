package audit

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/examples"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

//go:embed jobs/*.yaml
var ownJobs embed.FS

// runs is the runs of a job.
type runs struct {
	job      string // an example, or one of ownJobs
	variant  string
	settings []string
}

func (s schemas) runsOf(job string, settings ...string) runs {
	return s.variantOf(job, "", settings...)
}

func (s schemas) variantOf(job, variant string, settings ...string) runs {
	return runs{job: job, variant: variant, settings: slices.Concat(settings, s.settings)}
}

func (r runs) load() (*job.Job, error) {
	text, found := examples.Source(r.job)
	if !found {
		var err error
		if text, err = ownJobs.ReadFile("jobs/" + r.job + ".yaml"); err != nil {
			return nil, err
		}
	}
	file, err := job.Parse(r.job, text)
	if err != nil {
		return nil, err
	}
	return file.Job(r.variant, r.settings...)
}

// keep checks one of the job's properties on all its runs, as `sccheck check` does.
func (r runs) keep(property string) Check {
	return func(ctx context.Context) (Evidence, error) {
		j, err := r.load()
		if err != nil {
			return Evidence{}, err
		}
		result, err := props.Check(ctx, j, props.Options{Workers: 1})
		if err != nil {
			return Evidence{}, err
		}
		for _, outcome := range result.Outcomes {
			switch {
			case outcome.Property.Name != property:
			case outcome.Verdict == job.Holds:
				return Evidence{Cases: result.States}, nil
			case outcome.Run != nil:
				return Evidence{result.States, violation(outcome.Run)}, nil
			default:
				return Evidence{}, fmt.Errorf("no run decides %s: %s", property, outcome.Reason)
			}
		}
		return Evidence{}, r.lacks(property)
	}
}

// upTo looks for a fault in every run of at most so many steps. It runs the job literally, so the fault can be one
// that no property of a job expresses.
func (r runs) upTo(steps int, fault func(*world.State) string) Check {
	return func(ctx context.Context) (Evidence, error) {
		all, err := r.space(steps)
		if err != nil {
			return Evidence{}, err
		}
		all.show = func(end *world.State, fault string) *Counterexample {
			return told(explain.Account{End: end, Cause: fault, Marked: []int{end.Len()}}, nil)
		}
		return all.search(ctx, fault)
	}
}

// keepUpTo checks one of the job's properties on those runs of at most so many steps in which each step is allowed.
// A step is judged by the state that it leads to.
func (r runs) keepUpTo(steps int, property string, allowed func(next *world.State) bool) Check {
	return func(ctx context.Context) (Evidence, error) {
		all, err := r.space(steps)
		if err != nil {
			return Evidence{}, err
		}
		p := all.root.Job().Property(property)
		if p == nil {
			return Evidence{}, r.lacks(property)
		}
		all.next = func(s *world.State) []*world.State {
			return slices.DeleteFunc(successors(s), func(next *world.State) bool { return !allowed(next) })
		}
		all.show = func(end *world.State, _ string) *Counterexample { return violation(&trace.Run{Property: p, End: end}) }
		return all.search(ctx, func(s *world.State) string {
			if s.Shows(p) {
				return property
			}
			return ""
		})
	}
}

func (r runs) lacks(property string) error {
	return fmt.Errorf("job %s does not check %s", r.job, property)
}

func (r runs) space(steps int) (space[*world.State], error) {
	j, err := r.load()
	if err != nil {
		return space[*world.State]{}, err
	}
	start, err := world.Start(j)
	return space[*world.State]{root: start, depth: steps, next: successors}, err
}

func violation(run *trace.Run) *Counterexample {
	return told(explain.Property(run.Property, run.End), run)
}

func told(account explain.Account, run *trace.Run) *Counterexample {
	page := account.Report()
	return &Counterexample{Chart: page.Chart, States: page.States, Run: run}
}

func successors(s *world.State) []*world.State {
	return slices.DeleteFunc(slices.Collect(s.Successors()), func(next *world.State) bool {
		return next.Event().Step.Kind == world.Tick && s.Quiet() && s.TimeHasRunOut() // nothing depends on this tick
	})
}
