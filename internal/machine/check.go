package machine

import (
	"context"
	"errors"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// Options say how to check a job.
type Options struct {
	search.Limits
	Reduce bool // use symmetry, and try for a proof that takes short cuts
}

// Result is what the searches of a job have found.
type Result struct {
	search.Count
	Runs       map[*job.Property][]world.Step // a shortest one, for each property that a run shows
	Exhaustive bool                           // the other properties have none, and the marks are complete
	Stopped    error
	TickShare  float64 // of the states that were expanded, those that have a tick that changes something
	Marks
}

// Check looks for a shortest run that shows each property of a job whose roles all have a count.
//
// It can take several searches. One starts again when a counter or a queue turns out to need more room, when the nodes
// of a lone pair have filled the memory, or when the properties that are still open allow a much smaller machine. And a
// long one takes turns with an attempt at a proof.
func Check(ctx context.Context, j *job.Job, opts Options) (*Result, error) {
	return newChecker(j, opts).check(ctx)
}

func newChecker(j *job.Job, opts Options) *checker {
	return &checker{Options: opts, job: j, open: j.Properties, room: newRoom(opts.Reduce), prover: prover{after: proofAfter}}
}

func (c *checker) check(ctx context.Context) (*Result, error) {
	defer c.prover.drop()
	c.result.Runs = map[*job.Property][]world.Step{}
	if search.OnCluster(ctx) && isOneBarePair(c.job) { // each rank would have to hold all its nodes
		c.room.carry = true
	}
	for {
		m, err := c.compile(c.open, c.room)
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
	room   options
	prover prover
	result Result
}

// compile makes a machine that keeps only what some properties read.
func (c *checker) compile(properties []*job.Property, o options) (*Machine, error) {
	part := *c.job
	part.Properties = properties
	return compile(&part, o.clone())
}

func (m *Machine) start(ctx context.Context, limits search.Limits) (*search.Search, error) {
	return search.Start(ctx, m, search.Options{Limits: limits, Goals: len(m.Goals), Marks: m.marks(), Counters: counters, Errors: pair.Limits})
}

// A search counts the states from which it takes a tick, and those from which it takes only ample steps.
const (
	ticks = iota
	shortcuts
	counters
)

// search reports whether it was the last that is needed.
func (c *checker) search(ctx context.Context, m *Machine) (done bool, err error) {
	limits := c.Limits
	limits.Progress = func(n search.Count) { c.report(addCounts(n, c.prover.Count)) }
	s, err := m.start(ctx, limits)
	if err != nil {
		return false, err
	}
	defer s.Close()
	found := &s.Result
	for considered := len(c.open); ; {
		if err := s.Advance(); err != nil {
			return false, err
		}
		if found.Over() || m.cramped(found) {
			break
		}
		if open := m.stillOpen(found); len(open) < considered && c.prover.proof == nil {
			considered = len(open)
			if c.worthRestarting(m, open, found.States) {
				break
			}
		}
		if err := c.advanceProof(ctx, m, found); err != nil {
			return false, err
		}
		c.prover.sendScout(m, found)
		if c.prover.settles(m, found) {
			break
		}
	}
	r := &c.result
	cramped := m.makeRoom(found, c.room)
	r.Count, r.Exhaustive, r.Stopped, r.Marks = found.Count, found.Exhaustive, found.Stopped, m.marksOf(found.Marked)
	r.TickShare = float64(found.Counters[ticks]) / float64(max(found.States-found.Frontier, 1))
	if !cramped && !r.Exhaustive && c.prover.settles(m, found) {
		r.Count, r.Exhaustive, r.Stopped, r.Marks = addCounts(r.Count, c.prover.Count), true, nil, c.prover.proof.Marks
	}
	if err := c.rebuildRuns(ctx, m, found); err != nil {
		return false, err
	}
	c.open = m.stillOpen(found)
	if errors.Is(r.Stopped, search.ErrMemory) && len(c.open) > 0 && m.wouldGainByCarrying(found) {
		c.room.carry = true
		return false, nil
	}
	return r.Exhaustive || r.Stopped != nil || len(c.open) == 0, nil
}

func addCounts(a, b search.Count) search.Count {
	return search.Count{States: a.States + b.States, Transitions: a.Transitions + b.Transitions, Depth: a.Depth}
}

func (c *checker) report(n search.Count) {
	if c.Progress != nil {
		c.Progress(n)
	}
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
	leaner, err := c.compile(open, c.room)
	if err != nil {
		return false
	}
	return leaner.Sorts.LogSize() > m.Sorts.LogSize() || states <= cheapSearch && leaner.keepsLessThan(m)
}

func (m *Machine) keepsLessThan(other *Machine) bool {
	liveCells := func(m *Machine) (n int) {
		for _, c := range m.Cells {
			n += term.Truth(c.Live && c.Kind.Stored())
		}
		return n
	}
	for i, l := range m.PairLinks {
		if l.KeepsLessThan(other.PairLinks[i]) {
			return true
		}
	}
	return liveCells(m) < liveCells(other) || len(m.Upkeep) > len(other.Upkeep)
}
