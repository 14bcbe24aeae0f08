package expr

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/model"
)

// Statement takes an action for each binding of For, or once if there is none. It evaluates every condition, index and
// value before any action takes effect.
type Statement struct {
	Source
	For    *Name // nil if there is none; its slot follows Peer
	If     Expr  // nil if there is none
	Action Action
	Else   Action // taken where If is false; nil if there is none
}

// Action is one kind of effect: an [*Assign], a [*Send], an [*Assert] or a [*Decide].
type Action interface{ action() }

// Assign stores a value in a cell of the mover.
type Assign struct {
	Variable int
	Index    []Expr
	Value    Expr
}

// Send says a message.
type Send struct {
	Message int    // in the numbering that moves and messages share
	Fields  []Expr // in the order declared
	To      Expr   // an agent of the message's role; nil for all of them but the mover
}

// Assert violates the built-in `assertions` if X is false.
type Assert struct{ X Expr }

// Decide is a deed toward the peer. No statement in a job's text has one: it comes from `do`.
type Decide struct {
	Commitment int
	Keys       []Expr
	Outcome    model.Condition
}

func (*Assign) action() {}
func (*Send) action()   {}
func (*Assert) action() {}
func (*Decide) action() {}

// Actions lists the one or two actions that the statement can take.
func (s *Statement) Actions() []Action {
	if s.Else == nil {
		return []Action{s.Action}
	}
	return []Action{s.Action, s.Else}
}

// Expressions lists all that the statement can evaluate.
func (s *Statement) Expressions() (all []Expr) {
	if s.If != nil {
		all = append(all, s.If)
	}
	for _, a := range s.Actions() {
		all = append(all, Operands(a)...)
	}
	return all
}

// Operands lists the expressions that an action evaluates.
func Operands(a Action) []Expr {
	switch a := a.(type) {
	case *Assign:
		return append(slices.Clip(a.Index), a.Value)
	case *Send:
		if a.To == nil {
			return a.Fields
		}
		return append(slices.Clip(a.Fields), a.To)
	case *Assert:
		return []Expr{a.X}
	case *Decide:
		return a.Keys
	}
	panic(fmt.Sprintf("expr: unknown action %T", a))
}
