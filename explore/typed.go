package explore

import (
	"context"
	"encoding/binary"
	"sync"
)

// Typed is a [Model] whose states are Go values and whose steps have names. It needs no encoding, at the price of a
// map that holds every state. The methods must be deterministic, and safe to call from several goroutines.
type Typed[S comparable] interface {
	Initial() S
	// Next lists the steps that are possible in a state, in a fixed order.
	Next(state S) []Step[S]
}

// Step is a named step, and the state that it leads to.
type Step[S comparable] struct {
	Name string
	To   S
}

// TypedPath is a way from the initial state to another.
type TypedPath[S comparable] struct {
	Initial S
	Steps   []Step[S]
}

// TypedResult is a [Result] for a [Typed] model.
type TypedResult[S comparable] struct {
	Paths               []*TypedPath[S] // a shortest one for each goal; nil if none was found
	States, Transitions int
	Exhaustive          bool
	Stopped             error
}

// SearchTyped is [Search] for a [Typed] model. With several workers, which of the shortest paths it gives can vary.
func SearchTyped[S comparable](ctx context.Context, m Typed[S], goals []func(S) bool, opts Options) (*TypedResult[S], error) {
	n := &numbered[S]{model: m, numbers: map[S]int{}}
	var encoded []Goal
	for _, goal := range goals {
		encoded = append(encoded, func(state []byte) bool { return goal(n.decode(state)) })
	}
	r, err := Search(ctx, n, encoded, opts)
	if err != nil {
		return nil, err
	}
	result := &TypedResult[S]{
		Paths: make([]*TypedPath[S], len(goals)), States: r.States, Transitions: r.Transitions, Exhaustive: r.Exhaustive, Stopped: r.Stopped,
	}
	for i, path := range r.Paths {
		if path == nil {
			continue
		}
		typed := &TypedPath[S]{Initial: n.decode(path.States[0])}
		for k, step := range path.Steps {
			typed.Steps = append(typed.Steps, m.Next(n.decode(path.States[k]))[step])
		}
		result.Paths[i] = typed
	}
	return result, nil
}

// numbered is the Model whose states are the numbers of a typed model's.
type numbered[S comparable] struct {
	model   Typed[S]
	mutex   sync.Mutex
	numbers map[S]int
	states  []S
}

func (n *numbered[S]) Initial() []byte { return n.encode(n.model.Initial()) }

func (n *numbered[S]) Next(state []byte) (next [][]byte) {
	for _, step := range n.model.Next(n.decode(state)) {
		next = append(next, n.encode(step.To))
	}
	return next
}

func (n *numbered[S]) encode(state S) []byte {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	number, known := n.numbers[state]
	if !known {
		number = len(n.states)
		n.numbers[state], n.states = number, append(n.states, state)
	}
	return binary.AppendUvarint(nil, uint64(number))
}

func (n *numbered[S]) decode(state []byte) S {
	number, _ := binary.Uvarint(state)
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.states[number]
}
