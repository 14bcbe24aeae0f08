package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// blocks follows the moves that could bring about what is awaited, and those that they wait for, to the ones that are
// blocked for a reason of their own.
func (t *teller) blocks() []blocked {
	if !t.waitsForEnd() {
		return nil
	}
	s, awaited := &blockSearch{teller: t, movers: movers{rule.Lower(t.end.Job()), t.end}}, t.evidence
	if b, ok := t.property.Body.(*expr.Binary); ok && b.Op == expr.Implies && t.property.Kind == job.Finally {
		awaited = evidence.Gather(t.end, b.Y, world.Frame{}) // to take away the premise is no help
	}
	s.follow(nil, s.movers.ofAll(awaited))
	return s.found
}

type blockSearch struct {
	*teller
	movers movers
	seen   []turn
	found  []blocked
}

// block is why an agent does not take a turn at the end: the reason, and the turns that could take it away.
type block struct {
	reason  string
	since   int // the step that settled it, if one did
	awaited []turn
}

// follow explains the turns that the last of a path waits for. Each turn of the path waits for the next.
func (s *blockSearch) follow(path, awaited []turn) {
	for _, t := range awaited {
		if slices.Contains(s.seen, t) || len(s.seen) >= mostTurns {
			continue
		}
		s.seen = append(s.seen, t)
		b := s.block(t)
		if b.reason != "" {
			s.found = append(s.found, blocked{t, b.reason, b.since, path})
		}
		s.follow(append(slices.Clip(path), t), b.awaited)
	}
}

func (s *blockSearch) block(t turn) block {
	if t.IsHandler() {
		return s.blockOfHandler(t)
	}
	step := evidence.StepOf(t.Move, t.agent, t.peer)
	cannot := fmt.Sprintf("%s cannot %s: ", t.agent, s.making(step))
	o := s.end.Obstacle(step)
	if o == nil {
		return block{reason: fmt.Sprintf("%s could %s, but need not: that move is %s", t.agent, s.making(step), t.Urgency)}
	}
	// A reply with nothing to answer would not be helped by its guard.
	for _, token := range where(t.Say, func(t job.Token) bool { return t.Reply != nil }) {
		proposals, now := s.answerable(t, token.Reply), s.end.Clock(t.By)
		if len(proposals) == 0 {
			return s.awaiting(s.movers.senders(t.peer, t.agent, func(m *job.Message) bool { return proposes(m, token.Reply.Operation) }),
				fmt.Sprintf("%sno move of %s proposes to %s %s", cannot, t.peer, token.Reply.Operation.Kind, token.Reply.Operation.Commitment.Name))
		}
		if !slices.ContainsFunc(proposals, func(p pfp.Proposal) bool { return p.Open(now) }) {
			reason, since := s.spent(t.agent, proposals)
			if guard := s.guardInWindow(step, proposals[len(proposals)-1]); guard != nil && since == 0 {
				reason += ", for " + obstacle(guard, past, t.agent)
				since = lastChange(guard.During, evidence.OfObstacle(guard).Facts)
			}
			return block{reason: cannot + reason, since: since}
		}
	}
	// It waits for others only if each thing in its way could still change.
	if t.Times != job.Unlimited && s.end.Made(t.agent, t.peer, t.Move) >= t.Times && o.Kind != world.AgentDown {
		return block{reason: fmt.Sprintf("%s cannot %s again: it may do so only %s", t.agent, s.making(step), times(t.Times))}
	}
	parts := []*evidence.Evidence{evidence.OfObstacle(o)}
	if o.Kind == world.GuardFalse {
		unmet := where(expr.Conjuncts(t.When), func(e expr.Expr) bool { return s.end.Eval(e, o.Frame) == 0 })
		parts = each(unmet, func(e expr.Expr) *evidence.Evidence { return evidence.Gather(s.end, e, o.Frame) })
	}
	own := func(part *evidence.Evidence) block {
		return block{reason: cannot + obstacleBy(o, part, present, t.agent), since: lastChange(s.end, part.Facts)}
	}
	if final := first(parts, func(part *evidence.Evidence) bool { return len(s.movers.ofAll(part)) == 0 }); final != nil {
		return own(final)
	}
	part := cmp.Or(first(parts, func(part *evidence.Evidence) bool { return lastChange(s.end, part.Facts) > 0 }), parts[0])
	b := own(part)
	b.awaited = where(s.movers.ofAll(part), func(other turn) bool { return other != t })
	return b
}

// blockOfHandler says why a handler did not run when its message last came, or else that it waits for one.
func (s *blockSearch) blockOfHandler(t turn) block {
	if t.OnRestart {
		return block{}
	}
	for _, at := range slices.Backward(s.states[1:]) {
		e := at.Event()
		if !evidence.Arrives(e) || e.Step.Agent != t.agent || e.Step.Peer != t.peer || e.Step.Move != t.On.Name {
			continue
		}
		came := fmt.Sprintf("when %s reached %s (step %d), it", s.label(*e.Packet), t.agent, e.Number)
		if o := first(evidence.Blocked(at), func(o *world.Obstacle) bool { return o.Move == t.Move }); o != nil {
			return block{reason: fmt.Sprintf("%s could not run %s, for %s", came, t.Name, obstacle(o, past, t.agent)), since: e.Number}
		}
		if e.Move != nil && e.Move != t.Move {
			return block{reason: fmt.Sprintf("%s ran %s and not %s", came, e.Move.Name, t.Name), since: e.Number}
		}
		break
	}
	return s.awaiting(s.movers.senders(t.peer, t.agent, func(m *job.Message) bool { return m == t.On }),
		fmt.Sprintf("%s cannot run %s: no move of %s sends %s", t.agent, t.Name, t.peer, t.On.Name))
}

func (s *blockSearch) awaiting(turns []turn, otherwise string) block {
	if len(turns) == 0 {
		return block{reason: otherwise}
	}
	return block{awaited: turns}
}

// answerable is the proposals in the record of a turn's agent that a reply could ever have been about.
func (r *run) answerable(t turn, reply *job.Reply) []pfp.Proposal {
	record, op := r.end.Record(t.agent, t.peer), reply.Operation
	return where(record.Proposals, func(p pfp.Proposal) bool {
		return mayAnswer(record, p, t.peer, reply.Accepts) && p.Proposing.Kind == op.Kind && r.end.Commitment(p.Proposing.Commitment) == op.Commitment
	})
}

// guardInWindow is the guard that kept a reply back at the last moment of a proposal's window, or nil if none did.
func (r *run) guardInWindow(reply world.Step, p pfp.Proposal) *world.Obstacle {
	for _, s := range slices.Backward(r.states[p.At.Step:]) {
		if p.Open(s.Clock(s.Role(reply.Agent))) {
			if o := s.Obstacle(reply); o != nil && o.Kind == world.GuardFalse {
				return o
			}
			break
		}
	}
	return nil
}

// spent says what became of the last of some proposals, of which none is open, and in which step if that was an answer.
func (r *run) spent(agent model.AgentID, proposals []pfp.Proposal) (reason string, step int) {
	p := proposals[len(proposals)-1]
	if p.Answer == pfp.Unanswered {
		return fmt.Sprintf("the window %s of %s has ended with no answer", window(p.Reply), cite(p.Utterance)), 0
	}
	answer := first(r.acts, func(a *act) bool {
		return a.agent == agent && a.Outcome == pfp.Taken && a.Taken.Proposal == p.At.Step && a.Reply.Answers() == p.Proposing
	})
	return fmt.Sprintf("%s is already answered by %s", cite(p.Utterance), cite(answer.Utterance)), answer.step
}
