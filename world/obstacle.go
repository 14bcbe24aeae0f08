package world

import (
	"fmt"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// StepError says why a step is not possible.
type StepError struct {
	Number   int
	Step     Step
	Reason   string
	Obstacle *Obstacle // the reason, for a program to read
}

func (e *StepError) Error() string {
	return fmt.Sprintf("step %d (%s) is not possible: %s", e.Number, e.Step, e.Reason)
}

// Obstacle is why a step is not possible. Its kind says which of the other fields are set.
type Obstacle struct {
	Kind        ObstacleKind
	Agent, Peer model.AgentID
	Move        *job.Move
	Frame       Frame
	During      *State // the state in which it was met, perhaps in the middle of the step: only for reading values
	Commitment  model.SocialCommitment
	Reply       *pfp.Handling
	Packet      *Packet

	detail string
}

// ObstacleKind is a reason why a step is not possible.
type ObstacleKind uint8

// The obstacles to any step.
const (
	Malformed     ObstacleKind = iota // it names what the job does not have, or is not written as such a step is
	Overflowed                        // the run has stopped at an overflow
	AgentDown                         // Agent is down
	WrongReferent                     // Agent cannot take the referent that the step records for Reply
)

// The obstacles to a move. Each has Agent, Peer, Move and During, and all but the first have Frame.
const (
	TimesUsedUp    ObstacleKind = iota + WrongReferent + 1
	GuardFalse                  // for the parameters in Frame
	NoActiveCopy                // of Commitment, for a deed
	NoAcceptedCopy              // of Commitment, whose discharge it would propose
	NoReferent                  // for Reply
)

// The obstacles to a step of the network, a crash or a restart.
const (
	NoSuchMessage ObstacleKind = iota + NoReferent + 1
	NotNext                    // an older message is ahead of Packet
	BudgetUsedUp               // of losses, duplicates or crashes
	Reliable                   // Packet is never lost or duplicated
	HandlerNeeded              // Agent cannot pass over Move, a handler that is enabled
	NotOwed                    // the ask or the tell
	NoRestart                  // Agent is up, or down for ever
)

// The obstacles to a tick.
const (
	DialogueOwed ObstacleKind = iota + NoRestart + 1 // between Agent and Peer
	MessageDue                                       // Packet has been in flight for as long as it can be
	RestartDue                                       // Agent has been down for as long as it can be
	UrgentMove                                       // Move, of Agent toward Peer
)

func malformed(format string, args ...any) *Obstacle {
	return &Obstacle{Kind: Malformed, detail: fmt.Sprintf(format, args...)}
}

// String gives the reason as a clause.
func (o *Obstacle) String() string {
	switch o.Kind {
	case Malformed:
		return o.detail
	case Overflowed:
		return "the run has stopped at a value out of range"
	case AgentDown:
		return fmt.Sprintf("%s is down", o.Agent)
	case WrongReferent:
		return fmt.Sprintf("%s cannot take the recorded referent (the proposal that it witnessed in step %d)",
			o.Agent, o.Reply.Taken.Proposal)
	case TimesUsedUp:
		return "its times are used up"
	case GuardFalse:
		return "its guard is false"
	case NoActiveCopy:
		return "the agent holds no active copy of the commitment"
	case NoAcceptedCopy:
		return "the agent holds no accepted copy of the commitment to discharge"
	case NoReferent:
		return "the agent has no proposal that it can answer now"
	case NoSuchMessage:
		return "no such message is in flight"
	case NotNext:
		return "an older message must arrive first"
	case BudgetUsedUp:
		return o.detail + " is used up"
	case Reliable:
		return "the message is reliable"
	case HandlerNeeded:
		return fmt.Sprintf("%s must make a handler, and %s is enabled", o.Agent, o.Move.Name)
	case NotOwed:
		return "the agent owes no such " + o.detail
	case NoRestart:
		return fmt.Sprintf("%s is not waiting to restart", o.Agent)
	case DialogueOwed:
		return fmt.Sprintf("an ask or a tell is owed between %s and %s", o.Agent, o.Peer)
	case MessageDue:
		return fmt.Sprintf("the message of step %d must reach %s first", o.Packet.Sent.Step, o.Packet.To)
	case RestartDue:
		return fmt.Sprintf("%s must restart first", o.Agent)
	case UrgentMove:
		if o.Peer == "" {
			return fmt.Sprintf("the %s move %s of %s must come first", o.Move.Urgency, o.Move.Name, o.Agent)
		}
		return fmt.Sprintf("the %s move %s of %s toward %s must come first", o.Move.Urgency, o.Move.Name, o.Agent, o.Peer)
	}
	return fmt.Sprintf("obstacle %d", o.Kind)
}
