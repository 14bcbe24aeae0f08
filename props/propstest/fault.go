package propstest

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// fault is where an agent parted from its job.
type fault struct {
	agent  model.AgentID
	end    *world.State // the last that fitted
	luck   uint64
	deed   string // what the agent did next, if anything, in a few words
	cause  string // a sentence without its subject, the agent
	detail func() string
}

func (f *fault) headline() string {
	steps := "steps"
	if f.end.Len() == 1 {
		steps = "step"
	}
	return fmt.Sprintf("%s does not conform after %d %s", f.agent, f.end.Len(), steps)
}

func (f *fault) chart() chart.Chart {
	c := explain.Account{End: f.end, Title: f.headline(), Cause: fmt.Sprintf("%s %s.", f.agent, f.cause)}.Chart()
	if f.deed != "" {
		c.Rows = append(c.Rows, chart.Row{Time: fmt.Sprint(f.end.Tick()), Kind: chart.Act, From: string(f.agent), Text: f.deed})
	}
	if len(c.Rows) > 0 {
		c.Rows[len(c.Rows)-1].Fault = true
	}
	return c
}

// conduct is what can be seen of an agent at one moment.
type conduct struct{ Moves, Holds []string }

// diff is put off, since most faults are met while shrinking and never shown.
func diff(job, agent conduct) func() string {
	return func() string {
		// go-cmp varies its spaces on purpose.
		return "(-job +agent)\n" + strings.NewReplacer("\u00a0", " ", "\t", "  ").Replace(gocmp.Diff(job, agent))
	}
}

// panicStack gives the frames of the user's code, for the deferred function of [trial.call].
func panicStack() func() string {
	callers := make([]uintptr, 64)
	callers = callers[:runtime.Callers(3, callers)]
	return func() string {
		var b strings.Builder
		frames := runtime.CallersFrames(callers)
		for more := true; more; {
			var frame runtime.Frame
			if frame, more = frames.Next(); strings.Contains(frame.Function, "/propstest.(*") {
				break
			}
			if !strings.HasPrefix(frame.Function, "runtime.") {
				fmt.Fprintf(&b, "%s\n    %s:%d\n", frame.Function, frame.File, frame.Line)
			}
		}
		return b.String()
	}
}

func describe(m Message) string {
	text := cmp.Or(m.Move, `""`)
	switch {
	case m.Tell != "":
		text = "tell about " + m.Tell
	case m.Ask != "":
		text = "ask about " + m.Ask
	}
	if m.Peer != "" {
		text += " to " + m.Peer
	}
	if len(m.Replies) > 0 {
		text += " answering " + describeReplies(m.Replies)
	}
	return text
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
