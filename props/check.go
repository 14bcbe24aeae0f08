package props

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/limit"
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
	c := &checker{Options: opts, result: Result{Job: j, Warnings: slices.Clone(j.Warnings)}, triggered: map[string]bool{}}
	c.enabled, c.cutOff = make([]bool, len(j.Moves)), make([]bool, len(j.Moves))
	var open []*Outcome
	c.result.Outcomes = make([]Outcome, len(j.Properties))
	for i, p := range j.Properties {
		c.result.Outcomes[i].Property, open = p, append(open, &c.result.Outcomes[i])
	}
	decide := c.decideFixed
	if j.AnyRole() != nil {
		decide = c.decideAny
	}
	if err := decide(ctx, open); err != nil {
		return nil, err
	}
	for _, o := range open {
		if o.Verdict == job.Unknown && o.Reason == "" {
			o.Reason = whyStopped(c.result.Stopped)
		}
	}
	c.warnOfMessages()
	c.warnOfOverflow()
	c.hintOfWaits()
	return &c.result, nil
}

// checker gathers what one or several searches have shown.
type checker struct {
	Options
	result          Result
	enabled, cutOff []bool          // for each move
	triggered       map[string]bool // properties, by name
	timed           bool            // time could pass in many of the states of a search
}

func (c *checker) decideFixed(ctx context.Context, open []*Outcome) error {
	if err := c.explore(ctx, c.result.Job, open); err != nil || !c.result.Exhaustive {
		return err
	}
	for _, o := range open {
		o.Verdict = o.Property.Decide(o.Run != nil)
	}
	c.warn("")
	return nil
}

// withOnly gives the job with only the open properties, so that a search keeps only what they read.
func withOnly(j *job.Job, open []*Outcome) *job.Job {
	part := *j
	part.Properties = nil
	for _, o := range open {
		part.Properties = append(part.Properties, j.Property(o.Property.Name))
	}
	return &part
}

// explore searches a job whose roles all have a count, and decides the open properties that a run shows.
func (c *checker) explore(ctx context.Context, j *job.Job, open []*Outcome) error {
	r := &c.result
	limits := search.Limits{Workers: c.Workers, MaxStates: c.MaxStates, MaxMemory: c.MaxMemory}
	if c.Progress != nil {
		limits.Progress = func(n search.Count) {
			c.Progress(Progress{States: r.States + n.States, Transitions: r.Transitions + n.Transitions, Depth: n.Depth})
		}
	}
	found, err := machine.Check(ctx, withOnly(j, open), machine.Options{Limits: limits, Reduce: !c.NoReduction})
	if err != nil {
		return err
	}
	r.States, r.Transitions = r.States+found.States, r.Transitions+found.Transitions
	r.Exhaustive, r.Stopped, c.timed = found.Exhaustive, found.Stopped, found.TickShare >= minTickShare
	for i := range j.Moves {
		c.enabled[i], c.cutOff[i] = c.enabled[i] || found.Enabled[i], c.cutOff[i] || found.CutOff[i]
	}
	replaying, cancel := limit.Grace(ctx, confirmGrace)
	defer cancel()
	replaying, stopWatch := limit.Memory(replaying, c.MaxMemory)
	defer stopWatch()
	for _, o := range open {
		p := j.Property(o.Property.Name)
		steps, shown := found.Runs[p]
		c.triggered[p.Name] = c.triggered[p.Name] || shown || found.Triggered[p]
		if !shown {
			continue
		}
		o.Run, err = confirm(replaying, j, p, steps)
		if stopped := limit.Reached(replaying); err != nil && stopped != nil {
			r.Exhaustive, r.Stopped = false, stopped
			o.Reason = fmt.Sprintf("a run of %s seems to show it, but %s while that was being confirmed",
				english.Counted(len(steps), "step"), whyStopped(stopped))
			continue
		}
		if err != nil {
			return fmt.Errorf("internal error, please report it with the job: the run found for %s: %w", p.Name, err)
		}
		o.Verdict = o.Property.Decide(true)
	}
	return nil
}

const (
	confirmGrace = 2 * time.Second // for confirming runs once time is up, since a search can use all of it
	shortRun     = 500             // steps, which are confirmed whatever the limits
)

// confirm replays a run of the machine on the literal model, which has the last word.
func confirm(ctx context.Context, j *job.Job, p *job.Property, steps []world.Step) (*trace.Run, error) {
	end, err := world.Start(j)
	for i := 0; i < len(steps) && err == nil; i++ {
		end, err = end.Apply(steps[i])
		if i >= shortRun {
			err = cmp.Or(err, ctx.Err())
		}
	}
	if err != nil {
		return nil, err
	}
	if !end.Shows(p) {
		return nil, fmt.Errorf("its %d steps do not show it", len(steps))
	}
	return &trace.Run{Property: p, End: end}, nil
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
