// Package conform plays a job against a real agent. The agent is the first of its role, and random runs play all the
// others, the network and the clock.
package conform

import (
	"context"
	"time"

	"github.com/sccheck/sccheck/model"
)

// Agent is the system under test. An error from one of its methods ends the whole test, unless it is a [*Misconduct].
type Agent interface {
	// Answer tells the agent of an event, and gives what it does then. It has that long for it.
	Answer(ctx context.Context, e Event, limit time.Duration) (Answer, error)
	// Crash ends the agent without warning. The next event is a Restart or a Start.
	Crash(ctx context.Context, limit time.Duration) error
	// End says that a run is over, however it went.
	End(ctx context.Context, limit time.Duration) error
}

// Misconduct is a deviation that needs no job to tell, such as a panic.
type Misconduct struct {
	Deed   string // in a word or two, for the chart
	Cause  string // a sentence without its subject, the agent
	Detail string
	Hang   bool // it took a wait to show, so it is costly to repeat
}

func (m *Misconduct) Error() string { return "the agent " + m.Cause }

// Event is something that happens to the agent.
type Event struct {
	Kind    EventKind
	Now     int     // by the agent's own clock
	Message Message // of an Arrival
}

// EventKind is a kind of event.
type EventKind uint8

// The kinds of event.
const (
	Start EventKind = iota
	Arrival
	Tick
	Restart
)

// Answer is all that the agent does at an event, and what it cares to show of itself afterwards.
type Answer struct {
	Send []Message
	Vars Values // by the name of a variable or a cell

	Holds      []Commitment
	ListsHolds bool // Holds is all that it holds

	// Deeds, in the answer to a Start, says that the agent reports its deeds and wants to hear of its peers'.
	Deeds bool
	// NoCrashes, likewise, says that it has no way to crash.
	NoCrashes bool
}

// Message is a message, a deed, an ask or a tell, to or from the agent.
type Message struct {
	Name, Peer, ID string
	With           Values
	Replies        []Reply
	Ask, Tell      string // the ID of the reply in question

	Deed    bool // these are set only in what the agent is told
	Sent    int
	ReplyBy *int
}

// Reply says what one reply token is about.
type Reply struct {
	Commitment string   `json:"commitment,omitempty"`
	Proposal   string   `json:"proposal,omitempty"`
	Copy       Adoption `json:"copy,omitzero"`
}

// Adoption names a copy of a commitment by the IDs of the messages that adopted it.
type Adoption struct {
	Proposal   string `json:"proposal,omitempty"`
	Acceptance string `json:"acceptance,omitempty"`
}

// Commitment is one accepted copy. Its status is zero if the agent does not say.
type Commitment struct {
	Name, Peer string
	Status     model.Status
}
