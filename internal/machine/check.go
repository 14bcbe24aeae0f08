package machine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// Options say how to check a job.
type Options struct {
	search.Limits
	Reduce bool // use symmetry
}

// Result is what the searches of a job have found.
type Result struct {
	search.Count
	Runs       map[*job.Property][]world.Step // a shortest one, for each property that a run shows
	Exhaustive bool                           // the other properties have none, and the marks below are complete
	Stopped    error

	Enabled, CutOff []bool // for each move: in some state it was enabled, or would have been but for its `times`
	Triggered       map[*job.Property]bool
}

// Check looks for a shortest run that shows each property of a job whose roles all have a count.
//
// It can take several searches. One starts again when a counter or a queue turns out to need more room, or when the
// properties that are still open allow a much smaller machine.
func Check(ctx context.Context, j *job.Job, opts Options) (*Result, error) {
	c := &checker{Options: opts, job: j, open: j.Properties, sizes: map[familyKey]int{}}
	c.result = Result{Runs: map[*job.Property][]world.Step{}, Triggered: map[*job.Property]bool{}}
	for {
		m, err := c.compile(c.open)
		if err != nil {
			return nil, err
		}
		done, err := c.search(ctx, m)
		if err != nil {
			return nil, err
		}
		if done {
			return &c.result, nil
		}
	}
}

type checker struct {
	Options
	job    *job.Job
	open   []*job.Property
	sizes  map[familyKey]int
	result Result
}

// compile makes a machine that keeps only what some properties read.
func (c *checker) compile(properties []*job.Property) (*Machine, error) {
	part := *c.job
	part.Properties = properties
	return compile(&part, options{symmetric: c.Reduce, sizes: maps.Clone(c.sizes)})
}

// search reports whether it was the last that is needed.
func (c *checker) search(ctx context.Context, m *Machine) (done bool, err error) {
	considered := len(c.open)
	found, err := search.Run(ctx, m, search.Options{
		Limits: c.Limits, Goals: len(m.goals), Marks: m.marks(), Errors: pair.Limits,
		Enough: func(found *search.Result) bool {
			if len(m.outgrown(found)) > 0 {
				return true
			}
			open := m.stillOpen(found)
			if len(open) == considered {
				return false
			}
			considered = len(open)
			return c.worthRestarting(m, open, found.States)
		},
	})
	if err != nil {
		return false, err
	}
	outgrown := m.outgrown(found)
	for _, f := range outgrown {
		c.sizes[f.familyKey] = f.nextSize()
	}
	for goal, path := range found.Paths {
		if len(outgrown) > 0 && len(path) > found.Depth { // the last level was not expanded in full
			found.Paths[goal] = nil
		}
	}
	r := &c.result
	r.Count, r.Exhaustive, r.Stopped = found.Count, found.Exhaustive && len(outgrown) == 0, found.Stopped
	r.Enabled, r.CutOff = found.Marked[:len(m.Rules)], found.Marked[m.cutOffMark(0):][:len(m.Rules)]
	for goal, p := range m.Job.Properties {
		r.Triggered[p] = found.Marked[m.triggerMark(goal)]
		if found.Paths[goal] == nil {
			continue
		}
		r.Runs[p], err = m.steps(context.WithoutCancel(ctx), goal, found.Paths[goal])
		if err != nil && !errors.Is(err, ErrTooBig) {
			err = fmt.Errorf("internal error, please report it with the job: the run found for %s: %w", p.Name, err)
		}
		if err != nil {
			return false, err
		}
	}
	c.open = m.stillOpen(found)
	return r.Exhaustive || r.Stopped != nil || len(c.open) == 0, nil
}

func (m *Machine) outgrown(found *search.Result) []*family {
	return slices.DeleteFunc(slices.Clone(m.growing), func(f *family) bool { return !found.Marked[m.growthMark(f)] })
}

func (m *Machine) stillOpen(found *search.Result) (open []*job.Property) {
	for goal, p := range m.Job.Properties {
		if found.Paths[goal] == nil {
			open = append(open, p)
		}
	}
	return open
}

// cheapSearch is the most states that are given up for a machine that merely keeps less.
const cheapSearch = 100_000

// worthRestarting reports whether a machine for the open properties alone would have more symmetry, or keep less.
func (c *checker) worthRestarting(m *Machine, open []*job.Property, states int) bool {
	leaner, err := c.compile(open)
	if err != nil {
		return false
	}
	return leaner.sorts.size() > m.sorts.size() || states <= cheapSearch && leaner.keepsLessThan(m)
}

func (m *Machine) keepsLessThan(other *Machine) bool {
	liveCells := func(m *Machine) (n int) {
		for _, c := range m.all {
			n += truth(c.live && c.kind.stored())
		}
		return n
	}
	for i, l := range m.links {
		if l.KeepsLessThan(other.links[i]) {
			return true
		}
	}
	return liveCells(m) < liveCells(other) || len(m.upkeep) > len(other.upkeep)
}
