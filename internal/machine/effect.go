package machine

import (
	"fmt"

	"github.com/sccheck/sccheck/internal/machine/pair"
)

// effect is one thing that a step does to the cells and the pairs of a state. All that a job can do is put in terms of
// these few kinds.
type effect interface {
	// operands lists the terms that the effect itself evaluates, and targets the cells that it can write.
	operands() []*term
	targets() []*cell
}

// assign stores a value in cells[index].
type assign struct {
	cells        []*cell
	index, value *term
}

// increment adds one to a cell. At its greatest value, a cell that grows is outgrown, and any other stays as it is.
type increment struct{ cell *cell }

// branch has one list of effects or the other.
type branch struct {
	condition       *term
	then, otherwise []effect
}

// fail gives the step a fault if the condition is true. An overflow also ends it.
type fail struct {
	condition *term
	fault     faults
}

// post says a packet on a channel. That is impossible if the channel's pair cannot say its tokens.
type post struct {
	channel *channel
	code    *term
}

// act is an action of a pair that has exactly one outcome.
type act struct {
	pair   *agentPair
	action pair.Action
}

// ageQueue is a tick for the packets in a queue.
type ageQueue struct{ channel *channel }

func (e *assign) operands() []*term  { return []*term{e.index, e.value} }
func (*increment) operands() []*term { return nil }
func (e *branch) operands() []*term  { return []*term{e.condition} }
func (e *fail) operands() []*term    { return []*term{e.condition} }
func (e *post) operands() []*term    { return []*term{e.code} }
func (*act) operands() []*term       { return nil }
func (*ageQueue) operands() []*term  { return nil }

func (e *assign) targets() []*cell    { return e.cells }
func (e *increment) targets() []*cell { return []*cell{e.cell} }
func (*branch) targets() []*cell      { return nil }
func (*fail) targets() []*cell        { return nil }
func (e *act) targets() []*cell       { return e.pair.facts }
func (e *ageQueue) targets() []*cell  { return e.channel.slots }

func (e *post) targets() []*cell {
	if e.channel.counters != nil && e.code.isConstant() {
		return e.channel.counters[e.code.low:][:1]
	}
	return e.channel.cells()
}

// faults are the built-in properties that a step breaks. Keeping them off the state keeps the states few.
type faults uint8

const (
	unsound     = faults(pair.Unsound)
	unconsented = faults(pair.Unconsented)
	unhandled   = unconsented << 1
	falseAssert = unconsented << 2
	overflow    = unconsented << 3
)

func set(c *cell, value *term) effect { return &assign{[]*cell{c}, zero, value} }

// when gives the effects under a condition.
func when(condition *term, then ...effect) []effect { return either(condition, then, nil) }

func either(condition *term, then, otherwise []effect) []effect {
	switch condition = nonzero(condition); {
	case condition == one:
		return then
	case condition == zero || len(then)+len(otherwise) == 0:
		return otherwise
	}
	return []effect{&branch{condition, then, otherwise}}
}

func failIf(condition *term, fault faults) []effect {
	if condition == zero {
		return nil
	}
	return []effect{&fail{condition, fault}}
}

// walk visits each effect, and those in its branches.
func walk(effects []effect, visit func(effect)) {
	for _, e := range effects {
		visit(e)
		if b, ok := e.(*branch); ok {
			walk(b.then, visit)
			walk(b.otherwise, visit)
		}
	}
}

func unknown(what any) string { return fmt.Sprintf("machine: unknown %T %v", what, what) }
