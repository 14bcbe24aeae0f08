package machine

import (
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
func (l *link) survey(p *pair, me, speaker int, r reply, stamped *ref) survey {
	record, clock := &p.sides[me], l.clock[me]
	if l.timedSent {
		clock = l.clock[speaker]
	}
	found := survey{sound: true}
	for i := range record.entries {
		e := &record.entries[i]
		t := &l.terms[e.term]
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
		if found.sound = false; l.admitSound {
			found.candidates = 0
		}
	}
	return found
}

// covered reports whether the stamp of a reply is in the window of a proposal. It is for the one that the speaker took.
func (l *link) covered(r *ref, proposal name) bool {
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
		if m.tried = 0; !m.give(entries.first()) {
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
	l, record, mv := s.link, &s.next.sides[me], s.link.moves[m.move]
	r, speaking := mv.replies[n], me == mv.side
	var named, stamped *ref
	if refs := l.refsOf(&s.next, m); refs != nil {
		if named = &refs[n]; l.stamped && !speaking {
			stamped = named
		}
	}
	found := l.survey(&s.next, me, mv.side, r, stamped)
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
		record.doubts = append(record.doubts, doubt{m.move, uint8(n), m.name, named.copy, record.called(named.proposal, found.candidates)})
		record.owed = append(record.owed, message{kind: ask, reply: uint8(n), move: m.move, name: m.name, about: m.about})
	default:
		candidates := record.called(named.proposal, found.candidates)
		if candidates == 0 {
			return
		}
		entry, copy = candidates.first(), record.adoptedBy(r.op.commitment, named.copy)
	}
	if !found.sound {
		s.faults |= unsound
	}
	if l.named && speaking {
		if named.proposal = record.entries[entry].name; copy >= 0 {
			named.copy = record.copies[copy].adopt
		}
	}
	if entry >= 0 {
		s.take(me, mv, r, m.name, entry, copy)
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
	case pfp.MatchNewest:
		entry, nth = candidates.last(), copies-1
	case pfp.MatchEarliestDeadline:
		deadline := func(i int) int32 {
			e := &record.entries[i]
			t := &s.link.terms[e.term]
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
	entry, copy = candidates.nth(s.dice.roll(candidates.len())), -1
	taken := pfp.Referent{Proposal: int(record.entries[entry].step)}
	if copies > 0 {
		copy = record.accepted(r.op.commitment, s.dice.roll(copies))
		taken.Copy = int(record.copies[copy].number)
	}
	if s.step > 0 && (candidates.len() > 1 || copies > 1) {
		s.choices = append(s.choices, choice{me, r.token, taken})
	}
	return entry, copy
}

// release takes up the earliest doubt that a tell is about.
func (s *stepper) release(me int, m *message) {
	record := &s.next.sides[me]
	i := slices.IndexFunc(record.doubts, func(d doubt) bool { return d.name == m.name && d.reply == m.reply })
	if i < 0 {
		return
	}
	d := record.doubts[i]
	record.doubts = slices.Delete(record.doubts, i, i+1)
	if d.candidates != 0 {
		mv := s.link.moves[d.move]
		r := mv.replies[d.reply]
		s.take(me, mv, r, d.name, d.candidates.first(), record.adoptedBy(r.op.commitment, d.copy))
	}
}

// take marks an entry as answered by a reply, and applies its operation if the reply accepts.
func (s *stepper) take(me int, mv *move, r reply, acceptance name, entry, copy int) {
	record := &s.next.sides[me]
	e := &record.entries[entry]
	t := &s.link.terms[e.term]
	e.answered = true
	if !r.accepts {
		s.next.cells[t.refused[me]]++
		return
	}
	s.next.cells[t.agreed[me]]++
	adopts := r.op.kind == model.Adopt
	if !adopts && copy < 0 {
		return
	}
	var by agreement
	if s.link.copyNames {
		by = agreement{e.name, acceptance}
	}
	number := int32(1)
	for _, c := range record.copies {
		if c.commitment != r.op.commitment {
			continue
		}
		number++
		earlier := c.discharge
		if adopts {
			earlier = c.adopt
		}
		if s.link.copyNames && (earlier[0] == by[0] || earlier[1] == by[1]) {
			s.faults |= unconsented
		}
	}
	if t.side == mv.side {
		s.faults |= unconsented
	}
	if adopts {
		record.copies = append(record.copies, held{commitment: r.op.commitment, adopt: by, number: number})
	} else {
		record.copies[copy].cancelled, record.copies[copy].discharge = true, by
	}
}
