package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// verdict says what is the case at the end of the run, in one sentence.
func (t *teller) verdict() string {
	switch p, e := t.property, t.end.Event(); p.Kind {
	case job.SharedState, job.SameCommitments:
		return t.parted()
	case job.Aligned:
		return t.misaligned()
	case job.Consent:
		verdict, _ := t.unconsented()
		return verdict
	case job.SoundReplies:
		return unsoundly(t.firstUnsound())
	case job.Handled:
		reasons := each(evidence.Blocked(t.end), func(o *world.Obstacle) string { return "for " + o.Move.Name + ", " + obstacle(o, present, "") })
		return fmt.Sprintf("%s reaches %s in step %d, and no handler is enabled: %s", t.mention(*e.Packet), e.Step.Agent, e.Number, joined(reasons))
	case job.Assertions:
		return t.backed(fmt.Sprintf("%s fails as %s %s", code(e.Failed[0].Statement), e.Step.Agent, t.does(e)))
	case job.InRange:
		return t.backed(fmt.Sprintf("%s overflows as %s %s, for %s", code(e.Overflow.Statement), e.Step.Agent, t.does(e), overflow(e.Overflow)))
	case job.Whenever:
		return t.backed(t.unmet())
	case job.Always, job.Never, job.Possible, job.Finally:
		return t.backed(fmt.Sprintf("%s is %t%s%s", code(p.Body), t.end.Value(p.Body) != 0, t.whenShown(), t.parts()))
	}
	panic(fmt.Sprintf("explain: no words for a property of kind %d", t.property.Kind))
}

// backed follows a statement with the facts behind it.
func (t *teller) backed(statement string) string {
	facts := at(t.evidence.State, present).evidence(t.evidence)
	if facts == "" && t.property.Kind.BuiltIn() {
		return statement
	}
	return statement + ": " + cmp.Or(facts, "that does not depend on anything that an agent does")
}

func (t *teller) whenShown() string {
	switch {
	case t.end.Len() == 0:
		return " from the start"
	case t.property.Kind == job.Finally:
		return " at the end"
	}
	return ""
}

// unmet says which wait of a `whenever` is not met.
func (t *teller) unmet() string {
	p, wait := t.property, evidence.Unmet(t.property, t.end)
	var names []string
	for i, b := range p.For {
		names = append(names, fmt.Sprintf("%s = %s", b.Name, wait.Binding[i]))
	}
	opening, since, until := "", "at the start", "from then on"
	if len(names) > 0 {
		opening = "For " + english.And(names) + ", "
	}
	if wait.Since > 0 {
		since = "after " + steps(wait.Since)
	}
	if p.Timed && wait.Ticks > p.Within {
		until = fmt.Sprintf("for %s, with %d allowed", english.Counted(int(wait.Ticks), "tick"), p.Within)
	}
	return fmt.Sprintf("%s%s is true %s, but %s is false %s", opening, code(p.Body), since, code(p.Eventually), until)
}

// parts gives the bindings and the totals that decide the property's expression, where there are few enough to help.
func (t *teller) parts() (text string) {
	var names, values []string
	for q, ok := t.property.Body.(*expr.Quantifier); ok; q, ok = q.Body.(*expr.Quantifier) {
		value, picked := t.evidence.Picked[q]
		if !picked {
			break
		}
		if q.Var.Role == expr.NoRole {
			names = append(names, q.Var.Name+" = "+q.Var.Values.Format(value))
		} else {
			names = append(names, q.Var.Name+" = "+string(t.end.Job().Roles[q.Var.Role].Agent(value)))
		}
	}
	if len(names) > 0 {
		text = " for " + english.And(names)
	}
	// A comparison has one value only where all its agents are named.
	if named := where(t.evidence.Comparisons, func(c evidence.Comparison) bool { return c.Bound <= len(names) }); len(named) <= 2 {
		for _, c := range named {
			values = append(values, totals(c, t.property.Body)...)
		}
	}
	if len(values) == 0 {
		return text
	}
	return text + " (" + english.And(distinct(values)) + ")"
}

// totals gives the value of each side of a comparison that adds things up. The facts give all other values.
func totals(c evidence.Comparison, whole expr.Expr) (values []string) {
	for _, side := range []struct {
		expr.Expr
		name  string
		value int
	}{{c.X, "its left side", c.Left}, {c.Y, "its right side", c.Right}} {
		if c.Binary != whole {
			side.name = code(side)
		}
		b, isBinary := side.Expr.(*expr.Binary)
		q, isQuantifier := side.Expr.(*expr.Quantifier)
		if isBinary && (b.Op == expr.Add || b.Op == expr.Sub) || isQuantifier && (q.Fold == expr.Count || q.Fold == expr.Sum) {
			values = append(values, fmt.Sprintf("%s is %d", side.name, side.value))
		}
	}
	return values
}

// turningPoint is the step that made the property's expression what it is at the end, or 0. For a built-in property, and
// for what is still awaited, it is the last step to touch the facts.
func (t *teller) turningPoint() int {
	switch p := t.property; p.Kind {
	case job.Always, job.Never, job.Possible:
		for _, s := range slices.Backward(t.states) {
			if !s.Shows(p) {
				return s.Len() + 1
			}
		}
		return 0
	case job.Finally, job.Whenever, job.SharedState, job.SameCommitments, job.Aligned:
		return lastChange(t.end, t.evidence.Facts)
	case job.Consent, job.SoundReplies, job.Handled, job.Assertions, job.InRange:
	}
	return t.end.Len()
}

// misaligned says what a creditor expects that its debtor does not admit.
func (t *teller) misaligned() string {
	c := evidence.Disputed(job.Aligned, evidence.Violating(job.Aligned, t.end))
	holds := func(holder model.AgentID) string {
		var facts []evidence.Fact
		for _, f := range []expr.Func{expr.Violated, expr.Active, expr.Conditional, expr.Fulfilled, expr.Cancelled, expr.Accepted} {
			if r := evidence.Copies(t.end, f, holder, c); len(facts) == 0 && (r.In(t.end) > 0 || f == expr.Accepted) {
				facts = append(facts, evidence.Fact{Reading: r})
			}
		}
		return at(t.end, present).facts(facts)
	}
	return fmt.Sprintf("%s expects more than %s admits: %s, but %s", c.Creditor, c.Debtor, holds(c.Creditor), holds(c.Debtor))
}
