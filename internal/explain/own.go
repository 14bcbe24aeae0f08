package explain

import (
	"fmt"
	"slices"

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
	case job.Always, job.Never:
		t.allowed(t.turningPoint(p.Body))
	case job.Finally, job.Whenever:
		t.stuck(ev.facts)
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
		opening = "For " + and(names) + ", "
	}
	if wait.Since > 0 {
		since = "after " + steps(wait.Since)
	}
	t.say("%s%s is true %s, but %s is false from then on.", opening, code(p.Body), since, code(p.Eventually))
	return ev
}

// parts gives the bindings and the numbers that decide an expression, where there are few enough to help.
func parts(whole expr.Expr, ev *evidence) (text string) {
	if _, quantified := whole.(*expr.Quantifier); quantified && len(ev.picked) == 1 {
		text = " for " + ev.picked[0]
	}
	if len(ev.comparisons) == 0 || len(ev.comparisons) > 2 {
		return text
	}
	return text + ": " + and(distinct(each(ev.comparisons, func(c comparison) string {
		subject := code(c)
		if c.Binary == whole {
			subject = "it"
		}
		return fmt.Sprintf("%s comes to %d %s %d", subject, c.x, c.Op, c.y)
	})))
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
		if slices.ContainsFunc(facts, func(f fact) bool { return t.push(p, f.query) != 0 }) {
			t.misfire(p)
		}
	}
}

// push is the way in which a reply, if it is taken as it was meant, moves a query: 1, -1 or 0.
func (r *run) push(p *reply, q query) int {
	said := p.said
	if !said.commitment().Between(q.holder, q.other) {
		return 0
	}
	if !q.fn.OfMove() {
		switch {
		case r.instance(q) != said.commitment() || q.fn == expr.Performed || q.fn == expr.Failed:
			return 0
		case q.fn == expr.Cancelled:
			return max(-said.gain(), 0)
		}
		return said.gain()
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
