package world

import (
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Event is a step with all that came of it.
type Event struct {
	Number   int
	Step     Step      // with nothing left out
	Packet   *Packet   // the message that was sent, delivered or lost; nil if there is none. Of several sent, the first
	Receipts []Receipt // for the speaker of each utterance, and for the addressee of any message, in the order witnessed

	Move      *job.Move                     // that was made, as a handler or not; nil if none was
	Frame     Frame                         // of that move
	Judged    *State                        // in which its guard was true; for a handler, in the middle of the step: only for reading values
	Sent      []Packet                      // all that the step sent, in order
	Changes   []Change                      // each assignment, even one that left the value as it was, or each cell that a crash changed
	Forgotten []model.SocialCommitmentState // the copies that a crash took from the agent's records
	Vanished  bool                          // the message was delivered to an agent that is down
	Unhandled bool                          // the message has handlers, and none was enabled
	Failed    []Failure                     // the asserts that were false
	Overflow  *Overflow                     // if not nil, the run stops here: the state shows only in_range, and has no steps
}

// Change is an assignment to one cell of the moving agent.
type Change struct {
	Variable *job.Variable
	Index    []int
	From, To int
}

// Failure is an assert that was false.
type Failure struct {
	Statement job.Statement
	Frame     Frame  // with the binding of its `for`
	During    *State // the state as the statement found it, in the middle of the step: only for reading values
}

// Overflow is a value that did not fit where a statement put it.
type Overflow struct {
	Failure
	Place  OverflowPlace
	Name   string         // of the variable, the field, or for an addressee the message
	Expr   job.Expression // that gave the value
	Value  int
	Domain *job.Domain // that it is outside of; for an addressee, the agents of the role
}

// OverflowPlace is what a value was meant for.
type OverflowPlace uint8

// The places that can overflow.
const (
	InVariable OverflowPlace = iota
	InIndex
	InField
	InAddressee // none, or the mover itself
)

// Receipt is how one agent witnessed a message.
type Receipt struct {
	Agent      model.AgentID
	Recognised bool           // it knew the message for a repeat, and took no notice
	Replies    []pfp.Handling // for a tell, the held reply that it released
	Peer       model.AgentID  // whose record took it
	Utterance  *model.Utterance
}
