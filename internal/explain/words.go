package explain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// some lists items in a sentence.
func some(items []string) string { return english.And(abridged(items)) }

// joined lists clauses in a sentence.
func joined(clauses []string) string { return strings.Join(abridged(clauses), "; ") }

// abridged only counts the items after the first few.
func abridged(items []string) []string {
	const few = 3
	if len(items) > few+1 {
		items = append(items[:few:few], fmt.Sprintf("%d more", len(items)-few))
	}
	return items
}

// tally is like some, but names equal items once, with how often they occur.
func tally[T comparable](items []T, word func(T) string) string {
	return some(each(distinct(items), func(item T) string {
		if n := len(where(items, func(other T) bool { return other == item })); n > 1 {
			return word(item) + " " + times(n) + " over"
		}
		return word(item)
	}))
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return fmt.Sprintf("%d times", n)
}

// number picks the singular or the plural.
func number(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

func steps(numbers ...int) string {
	return number(len(numbers), "step ", "steps ") + some(each(numbers, strconv.Itoa))
}

// cite names an utterance by its move and its step.
func cite(u *model.Utterance) string {
	return fmt.Sprintf("%s (step %d)", u.SpeechAct.Label, u.Time.Step)
}

func window(i model.Interval) string { return fmt.Sprintf("[%d,%d]", i.From.Tick, i.Until.Tick) }

// Message writes an utterance as its name and its fields, such as "pay(key=1)".
func Message(j *job.Job, u *model.Utterance) string {
	return applied(u.SpeechAct.Label, j.Message(u.SpeechAct.Label).With, u.SpeechAct.Fields)
}

// Step writes a step as a clause, with its parameters.
func Step(j *job.Job, step world.Step) string {
	switch {
	case len(step.With) == 0:
	case step.Handler != "":
		step.Handler = applied(step.Handler, j.Move(step.Handler).With, step.With)
	default:
		step.Move = applied(step.Move, j.Move(step.Move).With, step.With)
	}
	return step.String()
}

func applied(name string, declared []job.Field, values []int) string {
	if len(values) == 0 {
		return name
	}
	return name + "(" + strings.Join(each(fields(declared, values), func(f chart.Field) string { return f.Name + "=" + f.Value }), ", ") + ")"
}

// code quotes an expression or a statement.
func code(e fmt.Stringer) string { return "`" + shortened(e.String()) + "`" }

// shortened puts some of a job's text on one line, and keeps only the start of a long one.
func shortened(text string) string {
	const longest = 160
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		runes = append(runes[:longest], '…')
	}
	return string(runes)
}

// toward names something with its other party, such as "award to bidder2", unless only one agent can be that.
func toward(s *world.State, name, preposition string, other model.AgentID) string {
	if other == "" || s.Role(other).Count == 1 {
		return name
	}
	return fmt.Sprintf("%s %s %s", name, preposition, other)
}

// instanceName names a commitment as one of its parties sees it, such as "booking with supplier2".
func instanceName(s *world.State, c model.SocialCommitment, holder model.AgentID) string {
	other := c.Debtor
	if other == holder {
		other = c.Creditor
	}
	return toward(s, string(c.Action), "with", other)
}

// agreed gives the steps of an adoption or a discharge that rests on some utterance.
func agreed(a model.Agreement) string {
	if a.Proposal == nil {
		return steps(a.Acceptance.Time.Step)
	}
	return steps(a.Proposal.Time.Step, a.Acceptance.Time.Step)
}
