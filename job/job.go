// Package job reads verification jobs: YAML text in, a checked [Job] or positioned errors out. The format is described
// in docs/jobs.md.
package job

import (
	"strconv"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Job is a checked job, with its variant applied and its defaults filled in. Its lists are in the order written.
// Treat it as read-only.
type Job struct {
	Name, About string // free text, possibly empty
	Roles       []*Role
	Commitments []*Commitment
	Moves       []*Move
	Network     Network
	Properties  []*Property // the built-in ones that are checked, and then the job's own

	document  string // as MarshalJSON gives it
	ageLimits map[aged]int
}

// Role is a set of interchangeable agents.
type Role struct {
	Name  string
	Count int // or AnyCount
	Clock model.Tick
	Rules pfp.Rules // only Match can differ between roles
}

// AnyCount is the count of a role that has any number of agents.
const AnyCount = -1

// Agent names the role's i-th agent, counting from 0. A sole agent has the name of its role.
func (r *Role) Agent(i int) model.AgentID {
	if r.Count == 1 {
		return model.AgentID(r.Name)
	}
	return model.AgentID(r.Name + strconv.Itoa(i+1))
}

// Commitment has one instance for each pair of agents of its two roles.
type Commitment struct {
	Name             string
	Debtor, Creditor *Role
}

// Move is something that an agent of role By may do toward an agent of role To.
type Move struct {
	Name    string
	By, To  *Role
	Say     []Token    // empty for a deed and for a plain message
	Do      *Deed      // nil unless the move is a deed
	When    Expression // never nil
	Times   int        // or Unlimited, as it is for every deed
	Urgency Urgency
}

// Expression is a guard or the body of a property. Its String method gives the text.
type Expression = expr.Expr

// Unlimited is a number of times, or a delay, with no bound.
const Unlimited = -1

// Token is one token of a move. A `counter` has both parts, and the others have one.
type Token struct {
	Reply    *Reply
	Proposal *Proposal
}

// Operation is the adoption or discharge of a commitment.
type Operation struct {
	Kind       model.OperationKind
	Commitment *Commitment
}

// Reply accepts or rejects an operation.
type Reply struct {
	Operation Operation
	Accepts   bool
}

// Proposal puts an operation forward, to be answered From to Until ticks later.
type Proposal struct {
	Operation   Operation
	From, Until model.Tick
}

// Deed decides the condition of a commitment.
type Deed struct {
	Commitment *Commitment
	Outcome    model.Condition
}

// Urgency is how long an enabled move may be put off.
type Urgency uint8

// The urgencies, from least to most.
const (
	Optional  Urgency = iota // it may never happen
	Eventual                 // a run does not end while it is enabled
	Timely                   // no tick passes that would disable it
	Immediate                // no tick passes at all
)

func (u Urgency) String() string {
	return [...]string{"optional", "eventual", "timely", "immediate"}[u]
}

// Network is how messages travel.
type Network struct {
	Order           Order
	Delay           model.Tick // or Unlimited
	Lose, Duplicate int        // the most times in a whole run
}

// Order is the order in which messages arrive.
type Order uint8

// The orders.
const (
	Sync      Order = iota // in the step that sends them
	FIFO                   // as sent, between each speaker and addressee
	Unordered              // in any order
)

func (o Order) String() string { return [...]string{"sync", "fifo", "unordered"}[o] }
