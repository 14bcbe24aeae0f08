// Package casa infers social commitments from the performatives of FIPA messages, as in Kremer and Flores, "Using a
// Performative Subsumption Lattice to Support Commitment-based Conversations".
//
// [Policies] holds the lattices and the policies, and has the paper's apply, commit and match. An [Observer] uses them
// to keep the record of a whole log, which package acl reads. A [Domain] has agents follow them, and explores what
// those can say.
package casa

// State is what has become of a commitment.
type State uint8

// The states. When operators disagree on how a commitment ends, the one listed later wins.
const (
	Open     State = iota
	Standing       // like a subscription: in force, but not a loose end
	Fulfilled
	Cancelled
	Violated
)

var stateNames = []string{"open", "standing", "fulfilled", "cancelled", "violated"}

// String returns the name that policy files use.
func (s State) String() string { return stateNames[s] }

// Commitment is the paper's (debtor, creditor, action), with the context that its §5 attaches.
type Commitment struct {
	Debtor, Creditor, Action string
	State                    State

	Conversation string // the conversation-id, if there is one
	ID           string // the in-reply-to of a message that answers it, if there is one
	Content      string // what it is about

	Added, Ended int    // numbers of messages, from 1; Ended is 0 while it is open or standing
	Performative string // of the message that added it
	File         string // where that message is
	Line         int

	replyTo string // an agent whom the creditor has named to get the answer
	ownID   string // the reply-with of the debtor's own promise, which its next message may name instead of ID
	origin  int    // the first message of the exchange that led to it
}

// same reports whether two records mean one commitment, whatever has become of it.
func (c Commitment) same(other Commitment) bool {
	return c.Added == other.Added && c.Debtor == other.Debtor && c.Creditor == other.Creditor && c.Action == other.Action
}

// Operator is the paper's (add | delete, commitment). For a delete, the commitment is the pattern to match, its State
// is the one to end in, and its Debtor is empty if the message does not say who that is. An add has no Debtor, and no
// effect, if the message is to everyone.
type Operator struct {
	Policy string
	Delete bool
	Commitment

	rule *rule
}

// Effect is what a message has done to a record.
type Effect struct {
	Operators    []Operator
	Added, Ended []Commitment
	CopyOf       int // if not 0, the message has done nothing, as it only repeats the one with this number
}
