package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// own explains one of the job's own properties: the value of its expression, what that rests on, and how it came about.
func (t *teller) own(p *job.Property) {
	var ev *evidence
	if p.Kind == job.Whenever {
		ev = t.unmet(p)
	} else {
		ev = gather(t.end, p.Body)
		t.say("%s is %t%s%s.", code(p.Body), t.end.Value(p.Body) != 0, t.moment(p), parts(p.Body, ev))
	}
	if clauses := t.clauses(ev); clauses != "" {
		t.say("%s.", clauses)
	} else {
		t.say("That does not depend on anything that an agent does.")
	}
	if p.Kind != job.Possible {
		t.misfires(ev.facts)
	}
	switch p.Kind {
	case job.Possible:
		t.mark(t.turningPoint(p.Body))
	case job.Always, job.Never:
		t.allowed(t.turningPoint(p.Body), ev.facts)
	case job.Finally, job.Whenever:
		t.premature(t.lastChange(ev.facts))
		t.stuck(ev)
		if len(t.marked) == 0 {
			t.mark(t.lastChange(ev.facts))
		}
	}
	t.focus(ev.facts)
}

func (t *teller) moment(p *job.Property) string {
	switch {
	case t.end.Len() == 0:
		return " from the start"
	case p.Kind == job.Finally:
		return " at the end"
	}
	return ""
}

// unmet says which wait of a `whenever` is never met, and gives the evidence that it is not met at the end.
func (t *teller) unmet(p *job.Property) *evidence {
	wait := t.end.Waiting(p)[0]
	ev := gather(t.end, p.Eventually, wait.Binding...)
	var names []string
	for i, b := range p.For {
		names = append(names, fmt.Sprintf("%s = %s", b.Name, wait.Binding[i]))
	}
	opening, since := "", "at the start"
	if len(names) > 0 {
		opening = "For " + english.And(names) + ", "
	}
	if wait.Since > 0 {
		since = "after " + steps(wait.Since)
	}
	t.say("%s%s is true %s, but %s is false from then on.", opening, code(p.Body), since, code(p.Eventually))
	return ev
}

// parts gives the bindings and the numbers that decide an expression, where there are few enough to help.
func parts(whole expr.Expr, ev *evidence) (text string) {
	var names, values []string
	for q, ok := whole.(*expr.Quantifier); ok && ev.picked[q] != ""; q, ok = q.Body.(*expr.Quantifier) {
		names = append(names, fmt.Sprintf("%s = %s", q.Var.Name, ev.picked[q]))
	}
	if len(names) > 0 {
		text = " for " + english.And(names)
	}
	// A comparison has one value only where all its agents are named.
	if named := where(ev.comparisons, func(c comparison) bool { return c.bound <= len(names) }); len(named) <= 2 {
		for _, c := range named {
			values = append(values, c.sides(whole)...)
		}
	}
	if len(values) == 0 {
		return text
	}
	return text + ": " + english.And(distinct(values))
}

// sides gives the value of each side of a comparison that is not a plain number.
func (c comparison) sides(whole expr.Expr) (values []string) {
	for _, side := range []struct {
		expr.Expr
		name  string
		value int
	}{{c.X, "its left side", c.x}, {c.Y, "its right side", c.y}} {
		if c.Binary != whole {
			side.name = code(side)
		}
		if _, plain := side.Expr.(*expr.Number); !plain {
			values = append(values, fmt.Sprintf("%s is %d", side.name, side.value))
		}
	}
	return values
}

// turningPoint is the last step that changed whether an expression is true, or 0.
func (r *run) turningPoint(e expr.Expr) int {
	holds := r.end.Value(e) != 0
	for _, s := range slices.Backward(r.states) {
		if (s.Value(e) != 0) != holds {
			return s.Len() + 1
		}
	}
	return 0
}

// lastChange is the last step that changed any of the facts, or 0.
func (r *run) lastChange(facts []fact) (step int) {
	for _, f := range facts {
		if changed := r.changed(f.query, r.end); f.fn != expr.Age && len(changed) > 0 {
			step = max(step, changed[len(changed)-1])
		}
	}
	return step
}

// misfires tells of the replies that went wrong, among those that bear on the facts.
func (t *teller) misfires(facts []fact) {
	for _, p := range t.replies {
		bears := func(f fact) bool {
			push := lean(t.push(p, f.query))
			missed := f.holder != p.said.agent && len(p.takes()) == 0
			return push != exact && !(missed && push == f.lean) // had that one been taken, it would have been no better
		}
		if slices.ContainsFunc(facts, bears) {
			t.misfire(p)
		}
	}
}

// push is the way in which a reply, if it is taken as it was meant, moves a query: 1, -1 or 0. A discharge counts even
// if only its addressee had a copy to cancel.
func (r *run) push(p *reply, q query) int {
	said, gain := p.said, p.said.gain()
	if slices.ContainsFunc(p.heard, (*act).cancels) {
		gain = -1
	}
	if !said.commitment().Between(q.holder, q.other) {
		return 0
	}
	if !q.fn.OfMove() {
		switch {
		case r.instance(q) != said.commitment() || q.fn == expr.Performed || q.fn == expr.Failed:
			return 0
		case q.fn == expr.Cancelled:
			return max(-gain, 0)
		}
		return gain
	}
	switch {
	case said.referent().proposal.SpeechAct.Label != r.subject(q):
	case q.fn == expr.Open || q.fn == expr.Expired:
		return -1
	case q.fn == expr.Agreed && said.accepts(), q.fn == expr.Refused && !said.accepts():
		return 1
	}
	return 0
}

// focus picks the pair whose records to show first.
func (t *teller) focus(facts []fact) {
	for _, number := range t.marked {
		if step := t.event(number).Step; step.Agent != "" {
			t.pair = [2]model.AgentID{step.Agent, step.Peer}
			return
		}
	}
	if len(facts) > 0 {
		t.pair = [2]model.AgentID{facts[0].holder, facts[0].other}
	}
}
