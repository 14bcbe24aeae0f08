package pfp

import (
	"slices"

	"github.com/sccheck/sccheck/model"
)

// Witness gives the record after the agent has made an utterance or heard a message. The handlings are those of
// [Record.Survey] for the same message and time. Replies are handled first, then one-sided tokens, and then
// proposals are appended.
func (r Record) Witness(m Message, now model.Time, handlings []Handling) Record {
	switch {
	case m.Kind == Ask:
		r.Owed = with(r.Owed, Message{Kind: Tell, Utterance: m.Utterance, Token: m.Token, Names: r.names(m.Utterance)})
		return r
	case m.Kind == Tell:
		return r.release(m, handlings)
	case r.Recognises(m):
		return r
	}
	w := Witnessing{Utterance: m.Utterance, At: now}
	r.History = r.spare.history.Append(r.History, w)
	if !r.Image.Has(m.Utterance) {
		r.Image.Witnessed = r.spare.witnessed.Append(r.Image.Witnessed, m.Utterance)
	}
	for _, h := range handlings {
		r.Replies = r.spare.replies.Append(r.Replies, h)
		switch h.Outcome {
		case Taken:
			r = r.take(h)
		case Held:
			r.Held = with(r.Held, h)
			r.Owed = with(r.Owed, Message{Kind: Ask, Utterance: m.Utterance, Token: h.Token})
		case Ignored:
		}
	}
	for _, token := range m.Utterance.SpeechAct.Tokens {
		if oneSided, ok := token.(model.OneSided); ok {
			r = r.declare(oneSided, m.Utterance)
		}
	}
	for _, p := range ToPropose(m.Utterance.SpeechAct) {
		r.Proposals = r.spare.proposals.Append(r.Proposals, Proposal{Witnessing: w, Propose: p})
	}
	return r
}

func (r Record) release(tell Message, handlings []Handling) Record {
	for _, h := range handlings {
		r.Held = without(r.Held, slices.IndexFunc(r.Held, tell.isAbout))
		if h.Outcome == Taken {
			r = r.take(h)
		}
	}
	return r
}

// Send gives the message that carries an utterance which the agent has made and witnessed.
func (r Record) Send(u *model.Utterance) Message {
	m := Message{Kind: Said, Utterance: u}
	if r.Rules.Match == MatchID {
		m.Names = r.names(u)
	}
	return m
}

// Pay gives the record after the agent has sent Owed[i].
func (r Record) Pay(i int) Record {
	r.Owed = without(r.Owed, i)
	return r
}

// names identifies the referents that the agent took for an utterance of its own.
func (r Record) names(u *model.Utterance) []Name {
	var names []Name
	for _, h := range r.Replies {
		if h.Utterance != u || h.Outcome != Taken {
			continue
		}
		op := h.Reply.Answers()
		name := Name{Token: h.Token, Proposal: r.Proposals[r.entry(h.Taken.at(), op)].Utterance}
		if h.Taken.Copy > 0 {
			named := r.Copies(op.Commitment)[h.Taken.Copy-1]
			name.Copy, name.Given = named.Adopt, named.Given
		}
		names = append(names, name)
	}
	return names
}
