// Package repair looks for the smallest edits of a job after which every property holds.
//
// Runs guide it. An edit must block every faulty run that is known, and survive imitations of them, before it earns a
// search. A search that fails adds another run. Whatever is reported has been checked in full.
package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// Options say how to read and check the edited jobs.
type Options struct {
	Read     func(set ...string) (*job.Job, error) // gives the job with further settings
	Check    func(context.Context, *job.Job, props.Options) (*props.Result, error)
	Limits   props.Options
	Progress func(tried int) // may be nil
}

// Kind says who bears the burden of a repair.
type Kind string

// The kinds of repair.
const (
	Protocol   Kind = "protocol"   // the agents behave otherwise
	Assumption Kind = "assumption" // the network, the clocks or the machines have to
)

// Repair is one or two edits after which every property holds.
type Repair struct {
	Kind     Kind
	Edits    int
	Settings []Setting
	Why      string   // a sentence for each edit
	Kept     float64  // the share of random runs with no fault that are still runs
	Disabled []string // the moves that could be made before, and no longer can

	intricate, cost int // how many of its edits are; and which of two that are otherwise equal reads better
}

// Result is what a search for repairs found.
type Result struct {
	Violated []string // the properties to mend; none if no repair is needed
	Repairs  []Repair // those of the protocol first, and then the smallest, and then those that keep the most

	Edits, Tried, Searched int   // how many single edits there were; how many candidates were tried, and searched
	Stopped                error // the limit that left some candidates undecided, or nil
}

// enough is how many repairs of each kind are worth showing.
const enough = 3

// Find looks for repairs of a job whose roles all have a count. When the context ends, it keeps what it has found.
func Find(ctx context.Context, j *job.Job, opts Options) (*Result, error) {
	checked, err := opts.Check(ctx, exhaustively(j), opts.Limits)
	if err != nil {
		return nil, err
	}
	s := &search{Options: opts, ctx: ctx, base: j, checked: checked}
	for _, o := range checked.Outcomes {
		if o.Verdict == job.Violated {
			s.Violated = append(s.Violated, o.Property.Name)
		}
	}
	if len(s.Violated) == 0 {
		s.Stopped = checked.Stopped
		return &s.Result, nil
	}
	if err := s.run(); err != nil {
		return nil, err
	}
	s.Stopped = cmp.Or(ctx.Err(), s.Stopped)
	slices.SortStableFunc(s.Repairs, func(a, b Repair) int {
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), a.Edits-b.Edits, a.intricate-b.intricate, cmp.Compare(b.Kept, a.Kept), a.cost-b.cost)
	})
	return &s.Result, nil
}

// search is a call of [Find] under way.
type search struct {
	Options
	Result
	ctx     context.Context
	base    *job.Job
	checked *props.Result // of the base job
	source  source

	samples     []*run // of the base job, with no fault
	faults      []*run // of the base job
	refutations []*run // faults that only some edited job has
}

// run tries the quick and the small first, so that a limit costs the least.
func (s *search) run() error {
	var err error
	s.source, err = sourceOf(s.base)
	if err != nil {
		return errors.Join(errors.New("internal error, please report it with the job"), err)
	}
	s.sample()
	var protocol, assumptions []*edit
	for _, e := range s.replacements() {
		if e.kind == Protocol {
			protocol = append(protocol, e)
		} else {
			assumptions = append(assumptions, e)
		}
	}
	s.trySingles(assumptions)
	protocol = append(protocol, s.conjuncts()...)
	s.Edits = len(protocol) + len(assumptions)
	s.trySingles(protocol)
	if s.found(Assumption) == 0 {
		s.tryPairs(assumptions)
	}
	if s.found(Protocol) == 0 {
		s.tryPairs(slices.DeleteFunc(slices.Clone(protocol), (*edit).intricate))
	}
	if s.found(Protocol) == 0 {
		s.tryPairs(protocol)
	}
	if s.found(Protocol) == 0 {
		s.trySingles(s.alternatives(protocol))
	}
	if len(s.Repairs) == 0 {
		s.tryPairs(slices.Concat(protocol, assumptions))
	}
	return nil
}

func (s *search) found(kind Kind) int {
	n := 0
	for _, r := range s.Repairs {
		if r.Kind == kind {
			n++
		}
	}
	return n
}
