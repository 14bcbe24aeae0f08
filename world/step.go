package world

import (
	"fmt"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Kind is one of the eight kinds of step.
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
)

func (k Kind) String() string {
	return [...]string{"say", "do", "deliver", "duplicate", "lose", "ask", "tell", "tick"}[k]
}

// Step is one step of a run, with each choice that it makes. Steps are numbered from 1. Where Message or a choice is
// left out, [State.Apply] takes the first that fits.
type Step struct {
	Kind        Kind
	Agent, Peer model.AgentID // for Deliver, Duplicate and Lose, Agent is the addressee
	Move        string        // for an ask or a tell, sent or in flight, the move of the reply in question

	// Message is the step that sent the message, for Deliver, Duplicate and Lose. For Ask and Tell it is the step
	// that said the reply, and Token is the reply's index among the move's tokens.
	Message, Token int

	Choices []Choice // only where the rules leave a choice
}

// Choice is the referent that an agent takes for the reply at index Token of a move's tokens.
type Choice struct {
	Agent model.AgentID
	Token int
	pfp.Referent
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
	Packet   *Packet   // the message that was sent, delivered or lost; nil for Do and Tick
	Receipts []Receipt // for the speaker of an utterance, and for the addressee of any message, in that order
}

// Receipt is how one agent witnessed a message.
type Receipt struct {
	Agent      model.AgentID
	Recognised bool           // it knew the message for a repeat, and took no notice
	Replies    []pfp.Handling // for a tell, the held reply that it released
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
