// Package explore finds shortest paths in any finite model, by the parallel breadth-first search that checks jobs.
//
// States are stored exactly. Unless a limit is hit, the result does not depend on the number of workers.
package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/search"
)

// Model is a state space. A state is a string of bytes, of the model's own devising, and two states are the same if
// their bytes are. The methods must be deterministic, and safe to call from several goroutines.
type Model interface {
	Initial() []byte
	// Next lists the successors of a state, in a fixed order. It must not change or keep its argument.
	Next(state []byte) [][]byte
}

// Goal tells the states that are looked for, such as those that break an invariant. Several goroutines call it.
type Goal func(state []byte) bool

// Options limit a search. The zero value uses every core and has no limit.
type Options struct {
	Workers   int
	MaxStates int
	MaxMemory uint64 // in bytes, for the whole process
}

// The limits that can stop a search, beside its context.
var (
	ErrStates = search.ErrStates
	ErrMemory = search.ErrMemory
)

// Path is a way from the initial state to another.
type Path struct {
	States [][]byte // starting with the initial state
	Steps  []int    // for each state but the last, the index among its successors of the next
}

// Result is what a search has found.
type Result struct {
	Paths               []*Path // a shortest one for each goal; nil if none was found
	States, Transitions int

	// Exhaustive is true if every state was explored. Only then does a nil path mean that there is none. A search
	// ends early when it has reached all its goals, or when it is Stopped by a limit or by its context.
	Exhaustive bool
	Stopped    error
}

// Search looks for a shortest path to each goal. With no goals, it counts the states.
func Search(ctx context.Context, m Model, goals []Goal, opts Options) (*Result, error) {
	found, err := search.Run(ctx, worker{model: m, goals: goals}, search.Options{
		Goals: len(goals), Limits: search.Limits{Workers: opts.Workers, MaxStates: opts.MaxStates, MaxMemory: opts.MaxMemory},
	})
	if err != nil {
		return nil, fmt.Errorf("explore: %w", err)
	}
	result := &Result{
		Paths: make([]*Path, len(goals)), States: found.States, Transitions: found.Transitions,
		Exhaustive: found.Exhaustive, Stopped: found.Stopped,
	}
	for i, hashes := range found.Paths {
		if hashes == nil {
			continue
		}
		if result.Paths[i] = follow(m, hashes); result.Paths[i] == nil {
			return nil, errors.New("explore: a path does not replay: the model is not deterministic")
		}
	}
	return result, nil
}

func follow(m Model, hashes search.Path) *Path {
	path := &Path{States: [][]byte{m.Initial()}}
	for i, hash := range hashes[1:] {
		next := m.Next(path.States[i])
		step := slices.IndexFunc(next, func(state []byte) bool { return search.Hash(state) == hash })
		if step < 0 {
			return nil
		}
		path.States, path.Steps = append(path.States, next[step]), append(path.Steps, step)
	}
	return path
}

type worker struct {
	model Model
	goals []Goal
	state []byte
}

func (w worker) Worker() search.Worker     { return &w }
func (w *worker) Initial() ([]byte, error) { return w.model.Initial(), nil }

func (w *worker) Load(state []byte) uint64 {
	w.state = slices.Clip(state) // so that an append cannot reach into the store
	return search.Hash(state)
}

func (w *worker) Expand(out *search.Sink) error {
	for i, goal := range w.goals {
		if goal(w.state) {
			out.Reach(i)
		}
	}
	for _, next := range w.model.Next(w.state) {
		out.Add(search.Hash(next), slices.Clip(next)) // the spare capacity may be in use elsewhere
	}
	return nil
}
