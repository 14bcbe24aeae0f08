package props

import (
	"context"
	"fmt"

	"github.com/sccheck/sccheck/internal/machine"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/internal/sysmem"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

// Check explores the runs of a job until each property is decided. A limit, or the end of the context, is no error:
// the result keeps the runs that were found, and the other verdicts are unknown. It fails for a job that is too big
// for the packed form of its states.
func Check(ctx context.Context, j *job.Job, opts Options) (*Result, error) {
	if opts.MaxMemory == 0 {
		opts.MaxMemory = sysmem.Budget()
	}
	return checkFixed(ctx, j, opts)
}

// checkFixed checks a job whose roles all have a count.
func checkFixed(ctx context.Context, j *job.Job, opts Options) (*Result, error) {
	m, err := machine.New(j, !opts.NoReduction)
	if err != nil {
		return nil, err
	}
	limits := search.Options{
		Goals: m.Goals(), Marks: m.Marks(), Workers: opts.Workers, MaxStates: opts.MaxStates, MaxMemory: opts.MaxMemory,
	}
	if opts.Progress != nil {
		limits.Progress = func(c search.Count) { opts.Progress(Progress(c)) }
	}
	found, err := search.Run(ctx, m, limits)
	if err != nil {
		return nil, err
	}
	r := &Result{Job: j, States: found.States, Transitions: found.Transitions, Exhaustive: found.Exhaustive, Stopped: found.Stopped}
	for goal, p := range j.Properties {
		outcome := Outcome{Property: p}
		switch path := found.Paths[goal]; {
		case path != nil:
			outcome.Verdict = p.Decide(true)
			if outcome.Run, err = confirm(m, j, goal, path); err != nil {
				return nil, fmt.Errorf("internal error, please report it with the job: the run found for %s: %w", p.Name, err)
			}
		case found.Exhaustive:
			outcome.Verdict = p.Decide(false)
		default:
			outcome.Reason = whyStopped(found.Stopped)
		}
		r.Outcomes = append(r.Outcomes, outcome)
	}
	if found.Exhaustive {
		r.Warnings = warnings(j, found.Marked)
	}
	return r, nil
}

// confirm replays a path of the search on the literal model, which has the last word.
func confirm(m *machine.Machine, j *job.Job, goal int, path search.Path) (*trace.Run, error) {
	steps, err := m.Steps(goal, path)
	if err != nil {
		return nil, err
	}
	end, err := world.Replay(j, steps)
	if err != nil {
		return nil, err
	}
	if !end.Shows(j.Properties[goal]) {
		return nil, fmt.Errorf("its %d steps do not show it", len(steps))
	}
	return &trace.Run{Property: j.Properties[goal], End: end}, nil
}

func whyStopped(err error) string {
	switch err {
	case context.DeadlineExceeded:
		return "the limit on time was reached"
	case context.Canceled:
		return "the search was interrupted"
	}
	return err.Error()
}

// warnings reads the marks of an exhaustive search.
func warnings(j *job.Job, marked []bool) []string {
	var list []string
	for i, m := range j.Moves {
		if !marked[i] {
			list = append(list, fmt.Sprintf("move %s is never enabled", m.Name))
		}
	}
	for i, p := range j.Properties {
		if p.Kind == job.Whenever && !marked[len(j.Moves)+i] {
			list = append(list, fmt.Sprintf("property %s is never triggered", p.Name))
		}
	}
	return list
}
