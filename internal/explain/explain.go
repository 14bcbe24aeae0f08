// Package explain says why a run shows a property, and describes the run for the chart and the report. All that it
// says is read from the run's states; it knows no job.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Account is what there is to say about a run. [Property] derives one. To draw a run for another reason, fill one in:
// only End is required.
type Account struct {
	End     *world.State
	Title   string
	Cause   string           // what is the case, and then why: one sentence to a line
	Marked  []int            // the steps to blame or, in a witness, the one that reaches the goal
	Aside   []int            // the steps that have no bearing on the outcome, in order
	Witness bool             // the run reaches a goal, and shows no fault
	Pair    [2]model.AgentID // the two agents whose records matter most; zero if no two stand out
}

// Property explains how the run that ends in a state violates a property or, for a `possible`, witnesses it.
func Property(p *job.Property, end *world.State) Account {
	t := &teller{run: newRun(end)}
	verb, shown := "violate", "violated"
	if p.Kind == job.Possible {
		verb, shown = "witness", "witnessed"
	}
	title := fmt.Sprintf("%s: %s in %s", p.Name, shown, english.Counted(end.Len(), "step"))
	switch {
	case !end.Shows(p):
		title = p.Name + ": not shown by this run"
		t.say("This run does not %s %s.", verb, p.Name)
	case Stateful(end.Job()):
		t.say("This run %ss %s.", strings.Replace(verb, "ness", "nesse", 1), p.Name)
	case p.Kind.BuiltIn():
		t.builtIn(p.Kind)
	default:
		t.own(p)
	}
	if name := end.Job().Name; name != "" {
		title += " (" + name + ")"
	}
	slices.Sort(t.marked)
	return Account{
		End: end, Title: title, Cause: strings.Join(t.sentences, "\n"),
		Marked: t.marked, Witness: p.Kind == job.Possible, Pair: t.pair,
	}
}

// Stateful reports whether a job has variables, data, handlers, crashes or commitments beyond the paper's.
func Stateful(j *job.Job) bool {
	return len(j.Variables) > 0 || slices.ContainsFunc(j.Roles, func(r *job.Role) bool { return r.Crash != nil }) ||
		slices.ContainsFunc(j.Messages, func(m *job.Message) bool {
			return m.Move == nil || slices.ContainsFunc(m.Say, func(t job.Token) bool { return t.OneSided != nil })
		}) ||
		slices.ContainsFunc(j.Properties, func(p *job.Property) bool { return p.Kind == job.Aligned || len(p.For) > 0 && p.For[0].Role < 0 }) ||
		slices.ContainsFunc(j.Commitments, func(c *job.Commitment) bool { return c.Once || c.Initially || len(c.Terms.Keys) > 0 }) ||
		slices.ContainsFunc(j.Moves, func(m *job.Move) bool {
			return m.IsHandler() || len(m.With)+len(m.Then) > 0 || m.Message == nil && m.Do == nil
		})
}

// teller builds an account.
type teller struct {
	*run
	sentences []string
	marked    []int
	pair      [2]model.AgentID
	told      []*reply
}

func (t *teller) say(format string, args ...any) {
	if sentence := fmt.Sprintf(format, args...); !slices.Contains(t.sentences, sentence) {
		t.sentences = append(t.sentences, sentence)
	}
}

func (t *teller) mark(step int) {
	if step > 0 && !slices.Contains(t.marked, step) {
		t.marked = append(t.marked, step)
	}
}

func (t *teller) builtIn(kind job.PropertyKind) {
	pairs := t.end.Pairs()
	pair := pairs[slices.IndexFunc(pairs, func(p *world.Pair) bool { return p.Violates(kind) })]
	t.pair = [2]model.AgentID{pair.Records[0].Self, pair.Records[1].Self}
	switch kind {
	case job.Consent:
		t.consent(pair)
	case job.SoundReplies:
		t.unsound(pair)
	default:
		t.parted(pair, kind)
	}
}
