package explain

import (
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// mostPeers bounds the peers toward which one move is considered.
const mostPeers = 8

// turn is a move as one agent may make it, toward one peer if it has one.
type turn struct {
	*rule.Rule
	agent, peer model.AgentID
}

// madeIn is how often the turn has been taken in a state of any copy of its job.
func (t turn) madeIn(s *world.State) int { return s.Made(t.agent, t.peer, s.Job().Move(t.Name)) }

// movers finds the turns whose effects go the way that a fact would have to go.
type movers struct {
	*rule.Program
	end *world.State
}

func (m movers) ofAll(ev *evidence.Evidence) (turns []turn) {
	for _, f := range ev.Facts {
		turns = append(turns, m.of(f, ev)...)
	}
	return distinct(turns)
}

// of lists the turns that could move a fact away from the side that it leans on.
func (m movers) of(f evidence.Fact, ev *evidence.Evidence) []turn {
	up := f.Lean == evidence.Low || f.Lean == evidence.Exact && f.In(m.end) == 0
	switch {
	case f.Kind == evidence.Cell:
		return m.turns(f.Holder, "", func(a expr.Action, peer model.AgentID) bool { return m.helps(a, peer, f, ev) })
	case f.Kind == evidence.Down || f.Is(expr.Age):
		return nil
	case !f.Func.OfMove():
		return m.ofCommitment(f.Reading, up)
	case !up:
		return nil
	case f.Is(expr.Made):
		return []turn{{m.Rules[f.Subject], f.Holder, f.Other}}
	}
	message := m.Messages[f.Subject]
	only := func(other *job.Message) bool { return other == message.Message }
	switch proposed := slices.ContainsFunc(m.end.Record(f.Holder, f.Other).Proposals, func(p pfp.Proposal) bool {
		return p.Utterance.SpeechAct.Label == message.Name
	}); {
	case f.Is(expr.Sent):
		return m.senders(f.Holder, f.Other, only)
	case f.Is(expr.Received):
		return m.senders(f.Other, f.Holder, only)
	case f.Is(expr.Agreed, expr.Refused) && proposed:
		return m.between(f.Holder, f.Other, func(answer *job.Message) bool {
			return answer.From == message.To && slices.ContainsFunc(message.Say, func(t job.Token) bool {
				return t.Proposal != nil && answers(answer, t.Proposal.Operation.Kind, t.Proposal.Operation.Commitment, f.Is(expr.Agreed))
			})
		})
	}
	return m.between(f.Holder, f.Other, only)
}

// helps reports whether an action assigns to a fact's cell, and with a value that is not plainly of no use.
func (m movers) helps(action expr.Action, peer model.AgentID, f evidence.Fact, ev *evidence.Evidence) bool {
	a, ok := action.(*expr.Assign)
	if !ok || a.Variable != f.Subject {
		return false
	}
	for i, index := range f.Index(m.Job) {
		value, fixed := constant(a.Index[i])
		if bound, ok := a.Index[i].(*expr.Bound); ok && bound.Name.Slot == expr.Peer {
			value, fixed = m.end.Number(peer), true
		}
		if fixed && value != index {
			return false
		}
	}
	value, fixed := constant(a.Value)
	if b, ok := a.Value.(*expr.Binary); ok && (b.Op == expr.Add || b.Op == expr.Sub) {
		cell, isCell := b.X.(*expr.Cell)
		if _, byConstant := constant(b.Y); isCell && cell.Variable == a.Variable && byConstant {
			return f.Lean == evidence.Exact || (f.Lean == evidence.Low) == (b.Op == expr.Add)
		}
	}
	if wanted, known := ev.Wanted[f.Reading]; fixed && known {
		return value == wanted
	}
	now := f.In(m.end)
	return !fixed || value > now && f.Lean != evidence.High || value < now && f.Lean != evidence.Low
}

func constant(e expr.Expr) (value int, ok bool) {
	switch e := e.(type) {
	case *expr.Number:
		return e.Value, true
	case *expr.Symbol:
		return e.Value, true
	}
	return 0, false
}

func (m movers) ofCommitment(r evidence.Reading, up bool) []turn {
	c, instance, record := r.Commitment(m.Job), r.Instance(m.end), m.end.Record(r.Holder, r.Other)
	changing := func(kind model.OperationKind) []turn {
		return m.between(r.Holder, r.Other, func(message *job.Message) bool {
			return answers(message, kind, c, true) || slices.ContainsFunc(message.Say, func(t job.Token) bool {
				return t.OneSided != nil && t.OneSided.Commitment == c && (t.OneSided.Verb == model.Create) == (kind == model.Adopt)
			})
		})
	}
	holds, condition := held(record, instance) > 0, record.Condition(instance)
	outcome := model.Failed
	if r.Is(expr.Performed, expr.Fulfilled) {
		outcome = model.Performed
	}
	switch {
	case r.Is(expr.Performed, expr.Failed, expr.Cancelled) && !up:
		return nil
	case r.Is(expr.Cancelled):
		return changing(model.Discharge)
	case r.Is(expr.Performed, expr.Failed), r.Is(expr.Fulfilled, expr.Violated) && up && holds:
		return m.deciding(r, outcome)
	case r.Is(expr.Active) && up && holds && !record.Detached(instance), r.Is(expr.Conditional) && !up:
		detaching := m.seenBy(r.Holder, r.Other, c.Terms.If)
		if up {
			return detaching
		}
		return append(detaching, changing(model.Discharge)...)
	case r.Is(expr.Active, expr.Conditional) && up && condition != model.Undecided:
		return nil
	case r.Is(expr.Active) && !up:
		return slices.Concat(m.deciding(r, model.Performed), m.deciding(r, model.Failed), changing(model.Discharge))
	case up:
		return changing(model.Adopt)
	}
	return changing(model.Discharge)
}

// deciding lists the turns that give the commitment of a query an outcome.
func (m movers) deciding(r evidence.Reading, outcome model.Condition) []turn {
	deed := func(action expr.Action, _ model.AgentID) bool {
		d, ok := action.(*expr.Decide)
		return ok && d.Commitment == r.Subject && d.Outcome == outcome
	}
	turns := append(m.turns(r.Holder, r.Other, deed), m.turns(r.Other, r.Holder, deed)...)
	if outcome == model.Performed {
		turns = append(turns, m.seenBy(r.Holder, r.Other, r.Commitment(m.Job).Terms.Then)...)
	}
	return turns
}

// seenBy lists the turns that send one of some messages to a party of a commitment, or from it.
func (m movers) seenBy(holder, other model.AgentID, messages []*job.Message) (turns []turn) {
	for _, third := range m.end.Agents() {
		if third == other || m.end.Role(third) != m.end.Role(other) && m.end.Number(third) < mostPeers {
			turns = append(turns, m.between(holder, third, func(message *job.Message) bool { return slices.Contains(messages, message) })...)
		}
	}
	return turns
}

func (m movers) between(a, b model.AgentID, fits func(*job.Message) bool) []turn {
	return append(m.senders(a, b, fits), m.senders(b, a, fits)...)
}

// senders lists the turns of one agent that can send another a message that fits.
func (m movers) senders(from, to model.AgentID, fits func(*job.Message) bool) []turn {
	return m.turns(from, to, func(action expr.Action, _ model.AgentID) bool {
		send, ok := action.(*expr.Send)
		return ok && m.Messages[send.Message].To == m.end.Role(to) && fits(m.Messages[send.Message].Message)
	})
}

// turns lists those of an agent that have an action that fits. Where the role of the peer is the other's, it is the peer.
func (m movers) turns(agent, other model.AgentID, fits func(expr.Action, model.AgentID) bool) (found []turn) {
	for _, r := range where(m.Rules, func(r *rule.Rule) bool { return r.By == m.end.Role(agent) }) {
		peers := []model.AgentID{""}
		if r.To != nil && r.To == m.end.Role(other) {
			peers[0] = other
		} else if r.To != nil {
			peers = where(m.end.Agents(), func(a model.AgentID) bool { return m.end.Role(a) == r.To && a != agent && m.end.Number(a) < mostPeers })
		}
		for _, peer := range peers {
			if slices.ContainsFunc(r.Effects, func(s *expr.Statement) bool {
				return slices.ContainsFunc(s.Actions(), func(a expr.Action) bool { return fits(a, peer) })
			}) {
				found = append(found, turn{r, agent, peer})
			}
		}
	}
	return found
}

func answers(m *job.Message, kind model.OperationKind, c *job.Commitment, accepts bool) bool {
	return slices.ContainsFunc(m.Say, func(t job.Token) bool {
		return t.Reply != nil && t.Reply.Accepts == accepts && t.Reply.Operation.Kind == kind && t.Reply.Operation.Commitment == c
	})
}

func proposes(m *job.Message, op job.Operation) bool {
	return slices.ContainsFunc(m.Say, func(t job.Token) bool {
		return t.Proposal != nil && t.Proposal.Operation.Kind == op.Kind && t.Proposal.Operation.Commitment == op.Commitment
	})
}
