package world

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// Key tells apart the states of one job. Two with the same key show the same properties and have the same futures, but
// for the numbers of steps. A job has finitely many keys, since times count from now, and only as far as they matter.
// The text can differ between releases.
func (s *State) Key() string {
	k := &key{State: s}
	k.put(s.lost, s.duplicated, truth(s.event.Overflow != nil), truth(s.event.Unhandled), truth(len(s.event.Failed) > 0))
	k.put(s.crashes...)
	for a := range s.cast.everyone() {
		k.local(a)
	}
	for _, pair := range s.pairs {
		(&pairKey{key: k, Pair: pair}).write()
	}
	for _, p := range s.Job().Properties {
		k.put(len(s.waiting[p]))
		for _, wait := range s.waiting[p] {
			k.put(wait.Values...)
			k.put(truth(p.Timed) * int(min(s.tick-wait.start, p.Within+1)))
		}
	}
	return string(k.bytes)
}

type key struct {
	*State
	bytes []byte
}

func (k *key) put(numbers ...int) {
	for _, n := range numbers {
		k.bytes = binary.AppendVarint(k.bytes, int64(n))
	}
}

func (k *key) text(s string) { k.bytes = append(append(k.bytes, s...), 0) }

func (k *key) local(a *agent) {
	l := k.locals[a.index]
	for _, cells := range l.cells {
		k.put(cells...)
	}
	k.counts(a, l.tallies)
	k.put(truth(l.down))
	if l.down {
		k.put(int(min(k.tick-l.downSince, a.role.Crash.Down)))
	}
}

// counts writes the tallies that something reads.
func (k *key) counts(holder *agent, tallies []tally) {
	reads := k.State.cast.reads
	for subject, t := range tallies {
		if !t.happened() {
			continue
		}
		made, sent := t.made*truth(reads.Has(rule.Made, subject)), t.sent*truth(reads.Has(rule.Sent, subject))
		received := t.received * truth(reads.Has(rule.Received, subject))
		if made+sent+received > 0 {
			k.put(subject, made, sent, received)
		}
	}
	k.put(-1)
	for _, a := range k.State.cast.ages[holder.roleIndex] {
		k.put(truth(tallies[a.subject].happened()), int(min(k.age(tallies[a.subject]), a.limit+1)))
	}
}

// pairKey writes a pair. It numbers utterances as they are first mentioned.
type pairKey struct {
	*key
	*Pair
	utterances []*model.Utterance
}

func (k *pairKey) write() {
	for side, holder := range k.ends {
		r := &k.Records[side]
		k.counts(holder, k.tallies[side])
		k.record(r)
		for _, c := range k.instances() {
			k.put(int(r.Condition(c)), truth(r.Detached(c)), int(k.deadlines[side][c]))
		}
	}
	for side := range k.Records {
		k.inFlight(&k.Records[side])
	}
}

func (k *pairKey) record(r *pfp.Record) {
	k.put(len(r.Proposals), len(r.Replies), len(r.Held), len(r.Owed), len(r.Image.Commitments))
	for _, p := range r.Proposals {
		k.mention(p.Utterance)
		k.text(p.Utterance.SpeechAct.Label)
		k.text(p.Proposing.String())
		k.put(truth(p.Utterance.SpeechAct.Speaker == r.Self), int(p.Answer), k.since(p.Reply.From), k.since(p.Reply.Until))
		if r.Rules.Timed == pfp.TimedSent { // a window that has ended can still be the earliest deadline of a reply in flight
			k.eachProposal(func(other pfp.Proposal) { k.put(truth(other.Reply.Until.Tick < p.Reply.Until.Tick)) })
		}
	}
	for _, h := range slices.Concat(r.Replies, r.Held) {
		k.handling(r, h)
	}
	for _, m := range r.Owed {
		k.message(m)
	}
	for _, sc := range r.Image.Commitments {
		k.text(string(sc.Commitment.Action))
		k.put(int(sc.State.Status), truth(sc.State.Given))
		k.mention(sc.State.Adopt.Proposal, sc.State.Adopt.Acceptance, sc.State.Discharge.Proposal, sc.State.Discharge.Acceptance)
	}
}

func (k *pairKey) handling(r *pfp.Record, h pfp.Handling) {
	entry := func(step, part int) int {
		return slices.IndexFunc(r.Proposals, func(p pfp.Proposal) bool {
			return p.At.Step == step && p.At.Part == part && p.Proposing == h.Reply.Answers()
		})
	}
	k.mention(h.Utterance)
	k.text(h.Reply.String())
	k.put(h.Token, int(h.Outcome), truth(h.Sound), entry(h.Taken.Proposal, h.Taken.Part), h.Taken.Copy, len(h.Scope), len(h.Candidates))
	for _, w := range h.Scope {
		k.put(entry(w.At.Step, w.At.Part))
	}
	for _, p := range h.Candidates {
		k.put(entry(p.At.Step, p.At.Part))
	}
}

// inFlight writes the messages on their way to the holder of a record, sorted if their order means nothing.
func (k *pairKey) inFlight(addressee *pfp.Record) {
	network, written := k.Job().Network, k.bytes
	var packets [][]byte
	for _, p := range k.InFlight {
		if p.To != addressee.Self {
			continue
		}
		k.bytes = nil
		k.message(p.Message)
		k.put(truth(addressee.Recognises(p.Message)), int(min(k.tick-p.Sent.Tick, network.Delay)))
		if addressee.Rules.Timed == pfp.TimedSent && p.Kind == pfp.Said && len(pfp.ToReply(p.Utterance.SpeechAct)) > 0 {
			k.put(k.since(p.Utterance.Time)) // for proposals that are yet to be made
			k.eachProposal(func(other pfp.Proposal) { k.put(truth(other.Reply.ContainsTick(p.Utterance.Time.Tick))) })
		}
		packets = append(packets, k.bytes)
	}
	if network.Order == job.Unordered {
		slices.SortFunc(packets, bytes.Compare)
	}
	k.bytes = written
	k.put(len(packets))
	k.bytes = append(k.bytes, bytes.Join(packets, nil)...)
}

// message gives no number to an utterance that the records do not mention, as nothing can tell it from its like. The
// windows of its proposals are in its speaker's record.
func (k *pairKey) message(m pfp.Message) {
	k.text(m.Utterance.SpeechAct.Label)
	k.put(m.Utterance.SpeechAct.Fields...)
	k.put(slices.Index(k.utterances, m.Utterance), int(m.Kind), m.Token, len(m.Names))
	for _, name := range m.Names {
		k.put(name.Token, truth(name.Given))
		k.mention(name.Proposal, name.Copy.Proposal, name.Copy.Acceptance)
	}
}

func (k *pairKey) mention(utterances ...*model.Utterance) {
	for _, u := range utterances {
		if u != nil && !slices.Contains(k.utterances, u) {
			k.utterances = append(k.utterances, u)
		}
		k.put(slices.Index(k.utterances, u))
	}
}

// eachProposal visits those of both records, which include all that are in flight.
func (k *pairKey) eachProposal(visit func(pfp.Proposal)) {
	for _, p := range slices.Concat(k.Records[0].Proposals, k.Records[1].Proposals) {
		visit(p)
	}
}

// since is a stamp or one end of a window, counted from the slower of the pair's clocks. All that is past is alike.
func (k *pairKey) since(t model.Time) int {
	now := min(k.Clock(k.ends[0].role), k.Clock(k.ends[1].role))
	switch {
	case t.Tick < now:
		return -1
	case t == model.Ever().Until:
		return -2
	}
	return int(t.Tick - now)
}
