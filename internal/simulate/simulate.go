// Package simulate looks for violations and witnesses with random runs of the literal model, and shrinks what it
// finds. Every budget is a count, so a result depends on the job and the seed alone.
package simulate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/trace"
	"github.com/sccheck/sccheck/world"
)

// Options steer a simulation.
type Options struct {
	Seed uint64
	Runs int // 0 for as many as fit in a number of steps that suits the job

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

// simulation is what the hunts in a job and in its miniatures share.
type simulation struct {
	Options
	Result
	ctx context.Context
	rng *rand.Rand
}

// Run simulates a job. If ctx ends first, the result has what was found until then.
func Run(ctx context.Context, j *job.Job, o Options) (*Result, error) {
	start, err := world.Start(j)
	if err != nil {
		return nil, err
	}
	s := &simulation{Options: o, ctx: ctx, rng: rand.New(rand.NewPCG(o.Seed, 0))}
	s.Job = j
	h, small := s.newHunt(start), miniatures(j)
	runs, thrifty := cmp.Or(o.Runs, math.MaxInt), o.Runs == 0
	done := func() bool { return thrifty && len(small) > 0 && h.foundAll() }
	for _, m := range small {
		if !done() {
			h.learnFrom(m, runs/2/len(small))
		}
	}
	if !done() {
		h.pursue(runs-s.Result.Runs, thrifty)
	}
	h.shrinkAll()

	s.Stopped = context.Cause(ctx)
	for _, p := range j.Properties {
		s.Outcomes = append(s.Outcomes, h.outcome(p))
	}
	s.Warnings = h.warnings()
	return &s.Result, nil
}

func (h *hunt) outcome(p *job.Property) props.Outcome {
	q := h.quarry(p.Name)
	switch {
	case q != nil && q.best() != nil:
		return props.Outcome{Property: p, Verdict: p.Decide(true), Run: &trace.Run{Property: p, End: q.best()}}
	case q != nil && q.elsewhere != "":
		return props.Outcome{Property: p, Reason: "no run showed it, but one does with " + q.elsewhere}
	}
	return props.Outcome{Property: p, Reason: "no run showed it"}
}

// warnings are signs that the runs say little.
func (h *hunt) warnings() (all []string) {
	for _, m := range h.Job.Moves {
		if !h.made[m.Name] {
			all = append(all, fmt.Sprintf("move %s was never reached", m.Name))
		}
	}
	for _, q := range h.quarries {
		if q.best() != nil && !q.shrunk {
			all = append(all, fmt.Sprintf("the run for %s was not shrunk in full", q.property.Name))
		}
	}
	if !h.ended && slices.ContainsFunc(h.quarries, func(q *quarry) bool { return q.best() == nil && needsEnd(q.property) }) {
		all = append(all, "no run came to a final state, so `finally` and `whenever` were not put to the test; try more runs")
	}
	return all
}

// needsEnd reports whether only a final state can show the property.
func needsEnd(p *job.Property) bool { return p.Kind == job.Finally || p.Kind == job.Whenever }

// Must is for applying a step that the state itself has listed, which cannot fail.
func Must(s *world.State, err error) *world.State {
	if err != nil {
		panic("the model refuses a step that it listed: " + err.Error())
	}
	return s
}
