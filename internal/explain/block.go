package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// block is why an agent does not take a turn at the end: a reason of its own, or the turns that it waits for, or both.
type block struct {
	reason  string // as in "cannot %s: its guard is false", with a place for the verb and the move
	facts   []fact // that it rests on
	since   int    // the step that settled it, if one did
	awaited []turn
}

func (r *run) block(t turn) block {
	if t.enabled(r.end) {
		return block{reason: "could %s, but need not: that is optional"}
	}
	sent := query{expr.Sent, slices.Index(r.end.Job().Moves, t.move), t.agent, t.peer}
	if t.move.Times != job.Unlimited && sent.in(r.end) >= t.move.Times {
		return block{reason: "cannot %s again: it may do so only " + times(t.move.Times)}
	}
	for _, token := range where(t.move.Say, func(t job.Token) bool { return t.Reply != nil }) {
		switch proposals := r.answerable(t, token.Reply.Operation); {
		case len(proposals) == 0:
			return r.unproposed(t, token.Reply.Operation)
		case !slices.ContainsFunc(proposals, func(p pfp.Proposal) bool { return p.Answer == pfp.Unanswered }):
			return block{reason: cannot + r.spent(t)} // its guard never stood in the way of an answer
		}
	}
	if f, lacks := r.lackedCopy(t); lacks {
		return r.rests(t, []fact{f}, r.join(r.describe([]fact{f}, r.end), r.end))
	}
	if r.end.Value(t.move.When, t.agent, t.peer) == 0 {
		ev := gather(r.end, t.move.When, t.agent, t.peer)
		reason := fmt.Sprintf("its guard %s is false", code(t.move.When))
		if clauses := r.clauses(ev); clauses != "" {
			reason += ", as " + clauses
		}
		return r.rests(t, ev.facts, reason)
	}
	return block{reason: cannot + r.spent(t)}
}

const cannot = "cannot %s: "

// rests keeps the reason only if there is more to it than waiting for other turns.
func (r *run) rests(t turn, facts []fact, reason string) block {
	b := block{facts: facts, awaited: where(r.allMovers(facts), func(m turn) bool { return m != t })}
	settled := where(facts, func(f fact) bool { return len(r.changed(f.query, r.end)) > 0 || len(r.movers(f)) == 0 })
	if len(settled) > 0 || len(b.awaited) == 0 {
		b.reason, b.since = cannot+reason, r.lastChange(settled)
	}
	return b
}

// lackedCopy finds a copy that a turn needs and its agent does not hold.
func (r *run) lackedCopy(t turn) (fact, bool) {
	need := func(fn expr.Func, c *job.Commitment) fact {
		return fact{query{fn, slices.Index(r.end.Job().Commitments, c), t.agent, t.peer}, low}
	}
	var needs []fact
	if t.move.Do != nil {
		needs = append(needs, need(expr.Active, t.move.Do.Commitment))
	}
	for _, token := range t.move.Say {
		if p := token.Proposal; p != nil && p.Operation.Kind == model.Discharge {
			needs = append(needs, need(expr.Accepted, p.Operation.Commitment))
		}
	}
	lacked := first(needs, func(f fact) bool { return f.in(r.end) == 0 })
	return lacked, lacked != fact{}
}

// answerable is the proposals of an operation that a turn's agent could ever have replied to.
func (r *run) answerable(t turn, op job.Operation) []pfp.Proposal {
	record := r.end.Record(t.agent, t.peer)
	return where(record.Proposals, func(p pfp.Proposal) bool {
		theirs := p.Utterance.SpeechAct.Speaker == t.peer || record.Rules.Admit == pfp.AdmitLiteral
		return theirs && p.Proposing.Kind == op.Kind && string(p.Proposing.Commitment.Action) == op.Commitment.Name
	})
}

func (r *run) unproposed(t turn, op job.Operation) block {
	awaited := r.turns(t.agent, t.peer, func(m *job.Move) bool { return m.By == t.move.To && proposes(m, op) })
	if len(awaited) == 0 {
		return block{reason: fmt.Sprintf("%sno move of %s proposes to %s %s", cannot, t.peer, op.Kind, op.Commitment.Name)}
	}
	return block{awaited: awaited}
}

// spent says what became of the proposals that a turn could have answered. In a final state none is open.
func (r *run) spent(t turn) string {
	var unanswered []pfp.Proposal
	var fates []string
	for _, token := range where(t.move.Say, func(t job.Token) bool { return t.Reply != nil }) {
		for _, p := range r.answerable(t, token.Reply.Operation) {
			if p.Answer == pfp.Unanswered {
				unanswered = append(unanswered, p)
			} else {
				fates = append(fates, fmt.Sprintf("%s is already answered by %s", cite(p.Utterance), cite(r.answer(t.agent, p).Utterance)))
			}
		}
	}
	fates = distinct(fates)
	switch names := distinct(each(unanswered, func(p pfp.Proposal) string { return cite(p.Utterance) })); {
	case len(unanswered) == 1:
		fates = slices.Insert(fates, 0, fmt.Sprintf("the window %s of %s has ended with no answer", window(unanswered[0].Reply), names[0]))
	case len(unanswered) > 1:
		fates = slices.Insert(fates, 0, fmt.Sprintf("the windows of %s have ended with no answer", some(names)))
	}
	return some(fates)
}

// answer is the reply that an agent took to answer an entry of its record.
func (r *run) answer(agent model.AgentID, p pfp.Proposal) *act {
	return first(r.acts, func(a *act) bool {
		return a.agent == agent && a.Outcome == pfp.Taken && a.Taken.Proposal == p.At.Step && a.Reply.Answers() == p.Proposing
	})
}
