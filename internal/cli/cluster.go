package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
)

// Rank is one process of a cluster, with its share of its machine: the defaults of --workers and --max-memory.
type Rank struct {
	search.Cluster
	Workers int
	Memory  uint64
}

// order is what rank 0 wants done next. One without a job dismisses the others.
type order struct {
	Job                []byte
	Workers, MaxStates int
	MaxMemory          uint64
	NoReduction        bool
}

// receipt is how an order ended on a rank.
type receipt struct{ Failure string }

// Main is [Main] for a cluster, all of whose ranks call it. Rank 0 runs the command line, and its status is the one
// that counts. The others join in its searches; they read nothing, and write only if the cluster breaks.
func (r Rank) Main(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) Status {
	if r.Rank() == 0 {
		l := leader{Rank: r}
		status := MainWith(ctx, l.check, args, in, out, errOut)
		if l.broken == nil {
			_, _ = search.Gather(r, order{}) // the verdicts stand, whatever has become of the others since
		}
		return status
	}
	if err := r.follow(ctx); err != nil {
		fmt.Fprintf(errOut, "rank %d: %v\n", r.Rank(), err)
		return BadInput
	}
	return OK
}

type leader struct {
	Rank
	broken error // the ranks can no longer work together
}

// check needs to pass on no deadline: when rank 0 has to stop, all do.
func (l *leader) check(ctx context.Context, j *job.Job, opts props.Options) (*props.Result, error) {
	text, err := j.MarshalJSON()
	if err != nil {
		return nil, err
	}
	if l.broken == nil {
		_, l.broken = search.Gather(l.Rank, order{text, opts.Workers, opts.MaxStates, opts.MaxMemory, opts.NoReduction})
	}
	if l.broken != nil {
		return nil, l.broken
	}
	result, err := l.join(ctx, j, opts)
	l.broken = l.settle(err)
	if l.broken != nil {
		return nil, l.broken
	}
	return result, err
}

func (r Rank) follow(ctx context.Context) error {
	defer collectAt(searchGC)()
	for {
		orders, err := search.Gather(r, order{})
		if err != nil || orders[0].Job == nil {
			return err
		}
		if err := r.settle(r.obey(ctx, orders[0])); err != nil {
			return err
		}
	}
}

func (r Rank) obey(ctx context.Context, o order) error {
	file, err := job.Parse("the job from rank 0", o.Job)
	if err != nil {
		return err
	}
	j, err := file.Job("")
	if err != nil {
		return err
	}
	_, err = r.join(ctx, j, props.Options{Workers: o.Workers, MaxStates: o.MaxStates, MaxMemory: o.MaxMemory, NoReduction: o.NoReduction})
	return err
}

func (r Rank) join(ctx context.Context, j *job.Job, opts props.Options) (*props.Result, error) {
	if opts.Workers == 0 {
		opts.Workers = r.Workers
	}
	if opts.MaxMemory == 0 {
		opts.MaxMemory = r.Memory
	}
	return props.Check(search.WithCluster(ctx, r.Cluster), j, opts)
}

// settle fails unless a job has ended in the same way on every rank, so that no verdict rests on part of a search.
func (r Rank) settle(outcome error) error {
	if errors.Is(outcome, search.ErrOutOfStep) {
		return outcome
	}
	var own receipt
	if outcome != nil {
		own.Failure = outcome.Error()
	}
	all, err := search.Gather(r, own)
	if err == nil && slices.ContainsFunc(all, func(other receipt) bool { return other != own }) {
		err = search.ErrOutOfStep
	}
	if err != nil {
		return errors.Join(outcome, err)
	}
	return nil
}
