// Package follow tracks the states of a job that could explain what a real system was seen to do.
//
// Only some of a run can be seen: its outputs. A fit is a state that some run with exactly those outputs reaches, and
// the system follows its job for as long as there is one. Both live agents and logs are judged this way.
package follow

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/world"
)

// Rules say what can be seen of a run.
type Rules struct {
	// Free tells, from their openings, the steps that the system takes by itself. It is not asked about ticks.
	Free func(opening world.Step) bool
	// Outputs gives what shows of the step that led to a state. A step with none is hidden; a free [world.Say] never is.
	Outputs func(after *world.State) []Output
	// Marks numbers the things of note in a state or its last step. A fit keeps all that its run has met.
	Marks func(after *world.State) []int
	// Identity, if not nil, spells out what must keep two states apart though they have the same future.
	Identity func(*world.State) string

	Limit int // the most fits in a set
	// Share makes one fit serve wherever its state is met, so that its steps are worked out once. The history of its
	// state is then that of the first run to get there.
	Share bool
}

// Fit is a state that explains all that has been seen.
type Fit struct {
	State  *world.State
	Unseen []Output // of steps that have been taken; each agent's must come before anything else of its own
	Marks  []int    // sorted

	id            int    // among those that are shared
	stateKey, key string // made when first needed
	expanded      bool
	hidden        Set             // where its hidden steps lead, once it is expanded
	later         *Fit            // after a tick, or else
	timeHeld      *world.Obstacle // why none can pass; neither is set until it is asked for
}

// LimitError says that too many states could explain what was seen.
type LimitError struct{ Limit int }

func (e *LimitError) Error() string {
	return fmt.Sprintf("more than %s could explain it", english.Counted(e.Limit, "state"))
}

// Follower takes sets of fits from one observation to the next.
type Follower struct {
	rules   Rules
	initial *world.State
	program *rule.Program
	shared  map[string]*Fit
	lastID  int
}

// New makes a follower for the runs that start from a job's initial state.
func New(initial *world.State, rules Rules) *Follower {
	return &Follower{rules: rules, initial: initial, program: rule.Lower(initial.Job()), shared: map[string]*Fit{}}
}

// Shared is the number of fits that are kept for sharing.
func (f *Follower) Shared() int { return len(f.shared) }

// Forget lets go of the shared fits. Those that the caller keeps can still be followed.
func (f *Follower) Forget() { f.shared = map[string]*Fit{} }

// Start gives the set before anything has happened.
func (f *Follower) Start() Set {
	return Set{f.share(f.enter(&Fit{}, f.initial, nil))}
}

// Step gives the fit after a step that the caller has applied to a fit's state. None of its outputs has been seen.
func (f *Follower) Step(from *Fit, after *world.State) *Fit {
	return f.share(f.enter(from, after, f.rules.Outputs(after)))
}

// Close adds all that hidden steps lead to while no time passes. The fits with the fewest such steps come first. Its
// error is a [*LimitError] or that of the context.
func (f *Follower) Close(ctx context.Context, set Set) (Set, error) { return f.close(ctx, set, false) }

// Wait is [Follower.Close] with any number of ticks among the hidden steps.
func (f *Follower) Wait(ctx context.Context, set Set) (Set, error) { return f.close(ctx, set, true) }

func (f *Follower) close(ctx context.Context, set Set, ticking bool) (Set, error) {
	closed := f.collect(set)
	for i := 0; i < len(closed.fits); i++ {
		if len(closed.fits) > f.rules.Limit {
			return nil, &LimitError{f.rules.Limit}
		}
		fit := closed.fits[i]
		f.expand(ctx, fit)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, next := range fit.hidden {
			closed.add(next)
		}
		if ticking && f.TickObstacle(fit) == nil {
			closed.add(fit.later)
		}
	}
	return closed.fits, nil
}

// Tick lets one tick pass in each fit of a closed set that allows it.
func (f *Follower) Tick(closed Set) Set {
	next := f.collect(nil)
	for _, fit := range closed {
		if f.TickObstacle(fit) == nil {
			next.add(fit.later)
		}
	}
	return next.fits
}

// TickObstacle says why no tick can pass in a fit, or is nil if one can.
func (f *Follower) TickObstacle(fit *Fit) *world.Obstacle {
	if fit.later != nil || fit.timeHeld != nil {
		return fit.timeHeld
	}
	after, err := fit.State.Apply(world.Step{Kind: world.Tick})
	if e, ok := errors.AsType[*world.StepError](err); ok {
		fit.timeHeld = e.Obstacle
	} else {
		fit.later = f.share(f.enter(fit, after, nil))
	}
	return fit.timeHeld
}

