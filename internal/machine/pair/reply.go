package pair

import (
	"math"
	"slices"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// survey is what a reply could be about, in one record.
type survey struct {
	scope, candidates set
	sound             bool
}

// survey looks a reply up in a record. A ref is given for a reply that is judged by the stamp that it travelled with.
func (l *Link) survey(p *state, me, speaker int, r reply, stamped *ref) survey {
	record, clock := &p.sides[me], l.clock[me]
	if l.timedSent {
		clock = l.clock[speaker]
	}
	found := survey{sound: true}
	for i := range record.entries {
		e := &record.entries[i]
		t := &l.offers[e.offer]
		if !l.answers(speaker, r, t) {
			continue
		}
		if stamped == nil && l.contains(t, e.age, clock) || stamped != nil && l.covered(stamped, e.name) {
			found.scope |= 1 << i
			if !e.answered {
				found.candidates |= 1 << i
			}
		}
	}
	if found.candidates != 0 && len(record.scopes) > 0 && matchable(found.scope, record.scopes, ^set(0)) {
		found.sound = false
		if l.admitSound {
			found.candidates = 0
		}
	}
	return found
}

// covered reports whether the stamp of a reply is in the window of a proposal. It is for the one that the speaker took.
func (l *Link) covered(r *ref, proposal name) bool {
	if l.onlyNamed() {
		return r.proposal == proposal
	}
	return r.covers.has(int(proposal))
}

// matchable reports whether each of the entries can be given a scope of its own that has it, among those scopes that
// lie within a set.
func matchable(entries set, scopes []set, within set) bool {
	if entries.len() > len(scopes) {
		return false
	}
	m := matching{scopes: scopes, within: within}
	for ; entries != 0; entries = entries.rest() {
		m.tried = 0
		if !m.give(entries.first()) {
			return false
		}
	}
	return true
}

type matching struct {
	scopes        []set
	within, tried set
	given         set
	to            [setSize]uint8
}

func (m *matching) give(entry int) bool {
	for i, scope := range m.scopes {
		if m.tried.has(i) || !scope.has(entry) || scope&^m.within != 0 {
			continue
		}
		m.tried |= 1 << i
		if !m.given.has(i) || m.give(int(m.to[i])) {
			m.given, m.to[i] = m.given|1<<i, uint8(entry)
			return true
		}
	}
	return false
}

// handle deals with the n-th reply of a message.
func (s *stepper) handle(me int, m *message, n int) {
	l, record, u := s.link, &s.next.sides[me], s.link.utterances[m.utterance]
	r, speaking := u.replies[n], me == u.Side
	var named, stamped *ref
	if refs := l.refsOf(&s.next, m); refs != nil {
		named = &refs[n]
		if l.stamped && !speaking {
			stamped = named
		}
	}
	found := l.survey(&s.next, me, u.Side, r, stamped)
	if l.soundness && found.scope != 0 {
		s.check(len(record.scopes) < setSize, errReplies)
		record.scopes = append(record.scopes, found.scope)
	}
	if found.candidates == 0 {
		return
	}
	copies := 0
	if r.accepts && r.op.kind == model.Discharge {
		copies = record.count(r.op.commitment, false)
	}
	entry, copy := -1, -1
	switch match, referents := l.match[me], found.candidates.len()*max(copies, 1); {
	case match.Ordered():
		entry, copy = s.inOrder(record, match, r, found.candidates, copies)
	case speaking || match == pfp.MatchAny || match == pfp.MatchDialogue && referents == 1:
		entry, copy = s.choose(me, r, found.candidates, copies)
	case match == pfp.MatchDialogue:
		record.held = append(record.held, heldReply{m.utterance, uint8(n), m.name, named.copy, record.called(named.proposal, found.candidates)})
		record.owed = append(record.owed, message{kind: ask, reply: uint8(n), utterance: m.utterance, name: m.name, about: m.about})
	default:
		candidates := record.called(named.proposal, found.candidates)
		if candidates == 0 {
			return
		}
		entry, copy = candidates.first(), record.adoptedBy(r.op.commitment, named.copy)
	}
	if !found.sound {
		s.faults |= Unsound
	}
	if l.named && speaking {
		named.proposal = record.entries[entry].name
		if copy >= 0 {
			named.copy = record.copies[copy].adopt
		}
	}
	if entry >= 0 {
		s.take(me, u, r, m.name, entry, copy)
	}
}

// called is those of the entries that have the name.
func (s *side) called(n name, entries set) (found set) {
	for ; entries != 0; entries = entries.rest() {
		if i := entries.first(); s.entries[i].name == n {
			found |= 1 << i
		}
	}
	return found
}

func (s *stepper) inOrder(record *side, match pfp.Match, r reply, candidates set, copies int) (entry, copy int) {
	entry, nth := candidates.first(), 0
	switch match {
	case pfp.MatchOldest, pfp.MatchAny, pfp.MatchID, pfp.MatchDialogue:
	case pfp.MatchNewest:
		entry, nth = candidates.last(), copies-1
	case pfp.MatchEarliestDeadline:
		deadline := func(i int) int32 {
			e := &record.entries[i]
			t := &s.link.offers[e.offer]
			if t.endless {
				return math.MaxInt32
			}
			return s.link.clock[t.side] - e.age + t.until
		}
		for rest := candidates.rest(); rest != 0; rest = rest.rest() {
			if deadline(rest.first()) < deadline(entry) {
				entry = rest.first()
			}
		}
	}
	if copies == 0 {
		return entry, -1
	}
	return entry, record.accepted(r.op.commitment, nth)
}

// choose takes any referent.
func (s *stepper) choose(me int, r reply, candidates set, copies int) (entry, copy int) {
	record := &s.next.sides[me]
	entry, copy = candidates.nth(s.odometer.Choose(candidates.len())), -1
	witnessed := record.entries[entry].witnessed
	taken := pfp.Referent{Proposal: int(witnessed.Step), Part: int(witnessed.Part)}
	if copies > 0 {
		copy = record.accepted(r.op.commitment, s.odometer.Choose(copies))
		taken.Copy = int(record.copies[copy].number)
	}
	if s.now.Step > 0 && (candidates.len() > 1 || copies > 1) {
		s.choices = append(s.choices, Choice{me, r.token, taken})
	}
	return entry, copy
}

// release takes up the earliest heldReply that a tell is about.
func (s *stepper) release(me int, m *message) {
	record := &s.next.sides[me]
	i := slices.IndexFunc(record.held, func(d heldReply) bool { return d.name == m.name && d.reply == m.reply })
	if i < 0 {
		return
	}
	d := record.held[i]
	record.held = slices.Delete(record.held, i, i+1)
	if d.candidates != 0 {
		u := s.link.utterances[d.utterance]
		r := u.replies[d.reply]
		s.take(me, u, r, d.name, d.candidates.first(), record.adoptedBy(r.op.commitment, d.copy))
	}
}

// take marks an entry as answered by a reply, and applies its operation if the reply accepts.
func (s *stepper) take(me int, u *Utterance, r reply, acceptance name, entry, copy int) {
	e := &s.next.sides[me].entries[entry]
	o := &s.link.offers[e.offer]
	e.answered = true
	if !r.accepts {
		s.next.counts[o.counters[me].refused]++
		return
	}
	s.next.counts[o.counters[me].agreed]++
	by, changed := agreement{e.name, acceptance}, false
	reused := s.reused(me, r.op, by)
	switch {
	case r.op.kind == model.Adopt:
		changed = s.adopt(me, r.op.commitment, by)
	case s.link.once[r.op.commitment]:
		changed = s.cancelAll(me, r.op.commitment, by)
	case copy >= 0:
		s.cancel(&s.next.sides[me].copies[copy], by)
		changed = true
	}
	if changed && (reused || o.side == u.Side) {
		s.faults |= Unconsented
	}
}
