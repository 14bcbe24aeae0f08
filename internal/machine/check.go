package machine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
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

// Marks are what was so in some state.
type Marks struct {
	Enabled, CutOff []bool // for each move: it was enabled, or would have been but for its `times`
	Triggered       map[*job.Property]bool
}

// Check looks for a shortest run that shows each property of a job whose roles all have a count.
//
// It can take several searches. One starts again when a counter or a queue turns out to need more room, or when the
// properties that are still open allow a much smaller machine. And a long one takes turns with an attempt at a proof.
func Check(ctx context.Context, j *job.Job, opts Options) (*Result, error) {
	return newChecker(j, opts).check(ctx)
}

func newChecker(j *job.Job, opts Options) *checker {
	return &checker{Options: opts, job: j, open: j.Properties, room: newRoom(opts.Reduce), prover: prover{after: proofAfter}}
}

func (c *checker) check(ctx context.Context) (*Result, error) {
	defer c.prover.drop()
	c.result.Runs = map[*job.Property][]world.Step{}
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

func newRoom(symmetric bool) options {
	return options{symmetric: symmetric, sizes: map[familyKey]int{}, numberWidths: map[int]int{}}
}

// compile makes a machine that keeps only what some properties read.
func (c *checker) compile(properties []*job.Property, o options) (*Machine, error) {
	part := *c.job
	part.Properties = properties
	o.sizes, o.numberWidths = maps.Clone(o.sizes), maps.Clone(o.numberWidths)
	return compile(&part, o)
}

func (m *Machine) start(ctx context.Context, limits search.Limits) (*search.Search, error) {
	return search.Start(ctx, m, search.Options{Limits: limits, Goals: len(m.goals), Marks: m.marks(), Counters: counters, Errors: pair.Limits})
}

// A search counts the states from which it takes a tick, and those from which it takes only ample steps.
const (
	ticks = iota
	shortcuts
	counters
)

// cramped reports whether a search has run out of room.
func (m *Machine) cramped(found *search.Result) bool {
	return len(m.outnumbered())+len(m.outgrown(found)) > 0
}

// outnumbered lists the links that have more nodes than a state can tell apart.
func (m *Machine) outnumbered() []int {
	return slices.DeleteFunc(upTo(len(m.links)), func(i int) bool { return m.links[i].Nodes() <= 1<<m.numberWidth(i) })
}

func (m *Machine) outgrown(found *search.Result) []*family {
	return slices.DeleteFunc(slices.Clone(m.growing), func(f *family) bool { return !found.Marked[m.growthMark(f)] })
}

// makeRoom reports whether a search ran out of room. If so, it takes from the result what cannot be trusted, and
// notes in o what the next machine needs.
//
// How many nodes there are can depend on timing. So nothing is kept of a search that had too many.
func (m *Machine) makeRoom(found *search.Result, o options) bool {
	outnumbered, outgrown := m.outnumbered(), m.outgrown(found)
	for _, link := range outnumbered {
		o.numberWidths[link] = min(bits.Len(uint(m.links[link].Nodes()))+4, 32)
		outgrown = nil
	}
	for _, f := range outgrown {
		o.sizes[f.familyKey] = f.nextSize()
	}
	if len(outnumbered)+len(outgrown) == 0 {
		return false
	}
	for goal, path := range found.Paths {
		if len(path) > found.Depth || len(outnumbered) > 0 && found.Stopped == nil { // the last level was not expanded in full
			found.Paths[goal] = nil
		}
	}
	found.Exhaustive = false
	return true
}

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
		if c.prover.settles(m, found) {
			break
		}
	}
	r := &c.result
	cramped := m.makeRoom(found, c.room)
	r.Count, r.Exhaustive, r.Stopped, r.Marks = found.Count, found.Exhaustive, found.Stopped, m.marksOf(found)
	r.TickShare = float64(found.Counters[ticks]) / float64(max(found.States-found.Frontier, 1))
	if !cramped && !r.Exhaustive && c.prover.settles(m, found) {
		r.Count, r.Exhaustive, r.Stopped, r.Marks = addCounts(r.Count, c.prover.Count), true, nil, c.prover.proof.Marks
	}
	if err := c.rebuildRuns(ctx, m, found); err != nil {
		return false, err
	}
	c.open = m.stillOpen(found)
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

func (m *Machine) marksOf(found *search.Result) Marks {
	marks := Marks{slices.Clone(found.Marked[:len(m.Rules)]), make([]bool, len(m.Rules)), map[*job.Property]bool{}}
	for move := range m.Rules {
		marks.CutOff[move] = found.Marked[m.cutOffMark(move)] || m.known.CutOff != nil && m.known.CutOff[move]
	}
	for goal, p := range m.Job.Properties {
		marks.Triggered[p] = found.Marked[m.triggerMark(goal)] || m.known.Triggered[p]
	}
	return marks
}

func (c *checker) rebuildRuns(ctx context.Context, m *Machine, found *search.Result) error {
	if len(m.stillOpen(found)) == len(m.goals) {
		return nil
	}
	o := m.options
	o.traced = true
	traced, err := compile(m.Job, o)
	if err != nil {
		return err
	}
	for goal, p := range m.Job.Properties {
		if found.Paths[goal] == nil {
			continue
		}
		c.result.Runs[p], err = traced.steps(context.WithoutCancel(ctx), goal, found.Paths[goal])
		if err != nil && !errors.Is(err, ErrTooBig) {
			err = fmt.Errorf("internal error, please report it with the job: the run found for %s: %w", p.Name, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
