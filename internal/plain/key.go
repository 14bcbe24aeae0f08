package plain

import (
	"encoding/binary"
	"slices"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// Key is all of a state but its step numbers. An utterance is its speaker, move and ordinal, and order is kept within
// each record.
func Key(s *world.State) string {
	k := &key{}
	k.put(int(s.Tick()))
	lost, duplicated := s.Mishaps()
	k.put(lost, duplicated)
	for _, k.pair = range s.Pairs() {
		for side := range k.pair.Records {
			k.record(&k.pair.Records[side])
			for _, p := range k.pair.InFlight {
				if p.From == k.pair.Records[side].Self {
					k.message(p.Message)
					k.put(int(p.Sent.Tick))
				}
			}
			k.text("")
		}
	}
	for _, c := range s.Job().Commitments {
		for _, pair := range s.Pairs() {
			r := &pair.Records[0]
			for _, ends := range [][2]model.AgentID{{r.Self, r.Peer}, {r.Peer, r.Self}} {
				k.put(int(r.Condition(model.SocialCommitment{Debtor: ends[0], Creditor: ends[1], Action: model.Action(c.Name)})))
			}
		}
	}
	for _, p := range s.Job().Properties {
		waiting := s.Waiting(p)
		k.put(len(waiting))
		for _, wait := range waiting {
			for _, agent := range wait.Binding {
				k.text(string(agent))
			}
		}
	}
	return string(k.bytes)
}

type key struct {
	bytes []byte
	pair  *world.Pair
}

func (k *key) put(numbers ...int) {
	for _, n := range numbers {
		k.bytes = binary.AppendVarint(k.bytes, int64(n))
	}
}

func (k *key) text(s string) { k.bytes = append(append(k.bytes, s...), 0) }

// utterance relies on the speaker's own record, which has each of its utterances once, with its time.
func (k *key) utterance(u *model.Utterance) {
	if u == nil {
		k.text("")
		return
	}
	k.text(u.SpeechAct.Label)
	ordinal := 0
	for _, r := range &k.pair.Records {
		for _, w := range r.History {
			if r.Self == u.SpeechAct.Speaker && w.Utterance.SpeechAct.Label == u.SpeechAct.Label && w.At.Step < u.Time.Step {
				ordinal++
			}
		}
	}
	k.put(ordinal)
}

func (k *key) agreement(a model.Agreement) {
	k.utterance(a.Proposal)
	k.utterance(a.Acceptance)
}

func (k *key) message(m pfp.Message) {
	k.utterance(m.Utterance)
	k.put(int(m.Kind), m.Token, len(m.Names))
	for _, name := range m.Names {
		k.utterance(name.Proposal)
		k.agreement(name.Copy)
	}
}

func (k *key) record(r *pfp.Record) {
	k.put(len(r.History), len(r.Held), len(r.Owed), len(r.Image.Commitments))
	position := func(step int) int {
		return slices.IndexFunc(r.History, func(w pfp.Witnessing) bool { return w.At.Step == step })
	}
	for _, w := range r.History {
		k.utterance(w.Utterance)
		k.put(int(w.At.Tick))
	}
	for _, p := range r.Proposals {
		k.put(int(p.Answer))
	}
	for _, h := range r.Replies {
		k.put(int(h.Outcome), position(h.Taken.Proposal), h.Taken.Copy)
	}
	for _, h := range r.Held {
		k.put(position(h.At.Step), h.Token, len(h.Candidates))
		for _, p := range h.Candidates {
			k.put(position(p.At.Step))
		}
	}
	for _, m := range r.Owed {
		k.message(m)
	}
	for _, c := range r.Image.Commitments {
		k.text(string(c.Commitment.Action))
		k.agreement(c.State.Adopt)
		k.agreement(c.State.Discharge)
	}
}
