package world

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Steps lists every step that is possible, once for each way to make its choices, in a fixed order.
func (s *State) Steps() []Step {
	var steps []Step
	for _, t := range s.cast.turns {
		if s.obstacle(t) == "" {
			steps = append(steps, s.moveSteps(t)...)
		}
	}
	for i, pair := range s.pairs {
		steps = append(steps, s.networkSteps(pair)...)
		for side := range pair.Records {
			steps = append(steps, owedSteps(s.cast.pairs[i][side], &pair.Records[side])...)
		}
	}
	if s.tickObstacle() == nil {
		steps = append(steps, Step{Kind: Tick})
	}
	return steps
}

// obstacle says why a move is not enabled, or is empty if it is.
func (s *State) obstacle(t turn) string {
	held := func(f expr.Func, c *job.Commitment) int {
		return countCopies(f, s.record(t.agent, t.peer), instance(c, t.agent, t.peer))
	}
	switch {
	case t.move.Times != job.Unlimited && s.readMove(expr.Sent, t.move, t.agent, t.peer) >= t.move.Times:
		return "its times are used up"
	case t.move.Do != nil && held(expr.Active, t.move.Do.Commitment) == 0:
		return "the agent holds no active copy of the commitment"
	}
	for _, token := range t.move.Say {
		p := token.Proposal
		if p != nil && p.Operation.Kind == model.Discharge && held(expr.Accepted, p.Operation.Commitment) == 0 {
			return "the agent holds no accepted copy of the commitment to discharge"
		}
	}
	if !s.hasReferents(t) {
		return "the agent has no proposal that it can answer now"
	}
	if s.value(t.move.When, []*agent{t.agent, t.peer}) == 0 {
		return "its guard is false"
	}
	return ""
}

func (s *State) hasReferents(t turn) bool {
	if !slices.ContainsFunc(t.move.Say, func(token job.Token) bool { return token.Reply != nil }) {
		return true
	}
	record, now := s.record(t.agent, t.peer), s.now(t.agent)
	if !slices.ContainsFunc(record.Proposals, func(p pfp.Proposal) bool { return p.Open(now.Tick) }) {
		return false
	}
	handlings := record.Survey(pfp.Message{Utterance: t.utterance(now)}, now)
	return !slices.ContainsFunc(handlings, func(h pfp.Handling) bool { return h.Outcome != pfp.Taken })
}

func (t turn) step() Step {
	step := Step{Kind: Say, Agent: t.agent.id, Peer: t.peer.id, Move: t.move.Name}
	if t.move.Do != nil {
		step.Kind = Do
	}
	return step
}

func (s *State) moveSteps(t turn) []Step {
	steps := []Step{t.step()}
	if t.move.Do != nil {
		return steps
	}
	// The message names no referent yet. An addressee that reads names has no choice to make anyway.
	m := pfp.Message{Utterance: t.utterance(s.now(t.agent))}
	steps = s.branch(steps, t.agent, t.peer, m)
	if s.Job().Network.Order == job.Sync {
		steps = s.branch(steps, t.peer, t.agent, m)
	}
	return steps
}

// branch repeats each step for each way in which an agent can witness a message.
func (s *State) branch(steps []Step, witness, peer *agent, m pfp.Message) []Step {
	for _, h := range s.record(witness, peer).Survey(m, s.now(witness)) {
		if len(h.Options) < 2 {
			continue
		}
		var branched []Step
		for _, step := range steps {
			for _, option := range h.Options {
				next := step
				next.Choices = append(slices.Clip(step.Choices), Choice{Agent: witness.id, Token: h.Token, Referent: option})
				branched = append(branched, next)
			}
		}
		steps = branched
	}
	return steps
}

func (s *State) networkSteps(pair *Pair) []Step {
	var steps []Step
	for i, packet := range pair.InFlight {
		if !s.isNext(pair, i) {
			continue
		}
		for _, kind := range []Kind{Deliver, Duplicate, Lose} {
			if !s.inBudget(kind) {
				continue
			}
			ways := []Step{packet.step(kind)}
			if kind != Lose {
				ways = s.branch(ways, s.cast.byID[packet.To], s.cast.byID[packet.From], packet.Message)
			}
			steps = append(steps, ways...)
		}
	}
	return steps
}

