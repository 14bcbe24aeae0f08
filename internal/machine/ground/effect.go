package ground

import (
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
)

// Effect is one thing that a step does to the cells and the pairs of a state. All that a job can do is put in terms of
// these few kinds.
type Effect interface {
	// Operands lists the terms that the effect itself evaluates, and Targets the cells that it can write.
	Operands() []*term.Term
	Targets() []*cell.Cell
}

// Assign stores a value in cells[index].
type Assign struct {
	Cells        []*cell.Cell
	Index, Value *term.Term
}

// Increment adds one to a cell. At its greatest value, a cell that grows is outgrown, and any other stays as it is.
type Increment struct{ Cell *cell.Cell }

// Branch has one list of effects or the other.
type Branch struct {
	Condition       *term.Term
	Then, Otherwise []Effect
}

// Fail gives the step a fault if the condition is true. An overflow also ends it.
type Fail struct {
	Condition *term.Term
	Fault     Faults
}

// Post says a packet on a channel. That is impossible if the channel's pair cannot say its tokens.
type Post struct {
	Channel *Channel
	Code    *term.Term
}

// Act is an action of a pair that has exactly one outcome.
type Act struct {
	Pair   *Pair
	Action pair.Action
}

// AgeQueue is a tick for the packets in a queue.
type AgeQueue struct{ Channel *Channel }

func (e *Assign) Operands() []*term.Term  { return []*term.Term{e.Index, e.Value} }
func (*Increment) Operands() []*term.Term { return nil }
func (e *Branch) Operands() []*term.Term  { return []*term.Term{e.Condition} }
func (e *Fail) Operands() []*term.Term    { return []*term.Term{e.Condition} }
func (e *Post) Operands() []*term.Term    { return []*term.Term{e.Code} }
func (*Act) Operands() []*term.Term       { return nil }
func (*AgeQueue) Operands() []*term.Term  { return nil }

func (e *Assign) Targets() []*cell.Cell    { return e.Cells }
func (e *Increment) Targets() []*cell.Cell { return []*cell.Cell{e.Cell} }
func (*Branch) Targets() []*cell.Cell      { return nil }
func (*Fail) Targets() []*cell.Cell        { return nil }
func (e *Act) Targets() []*cell.Cell       { return e.Pair.Facts }
func (e *AgeQueue) Targets() []*cell.Cell  { return e.Channel.Slots }

func (e *Post) Targets() []*cell.Cell {
	if e.Channel.Counters != nil && e.Code.IsConstant() {
		return e.Channel.Counters[e.Code.Low:][:1]
	}
	return e.Channel.cells()
}

// Faults are the built-in properties that a step breaks. Keeping them off the state keeps the states few.
type Faults uint8

const (
	unsound     = Faults(pair.Unsound)
	unconsented = Faults(pair.Unconsented)
	Unhandled   = unconsented << 1
	falseAssert = unconsented << 2
	Overflow    = unconsented << 3
)

// Set is an assignment to one cell.
func Set(c *cell.Cell, value *term.Term) Effect { return &Assign{[]*cell.Cell{c}, term.Zero, value} }

// When gives the effects under a condition.
func When(condition *term.Term, then ...Effect) []Effect { return Either(condition, then, nil) }

// Either is a branch, unless the condition is known already.
func Either(condition *term.Term, then, otherwise []Effect) []Effect {
	switch condition = term.Nonzero(condition); {
	case condition == term.One:
		return then
	case condition == term.Zero || len(then)+len(otherwise) == 0:
		return otherwise
	}
	return []Effect{&Branch{condition, then, otherwise}}
}

func failIf(condition *term.Term, fault Faults) []Effect {
	if condition == term.Zero {
		return nil
	}
	return []Effect{&Fail{condition, fault}}
}

// Walk visits each effect, and those in its branches.
func Walk(effects []Effect, visit func(Effect)) {
	for _, e := range effects {
		visit(e)
		if b, ok := e.(*Branch); ok {
			Walk(b.Then, visit)
			Walk(b.Otherwise, visit)
		}
	}
}
