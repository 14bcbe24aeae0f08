// Package expr holds the guards and properties of a job as checked syntax trees.
//
// Roles, commitments and moves are named by their index in the job. Every omitted agent is filled in.
package expr

// Expr is an expression whose value is an integer. String gives it as the user wrote it.
type Expr interface {
	String() string
	expr()
}

// Source is the text of an expression.
type Source string

func (s Source) String() string { return string(s) }
func (Source) expr()            {}

// Number is a literal. `true` is 1 and `false` is 0.
type Number struct {
	Source
	Value int
}

// Quiet is true when every pair is quiet.
type Quiet struct{ Source }

// Not is logical negation.
type Not struct {
	Source
	X Expr
}

// Binary is logic, a comparison or arithmetic.
type Binary struct {
	Source
	Op   Op
	X, Y Expr
}

// Same compares two agents: with `==`, or with `!=` if Negated.
type Same struct {
	Source
	A, B    Agent
	Negated bool
}

// Quantifier folds Body over the agents of Var's role for which If is true.
type Quantifier struct {
	Source
	Fold Fold
	Var  Agent
	Body Expr
	If   Expr // nil if there is none
}

// Query reads the record that Holder keeps for Other. Their roles always fit the subject.
type Query struct {
	Source
	Func          Func
	Subject       int // a move if Func.OfMove, else a commitment
	Holder, Other Agent
}

// Agent stands for one agent.
type Agent struct {
	Name string
	Role int
	Slot Slot
}

// Slot is a position in the list of bound agents. A guard starts with Self and Peer, and a property with its `for`
// bindings. A quantifier takes the first slot that is free where it stands.
type Slot int

// The slots with a fixed meaning.
const (
	Sole Slot = -1 // not bound: the only agent of its role
	Self Slot = 0
	Peer Slot = 1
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
func (o Op) Compares() bool { return Eq <= o && o <= Ge }

// Fold is a kind of quantifier.
type Fold uint8

// The quantifiers.
const (
	All Fold = iota
	Any
	Count
	Sum
)

func (f Fold) String() string { return [...]string{"all", "any", "count", "sum"}[f] }

// Func is what a query counts.
type Func uint8

// The functions of a commitment, and then those of a move.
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
)

func (f Func) String() string {
	return [...]string{
		"accepted", "active", "fulfilled", "violated", "cancelled", "performed", "failed",
		"sent", "received", "open", "expired", "agreed", "refused", "age",
	}[f]
}

// OfMove reports whether the function takes a move, not a commitment.
func (f Func) OfMove() bool { return f >= Sent }

// Walk visits e and then everything in it.
func Walk(e Expr, visit func(Expr)) {
	visit(e)
	switch e := e.(type) {
	case *Not:
		Walk(e.X, visit)
	case *Binary:
		Walk(e.X, visit)
		Walk(e.Y, visit)
	case *Quantifier:
		Walk(e.Body, visit)
		if e.If != nil {
			Walk(e.If, visit)
		}
	}
}

// Conjuncts splits an expression at each `and` that is not under anything else.
func Conjuncts(e Expr) []Expr {
	if b, ok := e.(*Binary); ok && b.Op == And {
		return append(Conjuncts(b.X), Conjuncts(b.Y)...)
	}
	return []Expr{e}
}
