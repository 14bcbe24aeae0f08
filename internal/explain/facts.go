package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostClauses bounds the facts that one sentence lists.
const mostClauses = 5

// wordings has, for each function that counts, how to say of the holder that it is zero and that it is not. The
// argument is the subject, with its other party after the given preposition. Ages and conditions have words of their own.
//
//exhaustive:ignore
var wordings = map[expr.Func]struct{ zero, some, preposition string }{
	expr.Accepted:    {"does not hold %s", "holds %s", "with"},
	expr.Conditional: {"holds no conditional %s", "holds %s as conditional", "with"},
	expr.Active:      {"holds no active %s", "holds %s as active", "with"},
	expr.Fulfilled:   {"holds no fulfilled %s", "holds %s as fulfilled", "with"},
	expr.Violated:    {"holds no violated %s", "holds %s as violated", "with"},
	expr.Cancelled:   {"has not cancelled %s", "has cancelled %s", "with"},
	expr.Sent:        {"has not said %s", "has said %s", "to"},
	expr.Received:    {"has not received %s", "has received %s", "from"},
	expr.Made:        {"has not made %s", "has made %s", "toward"},
	expr.Open:        {"has no open %s", "has %s open", "with"},
	expr.Expired:     {"has no expired %s", "has seen %s expire", "with"},
	expr.Agreed:      {"has no agreement to %s", "has %s marked as agreed", "with"},
	expr.Refused:     {"has no refusal of %s", "has %s marked as refused", "with"},
}

// tense is that of a sentence.
type tense bool

const (
	present tense = false
	past    tense = true
)

// of puts a phrase in the tense. It starts with a verb in the present.
func (t tense) of(phrase string) string {
	verb, rest, _ := strings.Cut(phrase, " ")
	if t == past {
		verb = map[string]string{"does": "did", "holds": "held", "has": "had", "is": "was"}[verb]
	}
	return verb + " " + rest
}

// clause is a statement about a state, in the present tense.
type clause struct{ subject, predicate string }

// moment words the values of one state.
type moment struct {
	*world.State
	tense   tense
	it      model.AgentID // the agent that has just been named, if any
	other   *world.State  // that the values are set against, if any
	changes map[evidence.Reading][]*world.State
}

func at(s *world.State, t tense) *moment {
	return &moment{State: s, tense: t, changes: map[evidence.Reading][]*world.State{}}
}

// about has the clauses call an agent "it".
func (m *moment) about(agent model.AgentID) *moment {
	m.it = agent
	return m
}

// evidence words all of it, with the steps that made it so. It is empty if that rests on no state.
func (m *moment) evidence(ev *evidence.Evidence) string {
	clauses, more := m.clauses(ev.Facts)
	if ev.Quiet {
		clauses = append(clauses, unrest(m.State))
	}
	if more || ev.Partial() {
		return m.join(clauses) + "; and so on"
	}
	return m.join(clauses)
}

func (m *moment) facts(facts []evidence.Fact) string {
	return m.evidence(&evidence.Evidence{Facts: facts})
}

// clauses gives one for each of the facts, or for the few that say most.
func (m *moment) clauses(facts []evidence.Fact) (clauses []clause, more bool) {
	groups := m.grouped(distinct(each(facts, func(f evidence.Fact) evidence.Reading { return f.Reading })))
	more = len(groups) > mostClauses
	if more { // what has happened says more than what has not
		slices.SortStableFunc(groups, func(a, b []evidence.Reading) int { return min(len(m.changed(b[0])), 1) - min(len(m.changed(a[0])), 1) })
		groups = groups[:mostClauses]
	}
	for _, group := range groups {
		r := group[0]
		if len(group) == 1 {
			clauses = append(clauses, m.clause(r))
			continue
		}
		w, others := wordings[r.Func], abridged(each(group, func(r evidence.Reading) string { return string(r.Other) }))
		subject := fmt.Sprint(subject(m.State, r), " ", w.preposition, " ", english.Or(others))
		clauses = append(clauses, clause{string(r.Holder), fmt.Sprintf(w.zero, subject)})
	}
	return distinct(clauses), more
}

