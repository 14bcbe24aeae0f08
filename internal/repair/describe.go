package repair

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/props"
	"github.com/sccheck/sccheck/world"
)

func (s *search) describe(c candidate, edited *job.Job, checked *props.Result) Repair {
	r := Repair{Kind: c.kind(), Edits: len(c), Settings: s.settings(c), Kept: 1, cost: c.cost()}
	var sentences []string
	for _, e := range c {
		sentences = append(sentences, s.why(e))
		if e.intricate() {
			r.intricate++
		}
	}
	r.Why = strings.Join(sentences, " ")
	kept := 0
	for _, sample := range s.samples {
		if _, err := sample.replay(edited); err == nil {
			kept++
		}
	}
	if len(s.samples) > 0 {
		r.Kept = float64(kept) / float64(len(s.samples))
	}
	for _, m := range s.base.Moves {
		if neverMakes(checked, m) && !neverMakes(s.checked, m) {
			r.Disabled = append(r.Disabled, m.Name)
		}
	}
	return r
}

// why says what an edit does to the first fault that it blocks.
func (s *search) why(e *edit) string {
	faults := slices.Concat(s.faults, s.refutations)
	if e.conjunct == nil {
		faults = s.faults
	}
	i := slices.IndexFunc(faults, e.blocksRun)
	switch {
	case i >= 0 && e.conjunct != nil:
		return e.conjunct.why(faults[i])
	case e.conjunct != nil:
		return fmt.Sprintf("Now %s makes %s only when `%s`.", e.move.By.Name, e.move.Name, e.conjunct.text)
	case i < 0:
		return "Now " + e.effect + "."
	}
	_, err := faults[i].replay(e.job)
	if refusal, ok := errors.AsType[*world.StepError](err); ok {
		return fmt.Sprintf("Now %s, which rules out step %d (%s) of %s.", e.effect, refusal.Number, refusal.Step, faults[i].title())
	}
	return fmt.Sprintf("Now %s, so the steps of %s do no harm.", e.effect, faults[i].title())
}

func (c *conjunct) why(fault *run) string {
	steps := slices.DeleteFunc(slices.Clone(fault.events), func(e world.Event) bool { return e.Move == nil || e.Move.Name != c.move.Name })
	at := slices.IndexFunc(c.valuesIn(fault), func(values []int) bool { return !c.holds(values) })
	var facts []string
	for _, i := range c.reads {
		t, value := c.terms[i], c.valuesIn(fault)[at][i]
		text := fmt.Sprint(value)
		switch t.sort {
		case data:
			text = t.domain.Format(value)
		case claim:
			text = fmt.Sprint(value != 0)
		case count, age:
		}
		if fact := fmt.Sprintf("`%s` is %s", t.text, text); !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
	}
	return fmt.Sprintf("Now %s does not make %s when %s, as it did in step %d of %s.",
		c.move.By.Name, c.move.Name, english.And(facts), steps[at].Number, fault.title())
}

func (r *run) title() string {
	if r.shortest {
		return "the run that violates " + r.violates
	}
	return "another run that violates " + r.violates
}
