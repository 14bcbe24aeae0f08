package conform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Fault is where an agent parted from its job.
type Fault struct {
	Agent            model.AgentID
	Cause            string // a sentence without its subject, the agent
	Detail           string // such as a stack
	Expected, Got    Conduct
	Script           Script // that shows it again
	Misconduct, Hang bool   // see [Misconduct]

	fit  *follow.Fit   // the last
	deed string        // what the agent did next, if anything, in a word or two
	to   model.AgentID // if that was a message
}

// Conduct is what can be seen of an agent at one moment.
type Conduct struct{ Moves, Holds []string }

// Steps is the length of the run before the fault.
func (f *Fault) Steps() int { return f.fit.State.Len() }

// Headline says who deviates, and when.
func (f *Fault) Headline() string {
	return fmt.Sprintf("%s does not conform after %s", f.Agent, english.Counted(f.Steps(), "step"))
}

// Sentence is the cause with its subject.
func (f *Fault) Sentence() string {
	if strings.HasSuffix(f.Cause, "?") {
		return fmt.Sprintf("%s %s", f.Agent, f.Cause)
	}
	return fmt.Sprintf("%s %s.", f.Agent, f.Cause)
}

// Run draws the run, with what the agent did at its end.
func (f *Fault) Run() *report.Run {
	return f.fit.Draw(f.Sentence(), follow.Sequel{Agent: f.Agent, To: f.to, Text: f.deed})
}

func describe(m Message) string {
	text := cmp.Or(m.Name, `""`)
	switch {
	case m.Tell != "":
		text = "tell about " + m.Tell
	case m.Ask != "":
		text = "ask about " + m.Ask
	case len(m.With) > 0:
		text += "(" + m.With.String() + ")"
	}
	if m.Peer != "" {
		text += " to " + m.Peer
	}
	if len(m.Replies) > 0 {
		text += " answering " + describeReplies(m.Replies)
	}
	return text
}

// describeDue names the step that led to a state, which the agent should have taken.
func describeDue(after *world.State) string {
	e := after.Event()
	outputs := follow.OutputsOf(after)
	switch {
	case e.Move == nil:
		return fmt.Sprintf("%s about %s to %s", e.Step.Kind, e.Step.Move, e.Step.Peer)
	case e.Step.Kind != world.Act:
		return fmt.Sprintf("%s to %s (%s)", e.Move.Name, e.Step.Peer, e.Move.Urgency)
	case len(outputs) > 0:
		return fmt.Sprintf("%s (%s), which sends %s to %s", e.Move.Name, e.Move.Urgency, outputs[0].Name, outputs[0].To)
	}
	return fmt.Sprintf("%s (%s)", e.Move.Name, e.Move.Urgency)
}

// guardWords says why the move of the last step was enabled, as the end of a sentence.
func guardWords(after *world.State) string {
	guard := after.Event().Move.When.String()
	if guard == "true" {
		return ""
	}
	return fmt.Sprintf(", since `%s` is true", guard)
}

func describeReplies(replies []Reply) string {
	var each []string
	for _, r := range replies {
		text := cmp.Or(r.Proposal, r.Commitment, "a proposal")
		if r.Copy != (Adoption{}) {
			text += fmt.Sprintf(" (for the copy of %s, %s)", cmp.Or(r.Copy.Proposal, "?"), cmp.Or(r.Copy.Acceptance, "?"))
		}
		each = append(each, text)
	}
	return listOrNothing(each)
}

// describeCommitments is sorted, so that two lists can be compared.
func describeCommitments(copies []Commitment) (each []string) {
	for _, c := range copies {
		text := c.Name + " with " + cmp.Or(c.Peer, "no peer")
		if c.Status != model.Inactive {
			text += " (" + c.Status.String() + ")"
		}
		each = append(each, text)
	}
	slices.Sort(each)
	return each
}

func listOrNothing(items []string) string { return cmp.Or(strings.Join(items, " and "), "nothing") }
