package propstest

import (
	"fmt"

	"github.com/sccheck/sccheck/model"
)

// Agent is the wrapper through which [Conform] drives your agent. Its methods are called one at a time, all from the
// goroutine that made it. Times are ticks on the agent's own clock.
//
// It may also be an [io.Closer], which is closed at the end of its run, an [Inspectable], a [Crasher] or a [Failer].
type Agent interface {
	// Receive hands the agent a message, or shows it a deed that a peer has done toward it.
	Receive(now int, m Message)

	// Poll asks for all that the agent says and does now, in order. It is called at the start, after each Receive
	// and after each tick.
	Poll(now int) []Message

	// Commitments lists what the agent holds as accepted, that is, adopted and not discharged, whether it owes or is
	// owed. One that was adopted twice is listed twice; the order does not matter. It is called after each Poll.
	// An agent that cannot tell embeds [Unlisted].
	Commitments() []Commitment
}

// Unlisted is for embedding in an [Agent] that cannot list its commitments. They are then not compared.
type Unlisted struct{}

// Commitments is never called.
func (Unlisted) Commitments() []Commitment { return nil }

func (Unlisted) unlisted() {}

// Inspectable is an [Agent] that shows some of its variables. They are compared with the job's after each Poll.
type Inspectable interface {
	// Variables gives any of them by name. A table is a map from its index, a slice in the order of its index, or
	// separate entries such as "seen(1)".
	Variables() Values
}

// Crasher is an [Agent] that can crash, where the job lets its role. Any other is never made to.
type Crasher interface {
	// Crash drops all that would not survive. Nothing but Restart or Close is called after it.
	Crash()
	// Restart brings the agent back. Poll follows.
	Restart(now int)
}

// Failer is an [Agent] that can report a failure which it has met on another goroutine. Err is called after each Poll.
type Failer interface {
	Err() error
}

// Fail fails the run, which is then shrunk and drawn like any other. Call it in place of t.Fatal from a method of an
// [Agent], or from the function that makes one. It does not return.
func Fail(format string, args ...any) { panic(failure(fmt.Sprintf(format, args...))) }

type failure string

// Values are fields or variables by name. Each is a bool, an integer of any type, or a string for a symbol or an agent.
// The agent is given a number as an int.
type Values map[string]any

// Int gives a number that the agent was given, or 0 if there is none of that name.
func (v Values) Int(name string) int {
	n, _ := v[name].(int)
	return n
}

// Bool gives a bool that the agent was given, or false if there is none of that name.
func (v Values) Bool(name string) bool { return v[name] == true }

// Text gives a symbol or an agent that the agent was given, or "" if there is none of that name.
func (v Values) Text(name string) string {
	text, _ := v[name].(string)
	return text
}

// Message is one message or deed of the job, made by the agent or toward it. To make one, Move, Peer and With are enough.
type Message struct {
	Move string // its name in the job, as a move or as an entry of `messages`
	Peer string // the other agent, such as "bidder2". The agent may leave it out if the peer's role has one agent

	// ID is how replies refer to the message. One that arrives twice has the same ID both times. The agent gives
	// IDs to its own messages if it wants to know which of them a reply answers.
	ID string

	// Replies says what the move's reply tokens answer. The agent is told only where the job puts that on the wire:
	// under `match: id`, and in a tell. What it leaves out of its own, it may have chosen in any way that the job allows.
	Replies []Reply

	// Sent is the speaker's clock when it spoke. ReplyBy is the last tick at which all the move's proposals can be
	// answered, if it has any; with no deadline it is math.MaxInt. Both are ignored in what the agent sends.
	Sent, ReplyBy int

	// Ask and Tell are for `match: dialogue`. One of them is set, to the ID of an earlier reply, if this is no move but
	// the question what that reply answered, or the answer to the question.
	Ask, Tell string

	// With is the fields of the message, or the parameters of the deed. It is nil if there are none.
	With Values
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
	Name string // in the job, with its keys if it has any, as in "order(2)"
	Peer string // the other party. It may be left out if that role has one agent

	// Status is Conditional, Active, Fulfilled or Violated. Leave it zero if the agent does not keep track. A copy that is
	// Cancelled counts as not listed.
	Status model.Status
}
