package explain

import (
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// turn is a move as one agent may make it toward one peer.
type turn struct {
	move        *job.Move
	agent, peer model.AgentID
}

func (t turn) step() world.Step {
	step := world.Step{Kind: world.Say, Agent: t.agent, Peer: t.peer, Move: t.move.Name}
	if t.move.Do != nil {
		step.Kind = world.Do
	}
	return step
}

func (t turn) enabled(s *world.State) bool {
	_, err := s.Apply(t.step())
	return err == nil
}

// making is the verb and object for turns that differ only in their move: "say award to bidder2", or "do submit".
func (r *run) making(t ...turn) string { return t[0].step().Kind.String() + " " + r.naming(t...) }

func (r *run) naming(t ...turn) string {
	names := strings.Join(each(t, func(t turn) string { return t.move.Name }), " or ")
	if t[0].move.Do != nil {
		return toward(r.end, names, "for", t[0].peer)
	}
	return toward(r.end, names, "to", t[0].peer)
}

// turns lists the moves between two agents that fit.
func (r *run) turns(a, b model.AgentID, fits func(*job.Move) bool) (found []turn) {
	for _, m := range where(r.end.Job().Moves, fits) {
		for _, t := range []turn{{m, a, b}, {m, b, a}} {
			if m.By == r.end.Role(t.agent) && m.To == r.end.Role(t.peer) {
				found = append(found, t)
			}
		}
	}
	return found
}

func (r *run) allMovers(facts []fact) (movers []turn) {
	for _, f := range facts {
		movers = append(movers, r.movers(f)...)
	}
	return distinct(movers)
}

// movers lists the turns that could move a fact away from the side it leans on, as things stand at the end.
func (r *run) movers(f fact) []turn {
	up := f.lean == low || f.lean == exact && f.in(r.end) == 0
	if !f.fn.OfMove() {
		return r.turns(f.holder, f.other, r.movesCommitment(f.query, up))
	}
	move, answered := r.move(f.query), f.fn == expr.Agreed || f.fn == expr.Refused
	switch {
	case !up:
		return nil
	case answered && r.witnessed(f.query).in(r.end) > 0:
		return r.turns(f.holder, f.other, func(m *job.Move) bool {
			return m.By == move.To && slices.ContainsFunc(move.Say, func(t job.Token) bool {
				return t.Proposal != nil && answers(m, t.Proposal.Operation, f.fn == expr.Agreed)
			})
		})
	}
	return r.turns(f.holder, f.other, func(m *job.Move) bool { return m == move })
}

func (r *run) movesCommitment(q query, up bool) func(*job.Move) bool {
	c, record := r.end.Job().Commitments[q.subject], r.end.Record(q.holder, q.other)
	undecided, holds := record.Condition(r.instance(q)) == model.Undecided, held(record, r.instance(q)) > 0
	return func(m *job.Move) bool {
		decides := undecided && m.Do != nil && m.Do.Commitment == c
		adopts := answers(m, job.Operation{Kind: model.Adopt, Commitment: c}, true)
		discharges := answers(m, job.Operation{Kind: model.Discharge, Commitment: c}, true)
		switch q.fn {
		case expr.Cancelled:
			return up && discharges
		case expr.Performed, expr.Failed:
			return up && decides && (m.Do.Outcome == model.Performed) == (q.fn == expr.Performed)
		case expr.Fulfilled, expr.Violated:
			if up && holds && undecided {
				return decides && (m.Do.Outcome == model.Performed) == (q.fn == expr.Fulfilled)
			}
			if up && !undecided && (record.Condition(r.instance(q)) == model.Performed) != (q.fn == expr.Fulfilled) {
				return false
			}
		case expr.Active:
			if !undecided || !up && decides {
				return decides
			}
		}
		return up && adopts || !up && discharges
	}
}

func answers(m *job.Move, op job.Operation, accepts bool) bool {
	return slices.ContainsFunc(m.Say, func(t job.Token) bool {
		return t.Reply != nil && *t.Reply == job.Reply{Operation: op, Accepts: accepts}
	})
}

func proposes(m *job.Move, op job.Operation) bool {
	return slices.ContainsFunc(m.Say, func(t job.Token) bool { return t.Proposal != nil && t.Proposal.Operation == op })
}
