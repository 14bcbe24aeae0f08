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
	Variables   []*Variable // of all roles
	Moves       []*Move
	Messages    []*Message // those that moves are, and then the entries of `messages`
	Network     Network
	Properties  []*Property // the built-in ones that are checked, and then the job's own

	Log      *Log     // never nil
	Warnings []string // about text that is valid, but may not mean what it seems to

	document  string // as MarshalJSON gives it
	ageLimits map[aged]int
}

// Role is a set of agents that are interchangeable, unless it is Ordered.
type Role struct {
	Name  string
	Count int // or AnyCount
	Clock model.Tick
	Rules pfp.Rules // only Match can differ between roles

	Ordered bool   // some expression compares its agents by their numbers
	Crash   *Crash // nil if its agents cannot crash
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

// Crash is how the agents of a role can fail.
type Crash struct {
	Variables   []*Variable   // that are forgotten
	Commitments []*Commitment // whose copies are forgotten
	Times       int           // over all the role's agents
	Down        model.Tick    // the most ticks before the restart, or Unlimited
	Forever     bool          // there is no restart, and Down is Unlimited
}

// Forgets names the variables and commitments that do not survive, as a job lists them.
func (c *Crash) Forgets() []string {
	var names []string
	for _, v := range c.Variables {
		names = append(names, v.Name)
	}
	for _, commitment := range c.Commitments {
		names = appendOnce(names, commitment.Name)
	}
	return names
}

// Commitment has one instance for each pair of agents of its two roles, and each combination of its keys.
type Commitment struct {
	Name             string
	Debtor, Creditor *Role
	Initially        bool   // both records start with a copy
	Once             bool   // a record never has two copies
	Terms            *Terms // never nil
}

// Terms are the keys and conditions of a commitment.
type Terms struct {
	Keys     []Field
	If, Then []*Message // any one of which detaches, or performs, the commitment
	Within   model.Tick // or Unlimited
}

// Message is something that an agent of role From can say to one of role To.
type Message struct {
	Name     string
	From, To *Role
	With     []Field
	Say      []Token
	Reliable bool  // it is never lost or duplicated
	Move     *Move // the only move that sends it, and has its name; nil for an entry of `messages`
}

// Move is something that an agent of role By may do, toward an agent of role To if it has a peer.
type Move struct {
	Name    string
	By, To  *Role      // To is the role of the peer, however that is given; nil if there is none
	Say     []Token    // empty for a deed and for a plain message
	Do      *Deed      // nil unless the move is a deed
	When    Expression // never nil
	Times   int        // or Unlimited, as it is for every deed
	Urgency Urgency

	With      []Field     // its parameters
	Message   *Message    // its own utterance; nil if it has none
	Then      []Statement // run after its own utterance or deed
	On        *Message    // the message that it handles, or nil
	OnRestart bool
}

// IsHandler reports whether the move is made when a message arrives or its agent restarts, and at no other time.
func (m *Move) IsHandler() bool { return m.On != nil || m.OnRestart }

// Statement is one entry of a move's `then`. Its String method gives the text.
type Statement = *expr.Statement

// Expression is a guard or the body of a property. Its String method gives the text.
type Expression = expr.Expr

// Unlimited is a number of times, or a delay, with no bound.
const Unlimited = -1

// Token is one token of a message. A `counter` has a reply and a proposal, and the others have one part.
type Token struct {
	Reply    *Reply
	Proposal *Proposal
	OneSided *OneSided
}

// OneSided creates, cancels or releases a commitment, and needs no reply.
type OneSided struct {
	Verb       model.Verb
	Commitment *Commitment
	Keys       *Keys
}

// Operation is the adoption or discharge of a commitment.
type Operation struct {
	Kind       model.OperationKind
	Commitment *Commitment
	Keys       *Keys
}

// Reply accepts or rejects an operation.
type Reply struct {
	Operation Operation
	Accepts   bool
}

// Proposal puts an operation forward, to be answered From to Until ticks later.
type Proposal struct {
	Operation   Operation
	From, Until model.Tick // Until is Unlimited if there is no deadline
}

// Deed decides the condition of a commitment.
type Deed struct {
	Commitment *Commitment
	Outcome    model.Condition
	Keys       *Keys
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