// grouped puts together the queries that have been 0 all along, and differ only in the other agent.
func (m *moment) grouped(readings []evidence.Reading) (groups [][]evidence.Reading) {
	idle := map[evidence.Reading]int{} // the group of a query without its other agent
	for _, r := range readings {
		if _, worded := wordings[r.Func]; r.Kind == evidence.Query && worded && r.In(m.State) == 0 && len(m.changed(r)) == 0 {
			key := r
			key.Other = ""
			if i, ok := idle[key]; ok {
				groups[i] = append(groups[i], r)
				continue
			}
			idle[key] = len(groups)
		}
		groups = append(groups, []evidence.Reading{r})
	}
	return groups
}

// join names each subject once, and does not repeat the verb between two of its variables.
func (m *moment) join(clauses []clause) string {
	subjects := distinct(each(clauses, func(c clause) string { return c.subject }))
	return strings.Join(each(subjects, func(subject string) string {
		var predicates []string
		afterCell := false
		for _, c := range where(clauses, func(c clause) bool { return c.subject == subject }) {
			isCell := strings.Contains(c.predicate, " = ")
			if isCell && afterCell {
				predicates = append(predicates, strings.TrimPrefix(c.predicate, "has "))
			} else {
				predicates = append(predicates, m.tense.of(c.predicate))
			}
			afterCell = isCell
		}
		if subject == string(m.it) {
			subject = "it"
		}
		return subject + " " + english.And(predicates)
	}), "; ")
}

func (m *moment) clause(r evidence.Reading) clause {
	n, holder := r.In(m.State), string(r.Holder)
	switch {
	case r.Kind == evidence.Cell:
		v := r.Variable(m.Job())
		return clause{holder, "has " + v.CellName(r.Index(m.Job())) + " = " + v.Domain.Format(n) + m.origin(r)}
	case r.Kind == evidence.Down && n == 0:
		return clause{holder, "is up"}
	case r.Kind == evidence.Down:
		return clause{holder, "is down" + m.origin(r)}
	case r.Is(expr.Age):
		return m.age(r)
	case r.Is(expr.Performed, expr.Failed):
		return m.condition(r)
	}
	w := wordings[r.Func]
	format := w.some
	if n == 0 {
		format = w.zero
	}
	predicate := fmt.Sprintf(format, toward(m.State, subject(m.State, r), w.preposition, r.Other))
	if n > 0 && m.other != nil && r.In(m.other) > n {
		predicate += " only " + times(n)
	} else if n > 1 {
		predicate += " " + times(n)
	}
	return clause{holder, predicate + m.origin(r)}
}

// origin gives, in brackets, the steps that gave a reading its value. It is empty if none changed it.
func (m *moment) origin(r evidence.Reading) string {
	changed := m.changed(r)
	if len(changed) == 0 {
		return ""
	}
	last := changed[len(changed)-1]
	counts := r.Kind != evidence.Cell || r.Variable(m.Job()).Domain.Kind == expr.Numbers
	fell := func(s *world.State) bool { return r.In(s) < r.In(s.Previous()) }
	switch kind := last.Event().Step.Kind; {
	case kind == world.Crash && r.Kind != evidence.Down:
		return fmt.Sprintf(" (since the crash in %s)", steps(last.Len()))
	case counts && !slices.ContainsFunc(changed, fell):
		return fmt.Sprintf(" (%s)", steps(each(changed, (*world.State).Len)...))
	case r.Kind == evidence.Cell:
		return fmt.Sprintf(" (%s)", steps(last.Len()))
	case r.Is(expr.Open) && r.In(m.State) == 0 && kind == world.Tick:
		return fmt.Sprintf(" (expired in %s)", steps(last.Len()))
	}
	return fmt.Sprintf(" (since %s)", steps(last.Len()))
}

