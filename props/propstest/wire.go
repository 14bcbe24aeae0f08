package propstest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// ids has the IDs that the agent gave its messages, by their steps. It translates between steps and Messages.
type ids map[int]string

// of names any other message by its move and its step, so that it is easy to find in the chart.
func (n ids) of(u *model.Utterance) string {
	if u == nil {
		return ""
	}
	if id, ok := n[u.Time.Step]; ok {
		return id
	}
	return fmt.Sprintf("%s#%d", u.SpeechAct.Label, u.Time.Step)
}

// incoming is what an agent sees of the last step, which was not its own, or nil.
func (n ids) incoming(s *world.State, self model.AgentID) *Message {
	e := s.Event()
	if e.Step.Kind == world.Do && e.Step.Peer == self {
		return &Message{
			Move: e.Step.Move, Peer: string(e.Step.Agent), ID: fmt.Sprintf("%s#%d", e.Step.Move, e.Number),
			Sent: int(s.Clock(s.Role(e.Step.Agent))),
		}
	}
	if !slices.ContainsFunc(e.Receipts, func(r world.Receipt) bool { return r.Agent == self }) {
		return nil
	}
	p := e.Packet
	m := &Message{
		Move: p.Utterance.SpeechAct.Label, Peer: string(p.From), ID: n.of(p.Utterance),
		Replies: n.named(p.Message), Sent: int(p.Sent.Tick + s.Role(p.From).Clock),
	}
	switch p.Kind {
	case pfp.Ask:
		m.Ask, m.ID = m.ID, fmt.Sprint("ask#", p.Sent.Step)
	case pfp.Tell:
		m.Tell, m.ID = m.ID, fmt.Sprint("tell#", p.Sent.Step)
	default:
		for i, proposal := range pfp.ToPropose(p.Utterance.SpeechAct) {
			if until := int(proposal.Reply.Until.Tick); i == 0 || until < m.ReplyBy {
				m.ReplyBy = until
			}
		}
	}
	return m
}

func sameMessage(a, b *Message) bool { return reflect.DeepEqual(a, b) }

// named is what a message on the wire says of its referents.
func (n ids) named(m pfp.Message) (replies []Reply) {
	if m.Kind == pfp.Ask {
		return []Reply{n.reply(m.Utterance, pfp.Name{Token: m.Token})}
	}
	for _, name := range m.Names {
		if m.Kind == pfp.Said || name.Token == m.Token {
			replies = append(replies, n.reply(m.Utterance, name))
		}
	}
	return replies
}

func (n ids) reply(u *model.Utterance, name pfp.Name) Reply {
	action := u.SpeechAct.Tokens[name.Token].(model.Reply).Answers().Commitment.Action
	return Reply{string(action), n.of(name.Proposal), Adoption{n.of(name.Copy.Proposal), n.of(name.Copy.Acceptance)}}
}

// meant is the referents that the speaker of the last step had in mind, whether or not the wire carries them.
func (n ids) meant(s *world.State) (replies []Reply) {
	e := s.Event()
	switch e.Step.Kind {
	case world.Do:
		return nil
	case world.Ask, world.Tell:
		return n.named(e.Packet.Message)
	}
	record := s.Record(e.Step.Agent, e.Step.Peer)
	record.Rules.Match = pfp.MatchID
	return n.named(record.Send(e.Packet.Utterance))
}

// agrees reports whether each reply that the agent has stated is one of those meant, as far as it goes.
func agrees(stated, meant []Reply) bool {
	fits := func(stated, meant string) bool { return stated == "" || stated == meant }
	return !slices.ContainsFunc(stated, func(s Reply) bool {
		return !slices.ContainsFunc(meant, func(m Reply) bool {
			return fits(s.Commitment, m.Commitment) && fits(s.Proposal, m.Proposal) &&
				fits(s.Copy.Proposal, m.Copy.Proposal) && fits(s.Copy.Acceptance, m.Copy.Acceptance)
		})
	})
}

// outgoing lists the steps that a message of the agent's may stand for, without their choices, or says why none.
func (n ids) outgoing(s *world.State, self model.AgentID, m Message) ([]world.Step, error) {
	if m.Ask != "" || m.Tell != "" {
		return n.clarifying(s, self, m)
	}
	move := s.Job().Move(m.Move)
	if move == nil {
		var names []string
		for _, known := range s.Job().Moves {
			names = append(names, known.Name)
		}
		return nil, fmt.Errorf("the job has no move %q%s", m.Move, nearmiss.Hint(m.Move, names))
	}
	step := world.Step{Kind: world.Say, Agent: self, Peer: model.AgentID(m.Peer), Move: m.Move}
	if move.Do != nil {
		step.Kind = world.Do
	}
	if move.By != s.Role(self) {
		return nil, fmt.Errorf("it is a move of role %s", move.By.Name)
	}
	if step.Peer == "" {
		if step.Peer = soleAgent(move.To); step.Peer == "" {
			return nil, fmt.Errorf("it needs a Peer, since role %s has several agents", move.To.Name)
		}
	}
	return []world.Step{step}, nil
}

// clarifying gives the first ask or tell that the agent owes and the message fits. If the agent does not say which
// reply token it means, it pays them in order.
func (n ids) clarifying(s *world.State, self model.AgentID, m Message) ([]world.Step, error) {
	kind, about := world.Ask, m.Ask
	if m.Tell != "" {
		kind, about = world.Tell, m.Tell
	}
	history := s.History()
	for _, step := range s.Steps() {
		if step.Kind != kind || step.Agent != self || m.Peer != "" && m.Peer != string(step.Peer) {
			continue
		}
		u := history[step.Message].Event().Packet.Utterance
		commitment := n.reply(u, pfp.Name{Token: step.Token}).Commitment
		other := func(r Reply) bool { return r.Commitment != "" && r.Commitment != commitment }
		if n.of(u) == about && !slices.ContainsFunc(m.Replies, other) {
			return []world.Step{step}, nil
		}
	}
	return nil, errors.New("it owes no such " + kind.String())
}

// soleAgent is the only agent of a role, or "".
func soleAgent(role *job.Role) model.AgentID {
	if role.Count != 1 {
		return ""
	}
	return role.Agent(0)
}
