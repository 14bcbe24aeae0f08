package follow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// Output is something that one agent can be seen to say or do to another.
type Output struct {
	Kind     OutputKind
	Name     string // of the message or the deed's move; empty for an ask or a tell
	From, To model.AgentID
	Fields   []job.Field
	Values   []int // of the fields

	Packet *world.Packet // what a step put on the network; nil for a deed, and for what has only been seen
}

// OutputKind is a kind of output.
type OutputKind uint8

// The kinds of output.
const (
	Message OutputKind = iota
	Deed
	Ask
	Tell
)

// OutputsOf lists all that was said and done in the step that led to a state, in order.
func OutputsOf(after *world.State) (outputs []Output) {
	e := after.Event()
	if e.Move != nil && e.Move.Do != nil {
		outputs = append(outputs, Output{
			Kind: Deed, Name: e.Move.Name, From: e.Step.Agent, To: e.Step.Peer, Fields: e.Move.With, Values: e.Step.With,
		})
	}
	for i := range e.Sent {
		outputs = append(outputs, OutputOf(after.Job(), &e.Sent[i]))
	}
	return outputs
}

// OutputOf is the output that a packet is.
func OutputOf(j *job.Job, p *world.Packet) Output {
	o := Output{From: p.From, To: p.To, Packet: p}
	switch p.Kind {
	case pfp.Said:
		act := p.Utterance.SpeechAct
		o.Name, o.Fields, o.Values = act.Label, j.Message(act.Label).With, act.Fields
	case pfp.Ask:
		o.Kind = Ask
	case pfp.Tell:
		o.Kind = Tell
	}
	return o
}

// Same reports whether two outputs look the same.
func (o Output) Same(p Output) bool {
	return o.Kind == p.Kind && o.Name == p.Name && o.From == p.From && o.To == p.To && slices.Equal(o.Values, p.Values)
}

// firstTo finds the first output between the same two agents as the given one, or gives -1. Only that one can be seen
// next: the outputs of a step may come in any order across addressees, but not for one.
func firstTo(outputs []Output, like Output) int {
	return slices.IndexFunc(outputs, func(o Output) bool { return o.From == like.From && o.To == like.To })
}

// Label gives the output without its agents, such as `pay(key=1)`.
func (o Output) Label() string {
	name := [...]string{Message: o.Name, Deed: o.Name, Ask: "ask", Tell: "tell"}[o.Kind]
	if len(o.Fields) == 0 {
		return name
	}
	return name + "(" + FormatFields(o.Fields, o.Values) + ")"
}

func (o Output) String() string { return fmt.Sprintf("%s from %s to %s", o.Label(), o.From, o.To) }

// FormatFields gives values as in `key=1, urgent=true`.
func FormatFields(fields []job.Field, values []int) string {
	each := make([]string, len(values))
	for i, value := range values {
		each[i] = fields[i].Name + "=" + fields[i].Domain.Format(value)
	}
	return strings.Join(each, ", ")
}