func (p Packet) step(kind Kind) Step {
	return Step{Kind: kind, Agent: p.To, Peer: p.From, Move: p.Utterance.SpeechAct.Label, Message: p.Sent.Step}
}

func (s *State) isNext(pair *Pair, i int) bool {
	ahead := func(p Packet) bool { return p.From == pair.InFlight[i].From }
	return s.Job().Network.Order == job.Unordered || !slices.ContainsFunc(pair.InFlight[:i], ahead)
}

func (s *State) inBudget(kind Kind) bool {
	network := s.Job().Network
	return kind == Deliver || kind == Duplicate && s.duplicated < network.Duplicate || kind == Lose && s.lost < network.Lose
}

func owedSteps(a *agent, record *pfp.Record) []Step {
	var steps []Step
	for _, m := range record.Owed {
		step := owedStep(a.id, record.Peer, m)
		same := func(o Step) bool { return o.Kind == step.Kind && o.Message == step.Message && o.Token == step.Token }
		if !slices.ContainsFunc(steps, same) {
			steps = append(steps, step)
		}
	}
	return steps
}

func owedStep(agent, peer model.AgentID, m pfp.Message) Step {
	step := Step{Kind: Ask, Agent: agent, Peer: peer, Move: m.Utterance.SpeechAct.Label}
	step.Message, step.Token = m.Utterance.Time.Step, m.Token
	if m.Kind == pfp.Tell {
		step.Kind = Tell
	}
	return step
}

// tickObstacle says why no tick can pass, or is nil if one can.
func (s *State) tickObstacle() error {
	delay := s.Job().Network.Delay
	for _, pair := range s.pairs {
		if pair.owes() {
			return fmt.Errorf("an ask or a tell is owed between %s and %s", pair.Records[0].Self, pair.Records[0].Peer)
		}
		for _, p := range pair.InFlight {
			if delay != job.Unlimited && s.tick-p.Sent.Tick >= delay {
				return fmt.Errorf("the message of step %d must reach %s first", p.Sent.Step, p.To)
			}
		}
	}
	if urgent := s.Urgent(); len(urgent) > 0 {
		first := urgent[0]
		return fmt.Errorf("the %s move %s of %s toward %s must come first",
			s.Job().Move(first.Move).Urgency, first.Move, first.Agent, first.Peer)
	}
	return nil
}

// Urgent lists the enabled moves whose urgency forbids the next tick, without their choices.
func (s *State) Urgent() []Step {
	later := *s
	later.tick++
	var steps []Step
	for _, t := range s.cast.turns {
		if t.move.Urgency >= job.Timely && s.obstacle(t) == "" && (t.move.Urgency == job.Immediate || later.obstacle(t) != "") {
			steps = append(steps, t.step())
		}
	}
	return steps
}

// Quiet reports whether every pair is quiet.
func (s *State) Quiet() bool {
	return !slices.ContainsFunc(s.pairs, func(p *Pair) bool { return !p.Quiet() })
}

// TimeHasRunOut reports whether no record has an open proposal, and no age is running.
func (s *State) TimeHasRunOut() bool {
	for _, ends := range s.cast.pairs {
		for side, holder := range ends {
			record, now := s.record(holder, ends[1-side]), s.Clock(holder.role)
			if slices.ContainsFunc(record.Proposals, func(p pfp.Proposal) bool { return p.Open(now) }) {
				return false
			}
			for _, a := range s.cast.ages {
				if at, ok := lastWitnessed(record, a.move); ok && a.holder == holder.role && int(now-at) <= a.limit {
					return false
				}
			}
		}
	}
	return true
}

// Final reports whether a run may end here: all is quiet, time has run out, and only optional moves are enabled.
func (s *State) Final() bool {
	pressing := func(t turn) bool { return t.move.Urgency != job.Optional && s.obstacle(t) == "" }
	return s.Quiet() && s.TimeHasRunOut() && !slices.ContainsFunc(s.cast.turns, pressing)
}
