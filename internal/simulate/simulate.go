// Package simulate looks for violations and witnesses with random runs of the literal model, and shrinks what it
// finds. Every budget is a count, so a result depends on the job and the seed alone.
package simulate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/limit"
	"github.com/sccheck/sccheck/internal/sysmem"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

// Options steer a simulation.
type Options struct {
	Seed uint64
	Runs int // 0 for as many as fit in a number of steps that suits the job

	MaxMemory uint64 // in bytes, for the whole process; 0 for most of what is free

	// Share, if above 1, divides that number of steps, for a caller that makes many simulations.
	Share int

	// Wanted, if set, says which properties to look for.
	Wanted func(*job.Property) bool

	// Progress, if set, is called after each run.
	Progress func(runs int)
}

// Result is what a simulation met. A property that no run showed is unknown. Transitions is the number of steps in
// the runs, and States the number of those that could be told apart, as far as they were remembered.
type Result struct {
	props.Result
	Runs int
}

// simulation is what the explorers of a job and of its miniatures share.
type simulation struct {
	Options
	Result
	ctx    context.Context
	cancel context.CancelCauseFunc
	rng    *rand.Rand
	polls  int // calls of stopped
}

// stopped reports whether time or memory has run out. It is asked at every step, and looks at the memory now and then.
func (s *simulation) stopped() bool {
	s.polls++
	if s.polls%32 == 0 && s.ctx.Err() == nil && sysmem.Exceeds(s.MaxMemory) {
		s.cancel(limit.ErrMemory)
	}
	return s.ctx.Err() != nil
}

// Run simulates a job. If ctx ends first, or memory runs out, the result has what was found until then.
func Run(ctx context.Context, j *job.Job, o Options) (*Result, error) {
	start, err := world.Start(j)
	if err != nil {
		return nil, err
	}
	if o.MaxMemory == 0 {
		o.MaxMemory = sysmem.Budget()
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s := &simulation{Options: o, ctx: ctx, cancel: cancel, rng: rand.New(rand.NewPCG(o.Seed, 0))}
	s.Job = j
	x, small := s.newExplorer(start), miniatures(j)
	runs, onBudget := cmp.Or(o.Runs, math.MaxInt), o.Runs == 0
	done := func() bool { return onBudget && len(small) > 0 && !x.missing(anyKind) }
	for _, m := range small {
		if !done() {
			x.learnFrom(m, runs/2/len(small))
		}
	}
	if !done() {
		x.explore(runs-s.Result.Runs, onBudget)
	}
	x.shrinkAll()

	s.Stopped = limit.Reached(ctx)
	for _, p := range j.Properties {
		s.Outcomes = append(s.Outcomes, x.outcome(p))
	}
	s.Warnings = x.warnings()
	return &s.Result, nil
}

func (x *explorer) outcome(p *job.Property) props.Outcome {
	t := x.target(p.Name)
	switch {
	case t != nil && t.best() != nil:
		return props.Outcome{Property: p, Verdict: p.Decide(true), Run: &trace.Run{Property: p, End: t.best()}}
	case t != nil && t.elsewhere != "":
		return props.Outcome{Property: p, Reason: "no run showed it, but one does with " + t.elsewhere}
	}
	return props.Outcome{Property: p, Reason: "no run showed it"}
}

// warnings are signs that the runs say little.
func (x *explorer) warnings() (all []string) {
	for _, m := range x.Job.Moves {
		if !x.made[m.Name] && m.Times != 0 {
			all = append(all, fmt.Sprintf("move %s was never reached", m.Name))
		}
	}
	for _, t := range x.targets {
		if t.best() != nil && !t.shrunk {
			all = append(all, fmt.Sprintf("the run for %s was not shrunk in full", t.property.Name))
		}
	}
	switch {
	case !x.missing(anyKind):
	case x.Stopped != nil:
		all = append(all, fmt.Sprintf("the runs were cut short by a limit or a signal, when the longest had %s", english.Counted(x.deepest, "step")))
	case x.unfinished != nil:
		all = append(all, fmt.Sprintf("the longest run was cut short after %d steps, so a later fault would be missed; try more runs", x.unfinished.Len()))
	}
	if !x.ended && x.missing(needsEnd) {
		all = append(all, "no run came to a final state, so `finally` and `whenever` were not put to the test; try more runs")
	}
	return all
}

// needsEnd reports whether only a final state can show the property.
func needsEnd(p *job.Property) bool {
	return p.Kind == job.Finally || p.Kind == job.Whenever && !p.Timed
}

// Must is for starting a job whose roles all have a count, which cannot fail.
func Must(s *world.State, err error) *world.State {
	if err != nil {
		panic(err)
	}
	return s
}
