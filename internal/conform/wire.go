package conform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// ids has the ID of each utterance in any fit of a run. The step that made one differs from fit to fit, so an ID counts
// only the steps that can be seen.
type ids map[*model.Utterance]string

func (n ids) name(sent []world.Packet, number int) {
	for i, p := range sent {
		if p.Kind != pfp.Said {
			continue
		}
		n[p.Utterance] = fmt.Sprintf("%s#%d", p.Utterance.SpeechAct.Label, number)
		if i > 0 {
			n[p.Utterance] += fmt.Sprint(".", i+1)
		}
	}
}

// incoming lists what the agent sees of the last step, which was not its own.
func (t *trial) incoming(s *world.State) (seen []Message) {
	e := s.Event()
	if e.Step.Agent == t.self {
		if (e.Step.Kind == world.Deliver || e.Step.Kind == world.Duplicate) && !e.Vanished {
			seen = append(seen, t.arrival(s, e.Packet))
		}
		return seen
	}
	for _, o := range follow.OutputsOf(s) {
		switch {
		case o.To != t.self || s.Down(t.self):
		case o.Kind == follow.Deed && t.deeds:
			seen = append(seen, Message{
				Name: o.Name, Peer: string(o.From), ID: fmt.Sprintf("%s#%d", o.Name, t.seenSteps), With: encodeFields(o.Fields, o.Values),
				Deed: true, Sent: int(s.Clock(s.Role(o.From))),
			})
		case o.Kind != follow.Deed && t.job.Network.Order == job.Sync:
			seen = append(seen, t.arrival(s, o.Packet))
		}
	}
	return seen
}

func (t *trial) arrival(s *world.State, p *world.Packet) Message {
	act := p.Utterance.SpeechAct
	m := Message{
		Name: act.Label, Peer: string(p.From), ID: t.ids[p.Utterance], With: encodeFields(t.job.Message(act.Label).With, act.Fields),
		Replies: t.ids.named(p.Message), Sent: int(p.Sent.Tick + s.Role(p.From).Clock),
	}
	switch p.Kind {
	case pfp.Ask:
		m.Ask, m.ID = m.ID, fmt.Sprint("ask#", t.seenSteps)
	case pfp.Tell:
		m.Tell, m.ID = m.ID, fmt.Sprint("tell#", t.seenSteps)
	case pfp.Said:
		if until, ends := replyBy(p.Utterance); ends {
			m.ReplyBy = new(int(until))
		}
	}
	return m
}

// replyBy is the last tick at which all of an utterance's proposals can be answered, if there is one.
func replyBy(u *model.Utterance) (until model.Tick, ends bool) {
	until = model.Ever().Until.Tick
	for _, proposal := range pfp.ToPropose(u.SpeechAct) {
		until = min(until, proposal.Reply.Until.Tick)
	}
	return until, until != model.Ever().Until.Tick
}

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
	return Reply{string(action), n[name.Proposal], Adoption{n[name.Copy.Proposal], n[name.Copy.Acceptance]}}
}

