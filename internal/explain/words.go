package explain

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// some lists items in a sentence.
func some(items []string) string { return english.And(abridged(items)) }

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

func each[T any](items []T, word func(T) string) []string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return words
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

// code quotes an expression, or only the start of a long one.
func code(e job.Expression) string {
	const longest = 160
	text := []rune(e.String())
	if len(text) > longest {
		text = append(text[:longest], '…')
	}
	return "`" + string(text) + "`"
}

// toward names something with its other party, such as "award to bidder2", unless only one agent can be that.
func (r *run) toward(name, preposition string, other model.AgentID) string {
	if r.end.Role(other).Count == 1 {
		return name
	}
	return fmt.Sprintf("%s %s %s", name, preposition, other)
}

func agreed(a model.Agreement) string { return steps(a.Proposal.Time.Step, a.Acceptance.Time.Step) }

// distinct keeps the first of equal items.
func distinct[T comparable](items []T) (kept []T) {
	for _, item := range items {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}
