// Package simulate looks for violations and witnesses with random runs of the literal model, and shrinks what it
// finds. Every budget is a count, so a result depends on the job and the seed alone.
package simulate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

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
	Runs      int
	Unreached []*job.Move // that no run made
}

// Run simulates a job. If ctx ends first, the result has what was found until then.
func Run(ctx context.Context, j *job.Job, o Options) (*Result, error) {
	start, err := world.Start(j)
	if err != nil {
		return nil, err
	}
	h := newHunt(ctx, start, o)
	for h.goesOn(o) {
		if h.run(); o.Progress != nil {
			o.Progress(h.runs)
		}
	}
	r := &Result{Result: props.Result{Job: j, States: len(h.archive.grains[2]), Transitions: h.steps}, Runs: h.runs}
	for _, p := range j.Properties {
		r.Outcomes = append(r.Outcomes, h.outcome(p))
	}
	for _, m := range j.Moves {
		if !h.made[m.Name] {
			r.Unreached = append(r.Unreached, m)
			r.Warnings = append(r.Warnings, fmt.Sprintf("move %s was never reached", m.Name))
		}
	}
	r.Stopped = context.Cause(ctx)
	return r, nil
}

// hunt is a simulation under way.
type hunt struct {
	ctx      context.Context
	rng      *rand.Rand
	start    *world.State
	styles   *rapid.Generator[*Style]
	sketcher *sketcher
	archive  archive
	quarries []*quarry
	made     map[string]bool

	runs, steps int
	lastNews    int // the value of steps when a run last met something new
	budget      int // of steps, unless a number of runs is given
	longest     int // the most steps that one run adds
}

func newHunt(ctx context.Context, start *world.State, o Options) *hunt {
	j := start.Job()
	h := &hunt{
		ctx: ctx, rng: rand.New(rand.NewPCG(o.Seed, 0)), start: start, styles: Styles(j), sketcher: newSketcher(j),
		archive: archive{situations: map[hash]*situation{}}, made: map[string]bool{},
		budget: stepBudget(j), longest: Longest(j),
	}
	for _, p := range j.Properties {
		if o.Wanted == nil || o.Wanted(p) {
			h.quarries = append(h.quarries, &quarry{property: p})
		}
	}
	h.look(start)
	return h
}

// turns counts the moves of a job, once for each agent and peer. The cost of a step grows with it.
func turns(j *job.Job) int {
	n := 0
	for _, m := range j.Moves {
		n += m.By.Count * m.To.Count
	}
	return n
}

func stepBudget(j *job.Job) int { return max(10_000, 2_400_000/(60+turns(j))) }

// Longest is a number of steps that lets nearly every run of the job come to its end.
func Longest(j *job.Job) int { return 200 + 6*turns(j) }

func (h *hunt) goesOn(o Options) bool {
	switch {
	case h.ctx.Err() != nil || len(h.quarries) == 0:
		return false
	case o.Runs > 0:
		return h.runs < o.Runs
	}
	stale := h.steps > 4_000+3*h.lastNews
	return !stale && h.steps+h.runs < h.budget/max(o.Share, 1)
}

// run makes one run. Most go on from a rare situation, and some change their style on the way.
func (h *hunt) run() {
	h.runs++
	at := h.sketcher.spot(h.origin(), spot{})
	style, fickle, finishes := h.style(), h.rng.IntN(2) == 0, h.rng.IntN(4) == 0
	for n := 0; n < h.longest && h.ctx.Err() == nil; n++ {
		steps, atRest := at.steps()
		if len(steps) == 0 {
			return
		}
		if fickle && h.rng.IntN(8) == 0 {
			style = h.style()
		}
		step := steps[style.Pick(h.rng, steps, at.Event().Step)]
		if atRest && !finishes && style.sidelines(step) {
			return
		}
		next := h.sketcher.spot(Must(at.Apply(step)), at)
		h.steps++
		h.made[step.Move] = true
		if h.archive.note(at, next) {
			h.lastNews = h.steps
		}
		h.look(next.State)
		at = next
	}
}

func (h *hunt) style() *Style { return h.styles.Example(int(h.rng.Int32())) }

func (h *hunt) origin() *world.State {
	s := h.archive.rare(h.rng)
	if s == nil || h.rng.IntN(4) == 0 {
		return h.start
	}
	for s.Len() > 0 && h.rng.IntN(2) == 0 {
		s = s.Previous()
	}
	return s
}

func (h *hunt) look(s *world.State) {
	for _, q := range h.quarries {
		if s.Shows(q.property) && (s.Len() == 0 || !s.Previous().Shows(q.property)) {
			q.keep(s)
		}
	}
}

func (h *hunt) outcome(p *job.Property) props.Outcome {
	i := slices.IndexFunc(h.quarries, func(q *quarry) bool { return q.property == p })
	if i < 0 || len(h.quarries[i].finds) == 0 {
		return props.Outcome{Property: p, Reason: "no run showed it"}
	}
	s := &shrinker{ctx: h.ctx, rng: h.rng, start: h.start, sketcher: h.sketcher, property: p}
	end := s.shortest(h.quarries[i].finds, h.budget/4)
	return props.Outcome{Property: p, Verdict: p.Decide(true), Run: &trace.Run{Property: p, End: end}}
}

// Must is for applying a step that the state itself has listed, which cannot fail.
func Must(s *world.State, err error) *world.State {
	if err != nil {
		panic("the model refuses a step that it listed: " + err.Error())
	}
	return s
}