// meant is the referents that the maker of an output had in mind, whether or not the wire carries them.
func (n ids) meant(s *world.State, o follow.Output) []Reply {
	switch o.Kind {
	case follow.Deed:
		return nil
	case follow.Ask, follow.Tell:
		return n.named(o.Packet.Message)
	case follow.Message:
	}
	record := s.Record(o.From, o.To)
	record.Rules.Match = pfp.MatchID
	return n.named(record.Send(o.Packet.Utterance))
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

// outgoing gives the output that a message of the agent's stands for, or says why it stands for none.
func (t *trial) outgoing(m Message) (o follow.Output, err error) {
	o = follow.Output{Name: m.Name, From: t.self, To: model.AgentID(m.Peer)}
	if m.Ask != "" || m.Tell != "" {
		return t.clarifying(m)
	}
	var from, to *job.Role
	move, message := t.job.Move(m.Name), t.job.Message(m.Name)
	switch {
	case message != nil:
		from, to, o.Fields = message.From, message.To, message.With
	case move == nil:
		return o, t.unknownName(m.Name)
	case move.Do != nil:
		from, to, o.Fields, o.Kind = move.By, move.To, move.With, follow.Deed
	default:
		return o, errors.New("that move is no message or deed: give only the messages that it sends")
	}
	switch {
	case from != t.role && move != nil:
		return o, fmt.Errorf("it is a move of role %s", from.Name)
	case from != t.role:
		return o, fmt.Errorf("it is a message from role %s", from.Name)
	case o.Kind == follow.Deed && !t.deeds:
		return o, errors.New(`it is a deed, and the agent has not answered the event start with "deeds": true`)
	case o.To == "" && to.Count > 1:
		return o, fmt.Errorf("it needs %s, since role %s has several agents", t.PeerField, to.Name)
	case o.To == "":
		o.To = to.Agent(0)
	}
	switch t.start.Role(o.To) {
	case nil:
		return o, fmt.Errorf("the job has no agent %q", o.To)
	case to:
	default:
		return o, fmt.Errorf("it goes to role %s", to.Name)
	}
	if o.To == t.self {
		return o, errors.New("an agent is never its own peer")
	}
	o.Values, err = decodeFields(o.Fields, m.With)
	return o, err
}

func (t *trial) unknownName(name string) error {
	what, names := "move", []string{}
	for _, m := range t.job.Moves {
		if m.Do != nil {
			names = append(names, m.Name)
		}
	}
	for _, m := range t.job.Messages {
		names = append(names, m.Name)
		if m.Move == nil {
			what = "message"
		}
	}
	return fmt.Errorf("the job has no %s %q%s", what, name, nearmiss.Hint(name, names))
}

func (t *trial) clarifying(m Message) (follow.Output, error) {
	o := follow.Output{Kind: follow.Ask, From: t.self}
	if m.Tell != "" {
		o.Kind = follow.Tell
	}
	for _, fit := range t.fits {
		for _, peer := range t.peers {
			if _, owed := t.firstOwed(fit.State, peer, m); owed && cmp.Or(m.Peer, string(peer)) == string(peer) {
				o.To = peer
				return o, nil
			}
		}
	}
	return o, errors.New("it owes no such " + o.Label())
}

// firstOwed finds the ask or tell that a message is. If the agent does not say which reply token it means, it pays them
// in order.
func (t *trial) firstOwed(s *world.State, peer model.AgentID, m Message) (pfp.Message, bool) {
	kind, about := pfp.Ask, m.Ask
	if m.Tell != "" {
		kind, about = pfp.Tell, m.Tell
	}
	for _, owed := range s.Record(t.self, peer).Owed {
		commitment := t.ids.reply(owed.Utterance, pfp.Name{Token: owed.Token}).Commitment
		other := func(r Reply) bool { return r.Commitment != "" && r.Commitment != commitment }
		if owed.Kind == kind && t.ids[owed.Utterance] == about && !slices.ContainsFunc(m.Replies, other) {
			return owed, true
		}
	}
	return pfp.Message{}, false
}

// identity spells out the agent's choices of referent by their IDs. A state's key does not tell which of two like
// messages a reply answered, but the agent may.
func (t *trial) identity(s *world.State) string {
	if len(t.job.Commitments) == 0 {
		return ""
	}
	var text strings.Builder
	for _, peer := range t.peers {
		r := s.Record(t.self, peer)
		for _, sc := range r.Image.Commitments {
			fmt.Fprintln(&text, t.ids[sc.State.Adopt.Proposal], t.ids[sc.State.Adopt.Acceptance])
		}
		for _, h := range slices.Concat(r.Replies, r.Held) {
			fmt.Fprintln(&text, t.ids[h.Utterance])
		}
	}
	return text.String()
}
