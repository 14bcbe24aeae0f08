package search

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"

	"github.com/sccheck/sccheck/internal/sysmem"
)

// The limits that can stop a search, beside its context.
var (
	ErrStates = errors.New("the limit on states was reached")
	ErrMemory = errors.New("the limit on memory was reached")
)

// stop is why a rank cannot go on. Where ranks differ, the greatest wins.
type stop uint8

const (
	running stop = iota
	outOfStates
	outOfMemory
	outOfTime
	cancelled
	failed
)

func (s stop) err() error {
	return [...]error{nil, ErrStates, ErrMemory, context.DeadlineExceeded, context.Canceled, nil}[s]
}

// failure is a model's error in a form that can travel between ranks.
type failure struct {
	Code int    // its place in [Options.Errors], or -1
	Text string `json:",omitempty"`
}

func (s *Search) failureOf(err error) failure {
	return failure{slices.IndexFunc(s.options.Errors, func(known error) bool { return errors.Is(err, known) }), err.Error()}
}

func (s *Search) errorOf(f failure) error {
	if f.Code < 0 {
		return errors.New(f.Text)
	}
	return s.options.Errors[f.Code]
}

func (s *Search) limit(ctx context.Context) stop {
	switch err := ctx.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		return outOfTime
	case err != nil:
		return cancelled
	case s.options.MaxStates > 0 && s.store.count() > s.options.MaxStates:
		return outOfStates
	case s.store.full() || s.options.MaxMemory > 0 && s.gauge.exceeds(s.options.MaxMemory, s.transitions()+s.store.count()):
		return outOfMemory
	}
	return running
}

// memoryGauge watches the memory that the process holds, which includes what the model has memoised.
type memoryGauge struct {
	next int // the amount of work at which to look again
}

func (g *memoryGauge) exceeds(limit uint64, work int) bool {
	if work < g.next+1024 {
		return false
	}
	g.next = work
	if sysmem.Held() <= limit {
		return false
	}
	// The margin keeps a search that is close to its limit from collecting in every round.
	debug.FreeOSMemory()
	return sysmem.Held() > limit-limit/16
}
