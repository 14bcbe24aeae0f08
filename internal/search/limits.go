package search

import (
	"context"
	"errors"
	"slices"
)

// The limits that can stop a search, beside its context.
var (
	ErrStates = errors.New("the limit on states was reached")
	ErrMemory = errors.New("the limit on memory was reached")
)

// ErrInterrupted is what [Worker.Expand] gives if it has left a state unfinished because [Sink.Interrupted] said so.
var ErrInterrupted = errors.New("the expansion of a state was interrupted")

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

func (s *Search) limit() stop {
	if !s.watchdog.sizeable.Load() && s.transitions()+s.store.count() >= smallSearch {
		s.watchdog.watchMemory()
	}
	switch reason := s.watchdog.look(); {
	case reason != running:
		return reason
	case s.options.MaxStates > 0 && s.store.count() > s.options.MaxStates:
		return outOfStates
	case s.store.full():
		return outOfMemory
	}
	return running
}