// changed lists the states after the steps that changed a value.
func (m *moment) changed(r evidence.Reading) []*world.State {
	if states, known := m.changes[r]; known {
		return states
	}
	var states []*world.State
	for s := r.LastChange(m.State); s != nil; s = r.LastChange(s.Previous()) {
		states = append(states, s)
	}
	slices.Reverse(states)
	m.changes[r] = states
	return states
}

// subject names the move, the message or the commitment of a query.
func subject(s *world.State, r evidence.Reading) string {
	j := s.Job()
	switch {
	case !r.Func.OfMove():
		return string(r.Instance(s).Action)
	case r.Subject < len(j.Moves):
		return j.Moves[r.Subject].Name
	}
	return where(j.Messages, func(m *job.Message) bool { return m.Move == nil })[r.Subject-len(j.Moves)].Name
}

// condition words a fact of the world, or a party's own view of it if the commitment has `then`.
func (m *moment) condition(r evidence.Reading) clause {
	c := r.Instance(m.State)
	what := toward(m.State, toward(m.State, string(c.Action), "by", c.Debtor), "for", c.Creditor)
	if len(r.Commitment(m.Job()).Terms.Then) > 0 {
		what += ", as " + string(r.Holder) + " sees it,"
	}
	zero, some := "has not been performed", "has been performed"
	if r.Func == expr.Failed {
		zero, some = "has not failed", "has failed"
	}
	changed := m.changed(r)
	if len(changed) == 0 {
		return clause{what, zero}
	}
	step := changed[0].Event().Step
	return clause{what, fmt.Sprintf("%s (%s, step %d)", some, cmp.Or(step.Handler, step.Move, "its deadline"), changed[0].Len())}
}

func (m *moment) age(r evidence.Reading) clause {
	counts := each([]expr.Func{expr.Made, expr.Sent, expr.Received}, func(f expr.Func) evidence.Reading {
		count := r
		count.Func = f
		return count
	})
	if !slices.ContainsFunc(counts, func(count evidence.Reading) bool { return count.In(m.State) > 0 }) {
		never := counts[0]
		if message := m.Job().Message(subject(m.State, r)); message != nil && message.From == m.Role(r.Holder) {
			never = counts[1]
		} else if message != nil {
			never = counts[2]
		}
		c := m.clause(never)
		return clause{c.subject, c.predicate + " (which makes its age 0)"}
	}
	return clause{toward(m.State, subject(m.State, r), "with", r.Other), fmt.Sprintf("is %s old for %s", english.Counted(r.In(m.State), "tick"), r.Holder)}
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

// lastChange is the last step up to a state that changed any of the facts but an age, or 0.
func lastChange(s *world.State, facts []evidence.Fact) (step int) {
	for _, f := range facts {
		if at := f.LastChange(s); at != nil && !f.Is(expr.Age) {
			step = max(step, at.Len())
		}
	}
	return step
}

// Obstacle says why a step is not possible, as a clause with the values that stand in its way, such as
// "its guard `not busy` is false, as server has busy = true (step 3)".
func Obstacle(o *world.Obstacle) string { return obstacle(o, present, "") }

// obstacle may call one agent "it".
func obstacle(o *world.Obstacle, t tense, it model.AgentID) string {
	if o.During == nil {
		return o.String()
	}
	return obstacleBy(o, evidence.OfObstacle(o), t, it)
}

func obstacleBy(o *world.Obstacle, ev *evidence.Evidence, t tense, it model.AgentID) string {
	facts := at(o.During, t).about(it).evidence(ev)
	switch {
	case o.Kind == world.TimesUsedUp:
		return fmt.Sprintf("`times: %d` %s", o.Move.Times, t.of("is used up"))
	case o.Kind == world.GuardFalse && facts == "":
		return fmt.Sprintf("its guard %s %s", code(o.Move.When), t.of("is false"))
	case o.Kind == world.GuardFalse:
		return fmt.Sprintf("its guard %s %s, as %s", code(o.Move.When), t.of("is false"), facts)
	case o.Kind == world.NoReferent:
		return fmt.Sprintf("%s %s", o.Agent, t.of("has no open proposal to "+o.Reply.Reply.Answers().String()))
	}
	return cmp.Or(facts, o.String())
}
