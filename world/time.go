package world

import (
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

func (t *transition) passTime() *Obstacle {
	if obstacle := t.from.tickObstacle(); obstacle != nil {
		return obstacle
	}
	t.advance()
	return nil
}

// advance is the effect of a tick, whether or not one can pass.
func (t *transition) advance() {
	t.to.tick++
	for i, pair := range t.from.pairs {
		for side := range pair.Records {
			due := t.from.cast.underDeadline(&pair.Records[side])
			if len(due)+len(pair.deadlines[side]) > 0 {
				t.runDeadlines(t.pair(i), side, due)
			}
		}
	}
}

// runDeadlines counts one more tick for the commitments that are due, and starts the count again for all others.
func (t *transition) runDeadlines(pair *Pair, side int, due []model.SocialCommitment) {
	counts := map[model.SocialCommitment]model.Tick{}
	for _, c := range due {
		ticks := pair.deadlines[side][c] + 1
		if ticks > t.to.Commitment(c).Terms.Within {
			pair.Records[side] = pair.Records[side].Observe(c, model.Failed)
		} else {
			counts[c] = ticks
		}
	}
	pair.deadlines[side] = counts
}

// underDeadline lists the commitments with `within` of which a record has an active copy.
func (c *cast) underDeadline(r *pfp.Record) []model.SocialCommitment {
	var due []model.SocialCommitment
	for _, sc := range r.Image.Commitments {
		if sc.State.Status == model.Active && c.commitments[sc.Commitment.Action].Terms.Within != job.Unlimited {
			due = append(due, sc.Commitment)
		}
	}
	return due
}

// tickObstacle says why no tick can pass, or is nil if one can.
func (s *State) tickObstacle() *Obstacle {
	delay := s.Job().Network.Delay
	for _, pair := range s.pairs {
		if pair.owes() {
			return &Obstacle{Kind: DialogueOwed, Agent: pair.Records[0].Self, Peer: pair.Records[0].Peer}
		}
		for i := range pair.InFlight {
			p := &pair.InFlight[i]
			if delay != job.Unlimited && s.tick-p.Sent.Tick >= delay && !s.Down(p.To) {
				return &Obstacle{Kind: MessageDue, Agent: p.To, Peer: p.From, Packet: p}
			}
		}
	}
	for a := range s.cast.everyone() {
		l := s.locals[a.index]
		if l.down && a.role.Crash.Down != job.Unlimited && s.tick-l.downSince >= a.role.Crash.Down {
			return &Obstacle{Kind: RestartDue, Agent: a.id}
		}
	}
	if urgent := s.Urgent(); len(urgent) > 0 {
		first := urgent[0]
		return &Obstacle{Kind: UrgentMove, Agent: first.Agent, Peer: first.Peer, Move: s.cast.rules[first.Move].Move}
	}
	return nil
}

// Urgent lists the enabled moves whose urgency forbids the next tick, without their parameters and choices.
func (s *State) Urgent() []Step {
	var steps []Step
	var later *transition
	for _, t := range s.cast.turns {
		forbids := false
		switch t.Urgency {
		case job.Immediate:
			forbids = s.enabled(t)
		case job.Timely:
			if later == nil {
				later = s.begin(Step{Kind: Tick}, nil)
				later.advance()
			}
			forbids = s.enabled(t) && !later.to.enabled(t)
		case job.Optional, job.Eventual:
		}
		if forbids {
			steps = append(steps, t.step())
		}
	}
	return steps
}

// TimeHasRunOut reports whether no record has an open proposal with a deadline, no commitment with a deadline is
// active, and no age is running.
func (s *State) TimeHasRunOut() bool {
	for _, pair := range s.pairs {
		for side, holder := range pair.ends {
			record, now := &pair.Records[side], s.Clock(holder.role)
			closing := func(p pfp.Proposal) bool { return p.Open(now) && p.Reply != model.Ever() }
			if slices.ContainsFunc(record.Proposals, closing) || s.ageRuns(holder, pair.tallies[side]) ||
				len(s.cast.underDeadline(record)) > 0 {
				return false
			}
		}
	}
	for a := range s.cast.everyone() {
		if s.ageRuns(a, s.locals[a.index].tallies) {
			return false
		}
	}
	return true
}

func (s *State) ageRuns(holder *agent, tallies []tally) bool {
	return slices.ContainsFunc(s.cast.ages[holder.roleIndex], func(a ageLimit) bool {
		return tallies[a.subject].happened() && s.tick-tallies[a.subject].last <= a.limit
	})
}

// Final reports whether a run may end here: all is quiet, time has run out, no agent has yet to restart, and only
// optional moves are enabled.
func (s *State) Final() bool {
	if s.event.Overflow != nil || !s.Quiet() || !s.TimeHasRunOut() {
		return false
	}
	for a := range s.cast.everyone() {
		if s.willRestart(a) {
			return false
		}
	}
	return !slices.ContainsFunc(s.cast.turns, func(t turn) bool { return t.Urgency != job.Optional && s.enabled(t) })
}
