// Package expr holds the guards, statements and properties of a job as checked syntax trees.
//
// Roles, variables and commitments are named by their index in the job. Moves and messages share one numbering: the
// moves, and then the entries of `messages`. Every omitted agent is filled in.
//
// Shorthands leave no trace but their text: a definition is replaced by its body, `in` by comparisons joined with `or`,
// and a quantifier with several `for` by nested ones. The node that stands for each has the text that the user wrote.
package expr

import (
	"fmt"
	"slices"
)

// Expr is an expression. Its value is an integer, which can stand for a symbol or an agent: see [Domain].
// String gives it as the user wrote it.
type Expr interface {
	String() string
	expr()
}

// Source is the text of an expression.
type Source string

func (s Source) String() string { return string(s) }
func (Source) expr()            {}

func (s *Source) setSource(text Source) { *s = text }

// Number is a literal or a constant. `true` is 1 and `false` is 0.
type Number struct {
	Source
	Value int
}

// Symbol is a symbol of some list, or the `none` that stands for no agent.
type Symbol struct {
	Source
	Value int // NoAgent for the latter
}

// Bound is the agent or the value that a name stands for. Its slot is never Computed.
type Bound struct {
	Source
	Name Name
}

// Parameter is a parameter of the move that is being made.
type Parameter struct {
	Source
	Index int
}

// Incoming is a field of the message that a handler is handling.
type Incoming struct {
	Source
	Index int
}

// Cell reads one of Holder's variables. Outside its table it gives the variable's start.
type Cell struct {
	Source
	Holder   Name
	Variable int
	Index    []Expr // one for each index of a table
}

// Down is true from an agent's crash until its restart.
type Down struct {
	Source
	Holder Name
}

// Quiet is true when every pair is quiet.
type Quiet struct{ Source }

// Not is logical negation.
type Not struct {
	Source
	X Expr
}

// Binary is logic, a comparison or arithmetic. The two sides of a comparison are of one sort: numbers, symbols, or
// agents of one role.
type Binary struct {
	Source
	Op   Op
	X, Y Expr
}

// Same compares two agents that are bound or sole: with `==`, or with `!=` if Negated. Their roles can differ.
type Same struct {
	Source
	A, B    Name
	Negated bool
}

// Quantifier folds Body over the agents or values of Var for which If is true.
type Quantifier struct {
	Source
	Fold Fold
	Var  Name
	Body Expr
	If   Expr // nil if there is none
}

// Query reads the record that Holder keeps for Other. Their roles always fit the subject.
type Query struct {
	Source
	Func          Func
	Subject       int    // a move or a message if Func.OfMove, else a commitment
	Keys          []Expr // one for each key of the commitment
	Holder, Other Name   // Other's role is NoRole where the subject is a move with no peer
}

// Name stands for one agent, or for a value that `for` has bound.
type Name = Agent

// Agent is [Name] as the first release declared it. Users know it as job.Binding, so it keeps that declaration.
type Agent struct {
	Name   string
	Role   int // NoRole for a value
	Slot   Slot
	Values *Domain // what a name with no role ranges over
	From   Expr    // gives the agent, or NoAgent, if the slot is Computed
}

// NoRole is the role of a name that stands for no agent.
const NoRole = -2

// Slot is a position in the list of bound agents and values. A guard or a statement starts with Self and Peer, even
// if its move has no peer, and a property with its `for` bindings. Each further `for` takes the first slot that is free
// where it stands.
type Slot int

// The slots with a fixed meaning.
const (
	Computed Slot = -2 // held in a variable, a parameter or a field; only a query's Other can be
	Sole     Slot = -1 // not bound: the only agent of its role
	Self     Slot = 0
	Peer     Slot = 1
)

// Op is a binary operator.
type Op uint8

// The binary operators.
const (
	Implies Op = iota
	Or
	And
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	Add
	Sub
)

func (o Op) String() string {
	return [...]string{"implies", "or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-"}[o]
}

// Compares reports whether the operator is a comparison.
func (o Op) Compares() bool { return slices.Contains(comparisons, o) }

var comparisons = []Op{Eq, Ne, Lt, Le, Gt, Ge}

// Fold is a kind of quantifier.
type Fold uint8

// The quantifiers.
const (
	All Fold = iota
	Any
	Count
	Sum
)

var foldNames = []string{All: "all", Any: "any", Count: "count", Sum: "sum"}

func (f Fold) String() string { return foldNames[f] }

// Func is what a query counts.
type Func uint8

// The functions.
const (
	Accepted Func = iota
	Active
	Fulfilled
	Violated
	Cancelled
	Performed
	Failed
	Sent
	Received
	Open
	Expired
	Agreed
	Refused
	Age
	Made
	Conditional
)

// Functions has the name of each [Func].
var Functions = []string{
	"accepted", "active", "fulfilled", "violated", "cancelled", "performed", "failed",
	"sent", "received", "open", "expired", "agreed", "refused", "age", "made", "conditional",
}

func (f Func) String() string { return Functions[f] }

// OfMove reports whether the function takes a move or a message, not a commitment.
func (f Func) OfMove() bool {
	switch f {
	case Sent, Received, Open, Expired, Agreed, Refused, Age, Made:
		return true
	case Accepted, Conditional, Active, Fulfilled, Violated, Cancelled, Performed, Failed:
	}
	return false
}

// Walk visits e and then everything in it.
func Walk(e Expr, visit func(Expr)) {
	visit(e)
	for _, part := range Parts(e) {
		Walk(part, visit)
	}
}

// Parts lists the expressions that are directly within e.
func Parts(e Expr) []Expr {
	switch e := e.(type) {
	case *Number, *Symbol, *Bound, *Parameter, *Incoming, *Down, *Quiet, *Same:
		return nil
	case *Not:
		return []Expr{e.X}
	case *Binary:
		return []Expr{e.X, e.Y}
	case *Cell:
		return e.Index
	case *Quantifier:
		if e.If == nil {
			return []Expr{e.Body}
		}
		return []Expr{e.Body, e.If}
	case *Query:
		if e.Other.Slot == Computed {
			return append(slices.Clip(e.Keys), e.Other.From)
		}
		return e.Keys
	}
	panic(fmt.Sprintf("expr: unknown expression %T", e))
}

// Conjuncts splits an expression at each `and` that is not under anything else.
func Conjuncts(e Expr) []Expr {
	if b, ok := e.(*Binary); ok && b.Op == And {
		return append(Conjuncts(b.X), Conjuncts(b.Y)...)
	}
	return []Expr{e}
}
