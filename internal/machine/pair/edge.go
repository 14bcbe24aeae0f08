package pair

import "github.com/sccheck/sccheck/pfp"

// Action is something that can happen to a pair.
type Action uint64

// The actions that are not one side's. The first three apply to any one message that is next.
const (
	Deliver Action = iota // or send any one ask or tell that is owed
	Tick
	Duplicate
	Lose // even a reliable message, which can vanish
	crash
	say = crash + 2
)

// Crash is the action of forgetting copies.
func Crash(side int) Action { return crash + Action(side) }

// Say is the action of saying a packet.
func Say(side, code int) Action { return say + Action(2*code+side) }

// Edge is one way that an action can go.
type Edge struct {
	To     Summary
	Code   int32 // of the packet that arrived or was lost; NoPacket if it is a known repeat, an ask or a tell
	Side   uint8 // that sent it
	Faults Faults
}

// NoPacket is the code of a message that only the protocol takes notice of.
const NoPacket = -1

// Faults are the built-in properties that an action breaks. Keeping them off the state keeps the states few.
type Faults uint8

// The faults.
const (
	Unsound Faults = 1 << iota
	Unconsented
)

// Moment is an utterance's place in a run: its step, and which of the step's utterances it is.
type Moment struct{ Step, Part int32 }

// Label tells an edge from the others of its action, in the terms of a run.
type Label struct {
	Ask, Tell bool   // it sends one
	Message   string // that arrives or is lost, or that an ask or tell is about
	Moment    Moment // when that was sent
	Token     int    // that an ask or tell is about
	Choices   []Choice
}

// Choice is the referent that a side takes for a reply.
type Choice struct {
	Side, Token int
	Taken       pfp.Referent
}
