package machine

import (
	"context"
	"errors"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// proofAfter is the size from which a search takes turns with an attempt at a proof.
const proofAfter = 5_000

const (
	// An attempt may have this many states for each in the next level of the search for runs. A search has a dozen
	// times as many states as its largest level, or more, so an attempt that fails adds less than half.
	proofShare = 5

	// An attempt of this many states is given up unless one in minShortcuts has ample steps.
	judgeAfter, minShortcuts = 2_000, 100

	maxScoutSteps = 20_000 // in one turn, during which no limit is looked at
)

// prover keeps track of the attempts to show, on a proof machine, that properties have no run.
type prover struct {
	search.Count // of the attempt that is under way, or has succeeded
	shortcuts    int
	machine      *Machine
	search       *search.Search
	room         options

	after    int // proofAfter, but for tests
	proof    *proof
	scout    *scout
	hopeless bool
	awaited  *job.Property // the last attempt ended at this one, and the next must wait until it has its run
}

// proof is what a proof machine has shown.
type proof struct {
	noRun []*job.Property
	Marks      // all that the job has, and if it is not exact perhaps more
	exact bool // the machine had no runs but the job's
}

// advanceProof gives an attempt its turn, between two levels of the search for runs.
func (c *checker) advanceProof(ctx context.Context, m *Machine, found *search.Result) error {
	p, open := &c.prover, m.stillOpen(found)
	for c.Reduce && found.States >= p.after && p.proof == nil && !p.hopeless && !slices.Contains(open, p.awaited) {
		if p.States > max(proofShare*found.Frontier, judgeAfter) {
			return nil
		}
		var err error
		if p.search == nil {
			err = c.startProof(ctx, m, found)
		} else {
			err = p.advance()
		}
		if errors.Is(err, ErrTooBig) || errors.Is(err, errNoProof) {
			p.hopeless = true
			p.drop()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) startProof(ctx context.Context, m *Machine, found *search.Result) (err error) {
	p := &c.prover
	if p.room.Sizes == nil {
		p.room = m.options.clone()
		p.room.proof, p.room.carry = true, false
	}
	p.room.known = m.marksOf(found.Marked)
	p.machine, err = c.compile(m.stillOpen(found), p.room)
	if err != nil {
		return err
	}
	if len(p.machine.parts) < 2 {
		return errNoProof
	}
	limits := c.Limits
	limits.MaxMemory -= limits.MaxMemory / 4 // so that the search for runs is not the one to run out
	limits.Progress = func(n search.Count) { c.report(addCounts(found.Count, n)) }
	p.search, err = p.machine.start(ctx, limits)
	return err
}

// advance takes the attempt one level further.
func (p *prover) advance() error {
	m, found := p.machine, &p.search.Result
	if err := p.search.Advance(); err != nil {
		return err
	}
	p.Count, p.shortcuts = found.Count, found.Counters[shortcuts]
	// With separate clocks, a property that is reached against the job's expectation is most likely reached for want of
	// a common one.
	surprise := slices.IndexFunc(lists.UpTo(len(m.Goals)), func(goal int) bool {
		property := m.Job.Properties[goal]
		return m.Loose && found.Paths[goal] != nil && property.Decide(true) != property.Expect
	})
	switch {
	case found.Stopped == nil && m.makeRoom(found, p.room):
	case found.Exhaustive:
		p.proof = &proof{m.stillOpen(found), m.marksOf(found.Marked), !m.Loose}
	case surprise >= 0:
		p.awaited = m.Job.Properties[surprise]
	case found.Over() || found.States > judgeAfter && found.Counters[shortcuts]*minShortcuts < found.States-found.Frontier:
		p.hopeless = true
	default:
		return nil
	}
	p.drop()
	return nil
}

// drop ends the attempt that is under way, if there is one.
func (p *prover) drop() {
	if p.search != nil {
		p.search.Close()
	}
	p.machine, p.search = nil, nil
	if p.proof == nil {
		p.Count = search.Count{}
	}
}

// covers reports whether there is a proof for each property that the search for runs has left open.
func (p *prover) covers(open []*job.Property) bool {
	return p.proof != nil && len(open) > 0 &&
		!slices.ContainsFunc(open, func(property *job.Property) bool { return !slices.Contains(p.proof.noRun, property) })
}

// settles reports whether the proof leaves nothing for the search for runs to find.
func (p *prover) settles(m *Machine, found *search.Result) bool {
	open := m.stillOpen(found)
	if !p.covers(open) {
		return false
	}
	marks := m.marksOf(found.Marked)
	if p.scout != nil {
		p.scout.addTo(marks)
	}
	return p.proof.exact || slices.Equal(marks.Enabled, p.proof.Enabled) && slices.Equal(marks.CutOff, p.proof.CutOff) &&
		!slices.ContainsFunc(open, func(property *job.Property) bool { return marks.Triggered[property] != p.proof.Triggered[property] })
}

// sendScout gives the scout its turn, if only marks are missing. One that meets a limit of the packed form gives up.
func (p *prover) sendScout(m *Machine, found *search.Result) {
	if p.hopeless || !p.covers(m.stillOpen(found)) || p.settles(m, found) {
		return
	}
	var err error
	if p.scout == nil {
		p.scout, err = newScout(m)
	}
	if err == nil {
		err = p.scout.walk(min(found.Frontier, maxScoutSteps))
	}
	p.hopeless = err != nil
}
