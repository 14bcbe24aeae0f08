package propstest

import "github.com/sccheck/sccheck/model"

// Agent is the wrapper through which [Conform] drives your agent. Its methods are called from the test's goroutine,
// one at a time. Times are ticks on the agent's own clock.
type Agent interface {
	// Receive hands the agent a message, or shows it a deed that a peer has done toward it.
	Receive(now int, m Message)

	// Poll asks for all that the agent says and does now, in order. It is called at the start, after each Receive
	// and after each tick.
	Poll(now int) []Message

	// Commitments lists what the agent holds as accepted, that is, adopted and not discharged, whether it owes or is
	// owed. One that was adopted twice is listed twice; the order does not matter. It is called after each Poll.
	Commitments() []Commitment
}

// Message is one move of the job, made by the agent or toward it. To make a move, Move and Peer are enough.
type Message struct {
	Move string // its name in the job
	Peer string // the other agent, such as "bidder2". The agent may leave it out if the peer's role has one agent

	// ID is how replies refer to the message. One that arrives twice has the same ID both times. The agent gives
	// IDs to its own messages if it wants to know which of them a reply answers.
	ID string

	// Replies says what the move's reply tokens answer. The agent is told only where the job puts that on the wire:
	// under `match: id`, and in a tell. What it leaves out of its own, it may have chosen in any way that the job allows.
	Replies []Reply

	// Sent is the speaker's clock when it spoke. ReplyBy is the last tick at which all the move's proposals can be
	// answered, if it has any. Both are ignored in what the agent sends.
	Sent, ReplyBy int

	// Ask and Tell are for `match: dialogue`. One of them is set, to the ID of an earlier reply, if this is no move but
	// the question what that reply answered, or the answer to the question.
	Ask, Tell string
}

// Reply says what one reply token is about.
type Reply struct {
	Commitment string   // its name in the job
	Proposal   string   // the ID of the message that proposed it
	Copy       Adoption // where a discharge is accepted, which copy it cancels
}

// Adoption names one copy of a commitment, by the IDs of the two messages that adopted it.
type Adoption struct {
	Proposal, Acceptance string
}

// Commitment is one accepted copy of a commitment.
type Commitment struct {
	Name string // in the job
	Peer string // the other party. It may be left out if that role has one agent

	// Status is Active, Fulfilled or Violated. Leave it zero if the agent does not keep track. A copy that is
	// Cancelled counts as not listed.
	Status model.Status
}
