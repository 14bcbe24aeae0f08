package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// mostBlocks bounds the reasons given for why a run is stuck.
const mostBlocks = 3

// stuck says why a run may end with the facts as they are. It follows the moves that could change them, and those
// that they wait for, to the ones that are blocked for a reason of their own.
func (t *teller) stuck(facts []fact) {
	left := "no move is enabled"
	moves := where(t.end.Steps(), func(s world.Step) bool { return s.Kind != world.Tick })
	if names := distinct(each(moves, func(s world.Step) string { return s.Move })); len(names) > 0 {
		left = fmt.Sprintf("the only %s, %s, %s optional",
			number(len(names), "move left", "moves left"), some(names), number(len(names), "is", "are"))
	}
	t.say("The run can end here: nothing is in flight, time has run out, and %s.", left)
	search := &blockSearch{teller: t}
	movers := search.behind(facts)
	if len(movers) == 0 && len(facts) > 0 {
		t.say("No move of the job could change %s now.", number(len(facts), "that fact", "those facts"))
	}
	for _, m := range movers {
		search.follow([]turn{m})
	}
}

type blockSearch struct {
	*teller
	seen  []turn
	found int
}

// behind gives the turns that could change the facts, and tells of the lost messages that would have.
func (s *blockSearch) behind(facts []fact) (movers []turn) {
	for _, f := range facts {
		for _, m := range s.movers(f) {
			if m.peer == f.holder {
				s.tellLoss(m)
			}
			movers = append(movers, m)
		}
	}
	return distinct(movers)
}

func (s *blockSearch) tellLoss(t turn) {
	for _, u := range s.end.Record(t.agent, t.peer).Image.Witnessed {
		if lost := s.loss(u); lost > 0 && u.SpeechAct.Label == t.move.Name && !slices.Contains(s.marked, lost) {
			s.say("%s's %s to %s was lost in step %d.", t.agent, cite(u), t.peer, lost)
			s.mark(lost)
		}
	}
}

// follow explains the last turn of a path in which each turn waits for the next.
func (s *blockSearch) follow(path []turn) {
	last := path[len(path)-1]
	if slices.Contains(path[:len(path)-1], last) {
		s.found++
		s.say("%s: they wait in a circle.", s.waits(path))
		return
	}
	if s.found >= mostBlocks || slices.Contains(s.seen, last) {
		return
	}
	s.seen = append(s.seen, last)
	reason, awaited := s.block(last)
	if reason != "" {
		if s.found++; len(path) > 1 {
			s.say("%s.", s.waits(path))
		}
		s.say("%s %s.", last.agent, reason)
		path = []turn{last}
	}
	for _, next := range awaited {
		if next != last {
			s.follow(append(slices.Clip(path), next))
		}
	}
}

func (s *blockSearch) waits(path []turn) string {
	names := each(path, func(t turn) string { return fmt.Sprintf("%s's %s", t.agent, s.naming(t)) })
	if n := len(names); n > 5 {
		return fmt.Sprintf("%s waits, by way of %d other moves, for %s", names[0], n-2, names[n-1])
	}
	return names[0] + " waits for " + strings.Join(names[1:], ", which waits for ")
}

// block says why an agent does not take a turn at the end, or gives the turns that it waits for, or both.
func (s *blockSearch) block(t turn) (reason string, awaited []turn) {
	if _, err := s.end.Apply(t.step()); err == nil {
		return fmt.Sprintf("could %s, but need not: the move is optional", s.making(t)), nil
	}
	sent := query{expr.Sent, slices.Index(s.end.Job().Moves, t.move), t.agent, t.peer}
	if t.move.Times != job.Unlimited && sent.in(s.end) >= t.move.Times {
		return fmt.Sprintf("cannot %s again: it may do so only %s", s.making(t), times(t.move.Times)), nil
	}
	cannot := "cannot " + s.making(t) + ": "
	for _, token := range t.move.Say {
		if token.Reply != nil && len(s.answerable(t, token.Reply.Operation)) == 0 {
			return s.unproposed(t, token.Reply.Operation, cannot)
		}
	}
	if f, lacks := s.lackedCopy(t); lacks {
		return s.rests([]fact{f}, t, cannot+s.clause(f.query, s.end))
	}
	if s.end.Value(t.move.When, t.agent, t.peer) == 0 {
		ev := gather(s.end, t.move.When, t.agent, t.peer)
		reason = fmt.Sprintf("%sits guard %s is false", cannot, code(t.move.When))
		if clauses := s.clauses(ev); clauses != "" {
			reason += ", as " + clauses
		}
		return s.rests(ev.facts, t, reason)
	}
	return cannot + s.spent(t), nil
}

// rests gives the reason only if there is more to it than waiting for other turns.
func (s *blockSearch) rests(facts []fact, t turn, reason string) (string, []turn) {
	s.misfires(facts)
	awaited := where(s.behind(facts), func(m turn) bool { return m != t })
	settled := where(facts, func(f fact) bool { return f.in(s.end) > 0 || len(s.movers(f)) == 0 })
	if len(settled) == 0 && len(awaited) > 0 {
		return "", awaited
	}
	s.mark(s.lastChange(settled))
	return reason, awaited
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

func (s *blockSearch) unproposed(t turn, op job.Operation, cannot string) (string, []turn) {
	awaited := s.turns(t.agent, t.peer, func(m *job.Move) bool { return m.By == t.move.To && proposes(m, op) })
	if len(awaited) == 0 {
		return fmt.Sprintf("%sno move of %s proposes to %s %s", cannot, t.peer, op.Kind, op.Commitment.Name), nil
	}
	for _, m := range awaited {
		s.tellLoss(m)
	}
	return "", awaited
}

// spent says what became of the proposals that a turn could have answered. In a final state none is open.
func (s *blockSearch) spent(t turn) string {
	var fates []string
	for _, token := range where(t.move.Say, func(t job.Token) bool { return t.Reply != nil }) {
		for _, p := range s.answerable(t, token.Reply.Operation) {
			if p.Answer == pfp.Unanswered {
				fates = append(fates, fmt.Sprintf("the window %s of %s has ended with no answer", window(p.Reply), cite(p.Utterance)))
			} else {
				fates = append(fates, fmt.Sprintf("%s is already %s", cite(p.Utterance), p.Answer))
			}
		}
	}
	return some(distinct(fates))
}
