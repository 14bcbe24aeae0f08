package world

import (
	"fmt"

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

// Step is one step of a run, with each choice that it makes. Steps are numbered from 1. Where Message, With or a choice
// is left out, [State.Apply] takes the first that fits.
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
	text := s.Kind.String()
	switch s.Kind {
	case Say:
		text = fmt.Sprintf("%s says %s to %s", s.Agent, s.Move, s.Peer)
	case Do, Act:
		text = fmt.Sprintf("%s does %s", s.Agent, s.Move)
		if s.Peer != "" {
			text += " toward " + string(s.Peer)
		}
	case Deliver:
		text = fmt.Sprintf("%s receives %s from %s", s.Agent, s.Move, s.Peer)
	case Duplicate:
		text = fmt.Sprintf("%s receives %s from %s, and it stays in flight", s.Agent, s.Move, s.Peer)
	case Lose:
		text = fmt.Sprintf("%s from %s to %s is lost", s.Move, s.Peer, s.Agent)
	case Ask, Tell:
		text = fmt.Sprintf("%s %ss %s about %s", s.Agent, s.Kind, s.Peer, s.Move)
	case Crash:
		text = fmt.Sprintf("%s crashes", s.Agent)
	case Restart:
		text = fmt.Sprintf("%s restarts", s.Agent)
	case Tick:
	}
	if s.Handler != "" {
		text += ", and does " + s.Handler
	}
	return text
}
