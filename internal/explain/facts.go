package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostClauses bounds the facts that one sentence lists.
const mostClauses = 5

// wordings has, for each function, how to say of the holder that it is zero and that it is not. The argument is the
// subject, with its other party after the given preposition.
var wordings = map[expr.Func]struct{ zero, some, preposition string }{
	expr.Accepted:  {"does not hold %s", "holds %s", "with"},
	expr.Active:    {"holds no active %s", "holds %s as active", "with"},
	expr.Fulfilled: {"holds no fulfilled %s", "holds %s as fulfilled", "with"},
	expr.Violated:  {"holds no violated %s", "holds %s as violated", "with"},
	expr.Cancelled: {"has not cancelled %s", "has cancelled %s", "with"},
	expr.Sent:      {"has not said %s", "has said %s", "to"},
	expr.Received:  {"has not received %s", "has received %s", "from"},
	expr.Open:      {"has no open %s", "has %s open", "with"},
	expr.Expired:   {"has no expired %s", "has seen %s expire", "with"},
	expr.Agreed:    {"has no agreement to %s", "has %s marked as agreed", "with"},
	expr.Refused:   {"has no refusal of %s", "has %s marked as refused", "with"},
}

var pastTense = map[string]string{"does": "did", "holds": "held", "has": "had", "is": "was"}

// clause is a statement about a state. Its predicate starts with a verb of pastTense.
type clause struct{ subject, predicate string }

// clauses words the evidence, with the steps that made it so. It is empty if the expression rests on no state.
func (r *run) clauses(ev *evidence) string {
	clauses := r.describe(ev.facts, ev.state)
	if ev.quiet {
		clauses = append(clauses, unrest(ev.state))
	}
	text := r.join(clauses, ev.state)
	if len(r.grouped(ev.facts, ev.state)) > mostClauses || len(ev.facts) >= mostFacts {
		text += "; and so on"
	}
	return text
}

// describe gives a clause for each of the facts, or for the few that say most.
func (r *run) describe(facts []fact, s *world.State) (clauses []clause) {
	groups := r.grouped(facts, s)
	if len(groups) > mostClauses { // what has happened says more than what has not
		slices.SortStableFunc(groups, func(a, b []query) int { return min(b[0].in(s), 1) - min(a[0].in(s), 1) })
		groups = groups[:mostClauses]
	}
	for _, group := range groups {
		q := group[0]
		if len(group) == 1 {
			clauses = append(clauses, r.clause(q, s))
			continue
		}
		w, others := wordings[q.fn], abridged(each(group, func(q query) string { return string(q.other) }))
		subject := fmt.Sprint(r.subject(q), " ", w.preposition, " ", english.Or(others))
		clauses = append(clauses, clause{string(q.holder), fmt.Sprintf(w.zero, subject)})
	}
	return distinct(clauses)
}

// grouped puts together the queries that have been 0 all along, and differ only in the other agent.
func (r *run) grouped(facts []fact, s *world.State) (groups [][]query) {
	idle := map[query]int{} // the group of a query without its other agent
	for _, f := range facts {
		if _, worded := wordings[f.fn]; worded && len(r.changed(f.query, s)) == 0 {
			key := query{fn: f.fn, subject: f.subject, holder: f.holder}
			if i, ok := idle[key]; ok {
				groups[i] = distinct(append(groups[i], f.query))
				continue
			}
			idle[key] = len(groups)
		}
		groups = append(groups, []query{f.query})
	}
	return groups
}

// join names each subject once. It speaks of any state but the last in the past tense.
func (r *run) join(clauses []clause, s *world.State) string {
	predicate := func(c clause) string {
		if verb, rest, _ := strings.Cut(c.predicate, " "); s != r.end {
			return pastTense[verb] + " " + rest
		}
		return c.predicate
	}
	subjects := distinct(each(clauses, func(c clause) string { return c.subject }))
	return strings.Join(each(subjects, func(subject string) string {
		return subject + " " + english.And(each(where(clauses, func(c clause) bool { return c.subject == subject }), predicate))
	}), "; ")
}

func (r *run) clause(q query, s *world.State) clause {
	switch q.fn {
	case expr.Age:
		return r.age(q, s)
	case expr.Performed, expr.Failed:
		return r.condition(q, s)
	}
	n, w := q.in(s), wordings[q.fn]
	format := w.some
	if n == 0 {
		format = w.zero
	}
	predicate := fmt.Sprintf(format, toward(r.end, r.subject(q), w.preposition, q.other))
	if n > 1 {
		predicate += " " + times(n)
	}
	return clause{string(q.holder), predicate + r.origin(q, s)}
}

// origin gives, in brackets, the steps that gave a query its value in a state. It is empty if none changed it.
func (r *run) origin(q query, s *world.State) string {
	changed := r.changed(q, s)
	if len(changed) == 0 {
		return ""
	}
	switch last := changed[len(changed)-1]; {
	case r.onlyRose(q, changed):
		return fmt.Sprintf(" (%s)", steps(changed...))
	case q.fn == expr.Open && q.in(s) == 0 && r.event(last).Step.Kind == world.Tick:
		return fmt.Sprintf(" (expired in %s)", steps(last))
	default:
		return fmt.Sprintf(" (since %s)", steps(last))
	}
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
func (r *run) condition(q query, s *world.State) clause {
	c := r.instance(q)
	what := toward(r.end, toward(r.end, string(c.Action), "by", c.Debtor), "for", c.Creditor)
	zero, some := "has not been performed", "has been performed"
	if q.fn == expr.Failed {
		zero, some = "has not failed", "has failed"
	}
	if changed := r.changed(q, s); len(changed) > 0 {
		return clause{what, fmt.Sprintf("%s (%s, step %d)", some, r.event(changed[0]).Step.Move, changed[0])}
	}
	return clause{what, zero}
}

func (r *run) age(q query, s *world.State) clause {
	if last := r.witnessed(q); last.in(s) == 0 {
		c := r.clause(last, s)
		return clause{c.subject, c.predicate + " (which makes its age 0)"}
	}
	return clause{toward(r.end, r.subject(q), "with", q.other), fmt.Sprintf("is %s old for %s", english.Counted(q.in(s), "tick"), q.holder)}
}

// witnessed is the query that counts the utterances of a query's move in the same record.
func (r *run) witnessed(q query) query {
	if q.fn = expr.Received; r.move(q).By == r.end.Role(q.holder) {
		q.fn = expr.Sent
	}
	return q
}

// unrest says why `quiet` has its value.
func unrest(s *world.State) clause {
	for _, pair := range s.Pairs() {
		if len(pair.InFlight) > 0 {
			return clause{"the message of " + steps(pair.InFlight[0].Sent.Step), "is in flight"}
		}
		for _, record := range pair.Records {
			if len(record.Owed) > 0 {
				return clause{string(record.Self), fmt.Sprintf("has yet to %s %s", record.Owed[0].Kind, record.Peer)}
			}
		}
	}
	return clause{"all", "is quiet"}
}
