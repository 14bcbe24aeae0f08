// Package explain words why a run shows a property, and describes the run for the chart and the report. Package culprit
// finds what is to blame, package evidence what an expression rests on, and package world what stands in a step's way.
package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostLines bounds a cause.
const mostLines = 4

// Account is what there is to say about a run. [Property] derives one. To draw a run for another reason, fill one in:
// only End is required.
type Account struct {
	End      *world.State
	Title    string
	Cause    string // the culprits, what came of them, and what is the case at the end: one sentence to a line
	Culprits []culprit.Culprit
	Marked   []int            // the steps to blame or, in a witness, the one that reaches the goal
	Aside    []int            // the steps that have no bearing on the outcome, in order
	Witness  bool             // the run reaches a goal, and shows no fault
	Pair     [2]model.AgentID // the two agents whose records matter most; zero if no two stand out
}

// Property explains how the run that ends in a state violates a property or, for a `possible`, witnesses it.
func Property(p *job.Property, end *world.State) Account {
	return PropertyContext(context.Background(), p, end)
}

// PropertyContext is like [Property]. When the context ends, it stops looking for culprits and tells what it has.
func PropertyContext(ctx context.Context, p *job.Property, end *world.State) Account {
	a := Account{End: end, Witness: p.Kind == job.Possible}
	verb, shown := "violate", "violated"
	if a.Witness {
		verb, shown = "witness", "witnessed"
	}
	if end.Shows(p) {
		a.Title = fmt.Sprintf("%s: %s in %s", p.Name, shown, english.Counted(end.Len(), "step"))
		t := &teller{run: newRun(end), ctx: ctx, property: p, evidence: evidence.OfProperty(p, end)}
		t.tell(&a)
	} else {
		a.Title, a.Cause = p.Name+": not shown by this run", fmt.Sprintf("This run does not %s %s.", verb, p.Name)
	}
	if name := end.Job().Name; name != "" {
		a.Title += " (" + name + ")"
	}
	return a
}

// teller builds an account.
type teller struct {
	*run
	ctx      context.Context // for the experiments
	property *job.Property
	evidence *evidence.Evidence // that decides the property

	remarks []remark
	told    []*reply // those whose misfire has been remarked on
	cited   []int    // steps that the cause rests on, although the property's facts may not
}

// remark is a sentence on how the fault came about, without its full stop, and the step that it points at, or 0.
type remark struct {
	text string
	step int
}

func (t *teller) remark(step int, format string, args ...any) {
	if r := (remark{fmt.Sprintf(format, args...), step}); !slices.Contains(t.remarks, r) {
		t.remarks = append(t.remarks, r)
	}
}

func (t *teller) tell(a *Account) {
	var story []string
	if a.Witness {
		a.Marked = []int{t.turningPoint()}
	} else {
		finding := culprit.Find(t.ctx, t.property, t.end)
		t.misunderstandings()
		a.Culprits = finding.Culprits
		if len(a.Culprits) > 0 {
			story, a.Marked = t.blame(a.Culprits)
		} else {
			story, a.Marked = t.withNoCulprit(finding)
		}
	}
	a.Cause = strings.Join(append(story, t.verdict()), ".\n") + "."
	a.Marked = distinct(where(a.Marked, func(step int) bool { return step > 0 }))
	a.Pair = t.focus(a.Marked)
	slices.Sort(a.Marked)
	a.Aside = culprit.Aside(t.property, t.end, slices.Concat(a.Marked, t.cited))
}

// withNoCulprit tells of a fault that is in the moves themselves: what let it happen, or what keeps it from being mended.
func (t *teller) withNoCulprit(finding culprit.Finding) (story []string, marked []int) {
	if len(t.remarks) == 0 {
		t.stuck()
	}
	if len(t.remarks) == 0 {
		t.allowed()
	}
	opening := "This happens with no mishap at all"
	switch mishaps := t.mishaps(); {
	case !finding.Complete:
		opening = "The search for a culprit was cut short"
	case finding.Skewed:
		opening += ", but not if all clocks agree"
	case len(mishaps) > 0:
		opening += fmt.Sprintf(" (it comes about without %s too)", steps(mishaps...))
	}
	for _, r := range t.remarks[:min(len(t.remarks), mostLines-1)] {
		story, marked = append(story, r.text), append(marked, r.step)
	}
	if len(story) == 0 {
		return []string{opening}, nil
	}
	story[0] = opening + ": " + story[0]
	return story, marked
}

func (r *run) mishaps() (numbers []int) {
	for _, s := range r.states[1:] {
		if slices.Contains([]world.Kind{world.Lose, world.Duplicate, world.Crash}, s.Event().Step.Kind) {
			numbers = append(numbers, s.Len())
		}
	}
	return numbers
}

func (t *teller) waitsForEnd() bool { return evidence.WaitsForEnd(t.property) }

// focus picks the pair whose records to show first.
func (t *teller) focus(marked []int) [2]model.AgentID {
	for _, f := range t.evidence.Facts {
		if t.property.Kind.BuiltIn() && f.Other != "" {
			return [2]model.AgentID{f.Holder, f.Other}
		}
	}
	for _, number := range marked {
		if step := t.event(number).Step; step.Peer != "" {
			return [2]model.AgentID{step.Agent, step.Peer}
		}
	}
	f := first(t.evidence.Facts, func(evidence.Fact) bool { return true })
	return [2]model.AgentID{f.Holder, f.Other}
}