// Idle reports whether no free step is possible in a fit.
func (f *Follower) Idle(fit *Fit) bool {
	return !slices.ContainsFunc(fit.State.Openings(), func(opening world.Step) bool {
		return f.isFree(opening) && fit.State.Draw(opening, FirstWay) != nil
	})
}

// See gives the fits that follow a closed set when an output is seen. If accept is not nil, it has the last word on
// each output that matches, with the fit that has made it. Its errors are those of [Follower.Close].
func (f *Follower) See(ctx context.Context, closed Set, seen Output, accept func(*Fit, Output) bool) (Set, error) {
	next := f.collect(nil)
	strike := func(fit *Fit) {
		i := firstTo(fit.Unseen, seen)
		if i < 0 || !fit.Unseen[i].Same(seen) || accept != nil && !accept(fit, fit.Unseen[i]) {
			return
		}
		rest := slices.Concat(fit.Unseen[:i], fit.Unseen[i+1:])
		next.add(f.share(&Fit{State: fit.State, Unseen: rest, Marks: fit.Marks, stateKey: fit.stateKey}))
	}
	for _, fit := range closed {
		if fit.Owes(seen.From) {
			strike(fit)
			continue
		}
		for after, outputs := range f.freeSteps(ctx, fit, func(opening world.Step) bool { return f.mayMake(opening, seen) }) {
			if i := firstTo(outputs, seen); i >= 0 && outputs[i].Same(seen) {
				strike(f.enter(fit, after, outputs))
			}
			if len(next.fits) > f.rules.Limit {
				return nil, &LimitError{f.rules.Limit}
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return next.fits, nil
}

// expand notes the fits that one hidden step leads to. Steps that show are worked out only when they are looked for:
// they are the most, and few of them are ever seen.
func (f *Follower) expand(ctx context.Context, fit *Fit) {
	if fit.expanded {
		return
	}
	fit.hidden = nil
	for after, outputs := range f.freeSteps(ctx, fit, func(opening world.Step) bool { return opening.Kind != world.Say }) {
		if len(outputs) == 0 {
			fit.hidden = append(fit.hidden, f.share(f.enter(fit, after, nil)))
		}
	}
	fit.expanded = ctx.Err() == nil
}

func (f *Follower) enter(from *Fit, after *world.State, outputs []Output) *Fit {
	fit := &Fit{State: after, Unseen: from.Unseen, Marks: from.Marks}
	if len(outputs) > 0 {
		fit.Unseen = slices.Concat(from.Unseen, outputs)
	}
	for _, mark := range f.rules.Marks(after) {
		if i, has := slices.BinarySearch(fit.Marks, mark); !has {
			fit.Marks = slices.Insert(slices.Clone(fit.Marks), i, mark)
		}
	}
	return fit
}

func (f *Follower) share(fit *Fit) *Fit {
	if !f.rules.Share {
		return fit
	}
	if known := f.shared[f.key(fit)]; known != nil {
		return known
	}
	f.lastID++
	fit.id = f.lastID
	f.shared[fit.key] = fit
	return fit
}

// key is equal for two fits that nothing later can tell apart.
func (f *Follower) key(fit *Fit) string {
	if fit.key != "" {
		return fit.key
	}
	if fit.stateKey == "" {
		fit.stateKey = fit.State.Key()
		if f.rules.Identity != nil {
			fit.stateKey += f.rules.Identity(fit.State)
		}
	}
	key := binary.AppendUvarint(nil, uint64(len(fit.Marks)))
	for _, mark := range fit.Marks {
		key = binary.AppendUvarint(key, uint64(mark))
	}
	for _, output := range fit.Unseen {
		key = append(append(key, output.String()...), 0)
	}
	fit.key = string(append(key, 0)) + fit.stateKey
	fit.stateKey = fit.key[len(key)+1:]
	return fit.key
}

// collection gathers distinct fits. A set of one, the usual case with a live agent, costs no key.
type collection struct {
	*Follower
	fits Set
	has  map[string]bool
}

func (f *Follower) collect(set Set) *collection {
	c := &collection{Follower: f}
	for _, fit := range set {
		c.add(fit)
	}
	return c
}

func (c *collection) add(fit *Fit) {
	if len(c.fits) == 0 {
		c.fits = Set{fit}
		return
	}
	if c.has == nil {
		c.has = map[string]bool{c.key(c.fits[0]): true}
	}
	if key := c.key(fit); !c.has[key] {
		c.has[key], c.fits = true, append(c.fits, fit)
	}
}
