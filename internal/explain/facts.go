package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostClauses bounds the facts that one sentence lists.
const mostClauses = 5

// wordings has, for each function, how to say that it is zero and that it is not. The arguments are the holder, the
// subject, and the subject's other party with the given preposition.
var wordings = map[expr.Func]struct{ zero, some, preposition string }{
	expr.Accepted:  {"%s does not hold %s%s", "%s holds %s%s", "with"},
	expr.Active:    {"%s holds no active %s%s", "%s holds %s%s as active", "with"},
	expr.Fulfilled: {"%s holds no fulfilled %s%s", "%s holds %s%s as fulfilled", "with"},
	expr.Violated:  {"%s holds no violated %s%s", "%s holds %s%s as violated", "with"},
	expr.Cancelled: {"%s has not cancelled %s%s", "%s has cancelled %s%s", "with"},
	expr.Sent:      {"%s has not said %s%s", "%s has said %s%s", "to"},
	expr.Received:  {"%s has not received %s%s", "%s has received %s%s", "from"},
	expr.Open:      {"%s has no open %s%s", "%s has %s%s open", "with"},
	expr.Expired:   {"%s has no expired %s%s", "%s has seen %s%s expire", "with"},
	expr.Agreed:    {"%s has no agreement to %s%s", "%s has %s%s marked as agreed", "with"},
	expr.Refused:   {"%s has no refusal of %s%s", "%s has %s%s marked as refused", "with"},
}

// clauses words the evidence, with the steps that made it so. It is empty if the expression rests on no state.
func (r *run) clauses(ev *evidence) string {
	facts := slices.Clone(ev.facts)
	if len(facts) > mostClauses { // what has happened says more than what has not
		slices.SortStableFunc(facts, func(a, b fact) int { return min(b.in(ev.state), 1) - min(a.in(ev.state), 1) })
	}
	clauses := distinct(each(facts[:min(len(facts), mostClauses)], func(f fact) string { return r.clause(f.query, ev.state) }))
	if ev.quiet {
		clauses = append(clauses, unrest(ev.state))
	}
	if len(facts) > mostClauses {
		clauses = append(clauses, "and so on")
	}
	return strings.Join(clauses, "; ")
}

func (r *run) clause(q query, s *world.State) string {
	n, changed := q.in(s), r.changed(q, s)
	switch q.fn {
	case expr.Age:
		return r.age(q, s)
	case expr.Performed, expr.Failed:
		return r.condition(q, changed)
	}
	w := wordings[q.fn]
	format := w.some
	if n == 0 {
		format = w.zero
	}
	clause := fmt.Sprintf(format, q.holder, r.subject(q), r.toward("", w.preposition, q.other))
	if n > 1 {
		clause += " " + times(n)
	}
	switch {
	case len(changed) == 0:
		return clause
	case len(changed) <= n && r.onlyRose(q, changed):
		return fmt.Sprintf("%s (%s)", clause, steps(changed...))
	}
	return fmt.Sprintf("%s (since %s)", clause, steps(changed[len(changed)-1]))
}

// changed lists the steps up to a state that changed the value of a query.
func (r *run) changed(q query, s *world.State) (numbers []int) {
	before := 0
	for _, at := range r.states[1 : s.Len()+1] {
		if now := q.in(at); now != before {
			numbers, before = append(numbers, at.Len()), now
		}
	}
	return numbers
}

func (r *run) onlyRose(q query, changed []int) bool {
	return !slices.ContainsFunc(changed, func(step int) bool { return q.in(r.states[step]) < q.in(r.states[step-1]) })
}

func (r *run) move(q query) *job.Move { return r.end.Job().Moves[q.subject] }

func (r *run) subject(q query) string {
	if q.fn.OfMove() {
		return r.move(q).Name
	}
	return r.end.Job().Commitments[q.subject].Name
}

// instance is the commitment that a query is about. It is zero for a query of a move.
func (r *run) instance(q query) model.SocialCommitment {
	if q.fn.OfMove() {
		return model.SocialCommitment{}
	}
	c := model.SocialCommitment{Debtor: q.holder, Creditor: q.other, Action: model.Action(r.subject(q))}
	if r.end.Role(q.holder) != r.end.Job().Commitments[q.subject].Debtor {
		c.Debtor, c.Creditor = c.Creditor, c.Debtor
	}
	return c
}

// condition words a fact of the world, which is the same for both parties.
func (r *run) condition(q query, changed []int) string {
	c := r.instance(q)
	what := r.toward(r.toward(string(c.Action), "by", c.Debtor), "for", c.Creditor)
	zero, some := "has not been performed", "has been performed"
	if q.fn == expr.Failed {
		zero, some = "has not failed", "has failed"
	}
	if len(changed) == 0 {
		return what + " " + zero
	}
	return fmt.Sprintf("%s %s (%s, step %d)", what, some, r.event(changed[0]).Step.Move, changed[0])
}

func (r *run) age(q query, s *world.State) string {
	if last := r.witnessed(q); last.in(s) == 0 {
		return r.clause(last, s) + ", so its age is 0"
	}
	return fmt.Sprintf("%s is %s old for %s", r.toward(r.subject(q), "with", q.other), count(q.in(s), "tick"), q.holder)
}

// witnessed is the query that counts the utterances of a query's move in the same record.
func (r *run) witnessed(q query) query {
	if q.fn = expr.Received; r.move(q).By == r.end.Role(q.holder) {
		q.fn = expr.Sent
	}
	return q
}

// unrest says why `quiet` has its value.
func unrest(s *world.State) string {
	for _, pair := range s.Pairs() {
		if len(pair.InFlight) > 0 {
			return fmt.Sprintf("the message of step %d is in flight", pair.InFlight[0].Sent.Step)
		}
		for _, record := range pair.Records {
			if len(record.Owed) > 0 {
				return fmt.Sprintf("%s has yet to %s %s", record.Self, record.Owed[0].Kind, record.Peer)
			}
		}
	}
	return "all is quiet"
}
