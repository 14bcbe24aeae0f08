package world

import (
	"fmt"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Kind is a kind of step.
type Kind uint8

// The kinds of step.
const (
	Say Kind = iota
	Do
	Deliver
	Duplicate
	Lose
	Ask
	Tell
	Tick
	Act // a move that is no handler, and has no utterance or deed of its own
	Crash
	Restart
)

func (k Kind) String() string {
	return [...]string{"say", "do", "deliver", "duplicate", "lose", "ask", "tell", "tick", "act", "crash", "restart"}[k]
}

// Step is one step of a run, with each choice that it makes. Steps are numbered from 1. Where Message or a choice is
// left out, [State.Apply] takes the first that fits.
type Step struct {
	Kind        Kind
	Agent, Peer model.AgentID // for Deliver, Duplicate and Lose, Agent is the addressee. Peer is empty if there is none
	Move        string        // or the message; for an ask or a tell, sent or in flight, that of the reply in question

	// Message is the step that sent the message, for Deliver, Duplicate and Lose. For Ask and Tell it is the step
	// that said the reply, and Token is the reply's index among the move's tokens.
	Message, Token int

	Choices []Choice // only where the rules leave a choice

	Part    int    // which utterance of step Message is meant: see [model.Time]
	Handler string // the move that a Deliver, Duplicate or Restart makes; empty for none
	With    []int  // the parameters of the move or the handler, in the order declared: see [job.Domain]
}

// Choice is the referent that an agent takes for the reply at index Token of a move's tokens.
type Choice struct {
	Agent model.AgentID
	Token int
	pfp.Referent
	Utterance int // which of the step's utterances has the reply: see the Part of [model.Time]
}

func (s Step) String() string {
	switch s.Kind {
	case Say:
		return fmt.Sprintf("%s says %s to %s", s.Agent, s.Move, s.Peer)
	case Do:
		return fmt.Sprintf("%s does %s toward %s", s.Agent, s.Move, s.Peer)
	case Deliver:
		return fmt.Sprintf("%s receives %s from %s", s.Agent, s.Move, s.Peer)
	case Duplicate:
		return fmt.Sprintf("%s receives %s from %s, and it stays in flight", s.Agent, s.Move, s.Peer)
	case Lose:
		return fmt.Sprintf("%s from %s to %s is lost", s.Move, s.Peer, s.Agent)
	case Ask, Tell:
		return fmt.Sprintf("%s %ss %s about %s", s.Agent, s.Kind, s.Peer, s.Move)
	}
	return s.Kind.String()
}

// Event is a step with all that came of it.
type Event struct {
	Number   int
	Step     Step      // with nothing left out
	Packet   *Packet   // the message that was sent, delivered or lost; nil if there is none. Of several sent, the first
	Receipts []Receipt // for the speaker of each utterance, and for the addressee of any message, in the order witnessed

	Move      *job.Move                     // that was made, as a handler or not; nil if none was
	Sent      []Packet                      // all that the step sent, in order
	Changes   []Change                      // each assignment, even one that left the value as it was, or what a crash reset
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
	Frame     Frame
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

// StepError says why a step is not possible.
type StepError struct {
	Number int
	Step   Step
	Reason string
}

func (e *StepError) Error() string {
	return fmt.Sprintf("step %d (%s) is not possible: %s", e.Number, e.Step, e.Reason)
}
