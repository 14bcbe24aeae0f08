package pair

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/odometer"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// stepper changes the state of one pair. It reuses its memory, so a step allocates nothing.
type stepper struct {
	link     *Link
	next     state // the outcome of the last step
	faults   Faults
	err      error
	odometer odometer.Odometer
	namer    namer
	now      Moment   // traced; otherwise zero
	choices  []Choice // traced
}

func (s *stepper) check(ok bool, limit error) {
	if !ok && s.err == nil {
		s.err = limit
	}
}

// canSay reports whether the speaker has a referent for each reply, and a copy for each discharge that it proposes.
func (l *Link) canSay(p *state, u *Utterance) bool {
	for _, o := range u.offers {
		if op := l.offers[o].op; op.kind == model.Discharge && p.sides[u.Side].count(op.commitment, false) == 0 {
			return false
		}
	}
	for _, r := range u.replies {
		if l.survey(p, u.Side, u.Side, r, nil).candidates == 0 {
			return false
		}
	}
	return true
}

func (s *stepper) say(u *Utterance, code int) {
	l, p := s.link, &s.next
	m := message{utterance: u.index, code: int32(code), refs: int32(len(p.refs)), about: s.now}
	if u.named {
		m.name = fresh
	}
	if l.named || l.stamped {
		for range u.replies {
			p.refs = append(p.refs, ref{})
		}
	}
	s.witness(u.Side, &m)
	s.transmit(u.Side, &m)
	if l.stamped && !l.onlyNamed() {
		s.cover(u, &m)
	}
}

func (s *stepper) transmit(from int, m *message) {
	m.sent = s.now
	if s.link.order == job.Sync {
		s.witness(1-from, m)
	} else {
		s.next.sides[from].outbox = append(s.next.sides[from].outbox, *m)
	}
}

func (s *stepper) deliver(from, i int) {
	s.witness(1-from, &s.next.sides[from].outbox[i])
	s.lose(from, i)
}

func (s *stepper) lose(from, i int) {
	own := &s.next.sides[from]
	own.outbox = slices.Delete(own.outbox, i, i+1)
}

func (s *stepper) duplicate(from, i int) {
	m := &s.next.sides[from].outbox[i]
	s.witness(1-from, m)
	if s.link.match[0] != pfp.MatchID {
		return
	}
	m.kind, m.name, m.code = spent, 0, 0
	m.age = min(m.age, max(s.link.delay, 0))
}

// pay sends an ask or a tell that is owed.
func (s *stepper) pay(from, i int) {
	own := &s.next.sides[from]
	m := own.owed[i]
	own.owed = slices.Delete(own.owed, i, i+1)
	s.transmit(from, &m)
}

func (s *stepper) witness(me int, m *message) {
	record := &s.next.sides[me]
	switch m.kind {
	case spent:
	case ask:
		record.owed = append(record.owed, message{kind: tell, reply: m.reply, utterance: m.utterance, name: m.name, about: m.about})
	case tell:
		s.release(me, m)
	case said:
		s.witnessTokens(me, m)
	}
}

func (s *stepper) witnessTokens(me int, m *message) {
	l, record := s.link, &s.next.sides[me]
	u := l.utterances[m.utterance]
	for n := range u.replies {
		s.handle(me, m, n)
	}
	for _, token := range u.oneSided {
		switch token.verb {
		case model.Create:
			s.adopt(me, token.commitment, agreement{0, m.name})
		case model.Cancel, model.Release:
			s.cancelAll(me, token.commitment, agreement{0, m.name})
		}
	}
	for _, o := range u.offers {
		e := entry{offer: o, age: m.age, witnessed: s.now}
		if !l.exactAges {
			e.age = min(e.age, l.offers[o].horizon[me])
		}
		if l.entryNames {
			e.name = m.name
		}
		record.entries = append(record.entries, e)
	}
	s.check(len(record.entries) <= setSize, errProposals)
}

// cover compares stamps with windows as soon as both exist: the replies of a new message with every proposal that
// its addressee has or will get, and its proposals with every reply in flight.
func (s *stepper) cover(u *Utterance, m *message) {
	l, p := s.link, &s.next
	compare := func(m *message, t uint16, proposal name, age int32) {
		replier, refs := l.utterances[m.utterance], l.refsOf(p, m)
		for n := range refs {
			o := &l.offers[t]
			if l.answers(replier.Side, replier.replies[n], o) && l.contains(o, age, l.clock[replier.Side]-m.age) {
				s.check(proposal < setSize, errProposals)
				refs[n].covers |= 1 << proposal
			}
		}
	}
	for _, e := range p.sides[1-u.Side].entries {
		compare(m, e.offer, e.name, e.age)
	}
	for side := range p.sides {
		for i := range p.sides[side].outbox {
			other := &p.sides[side].outbox[i]
			if other.kind != said {
				continue
			}
			for _, t := range u.offers {
				compare(other, t, m.name, 0)
			}
			if side == u.Side {
				for _, t := range l.utterances[other.utterance].offers {
					compare(m, t, other.name, other.age)
				}
			}
		}
	}
}

// tick ages a pair. An age stops once nothing can tell it from a greater one. Where the order of old deadlines can
// still be read, ages only stop together.
func (l *Link) tick(p *state) {
	together := l.exactAges && l.ageing(p)
	for side := range p.sides {
		for i := range p.sides[side].entries {
			if e := &p.sides[side].entries[i]; together || l.entryAges(side, e) {
				e.age++
			}
		}
		for i := range p.sides[side].outbox {
			if m := &p.sides[side].outbox[i]; together && m.kind == said || l.messageAges(m) {
				m.age++
			}
		}
	}
}

func (l *Link) entryAges(holder int, e *entry) bool { return e.age < l.offers[e.offer].horizon[holder] }

func (l *Link) messageAges(m *message) bool {
	return m.age < l.delay || m.kind == said && m.age < l.utterances[m.utterance].maxAge
}

// ageing reports whether a tick would change a pair.
func (l *Link) ageing(p *state) bool {
	for holder := range p.sides {
		s := &p.sides[holder]
		if slices.ContainsFunc(s.entries, func(e entry) bool { return l.entryAges(holder, &e) }) ||
			slices.ContainsFunc(s.outbox, func(m message) bool { return l.messageAges(&m) }) {
			return true
		}
	}
	return false
}
