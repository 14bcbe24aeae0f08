package machine

import (
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// stepper takes the steps of one pair. It reuses its memory, so a step allocates nothing.
type stepper struct {
	link    *link
	next    pair // the outcome of the last step
	faults  faults
	err     error
	dice    dice
	namer   namer
	step    int32    // traced: the number of the step; otherwise 0
	choices []choice // traced
}

// faults are the built-in properties that a step breaks. Keeping them off the state keeps the states few.
type faults uint8

const (
	unsound faults = 1 << iota
	unconsented
)

type choice struct {
	side, token int
	taken       pfp.Referent
}

// action is a step of a pair, less its choices.
type action struct {
	kind  world.Kind
	side  int // that makes the move, owes the message, or sent it
	index int // of the move in the link, or of the message among those owed or in flight
}

// dice goes through every combination of the choices that a step makes, like an odometer.
type dice struct {
	rolls []struct{ value, faces int }
	used  int
}

func (d *dice) roll(faces int) int {
	if faces == 1 {
		return 0
	}
	if d.used == len(d.rolls) {
		d.rolls = append(d.rolls, struct{ value, faces int }{0, faces})
	}
	d.used++
	return d.rolls[d.used-1].value
}

func (d *dice) next() bool {
	for d.used = 0; len(d.rolls) > 0; d.rolls = d.rolls[:len(d.rolls)-1] {
		last := &d.rolls[len(d.rolls)-1]
		if last.value++; last.value < last.faces {
			return true
		}
	}
	return false
}

func (s *stepper) check(ok bool, limit error) {
	if !ok && s.err == nil {
		s.err = limit
	}
}

// ready reports whether a move is enabled, as far as its own pair can tell.
func (l *link) ready(p *pair, m *move) bool {
	record := &p.sides[m.side]
	if m.Times != job.Unlimited && int(p.cells[m.sent]) >= m.Times {
		return false
	}
	if m.Do != nil && (l.condition(p, m.deed) != model.Undecided || record.count(m.deed, false) == 0) {
		return false
	}
	for _, t := range m.terms {
		if op := l.terms[t].op; op.kind == model.Discharge && record.count(op.commitment, false) == 0 {
			return false
		}
	}
	for _, r := range m.replies {
		if l.survey(p, m.side, m.side, r, nil).candidates == 0 {
			return false
		}
	}
	return m.local == nil || m.local(p) != 0
}

// actions appends what a pair can do, given its ready moves and the budgets that are left.
func (l *link) actions(list []action, p *pair, ready []*move, mayLose, mayDuplicate bool) []action {
	for _, m := range ready {
		kind := world.Say
		if m.Do != nil {
			kind = world.Do
		}
		list = append(list, action{kind, m.side, int(m.index)})
	}
	for side := range p.sides {
		for i := range p.sides[side].outbox {
			if i > 0 && l.order == job.FIFO {
				break
			}
			list = append(list, action{world.Deliver, side, i})
			if mayDuplicate {
				list = append(list, action{world.Duplicate, side, i})
			}
			if mayLose {
				list = append(list, action{world.Lose, side, i})
			}
		}
		for i, m := range p.sides[side].owed {
			list = append(list, action{[...]world.Kind{ask: world.Ask, tell: world.Tell}[m.kind], side, i})
		}
	}
	return list
}

// apply leaves in s.next the outcome of an action for the present throw of the dice.
func (s *stepper) apply(p *pair, a action) {
	s.next.copyFrom(p)
	s.faults, s.choices = 0, s.choices[:0]
	own := &s.next.sides[a.side]
	switch a.kind {
	case world.Say:
		s.say(s.link.moves[a.index])
	case world.Do:
		m := s.link.moves[a.index]
		s.next.cells[s.link.conditions[m.deed]] = int32(m.Do.Outcome)
	case world.Deliver:
		s.witness(1-a.side, &own.outbox[a.index])
		fallthrough
	case world.Lose:
		own.outbox = slices.Delete(own.outbox, a.index, a.index+1)
	case world.Duplicate:
		m := &own.outbox[a.index]
		s.witness(1-a.side, m)
		if s.link.match[0] == pfp.MatchID {
			if m.kind, m.name = spent, 0; s.link.delay == job.Unlimited {
				m.age = 0
			}
		}
	case world.Ask, world.Tell:
		m := own.owed[a.index]
		own.owed = slices.Delete(own.owed, a.index, a.index+1)
		s.transmit(a.side, &m)
	case world.Tick:
		s.link.tick(&s.next)
	}
	s.tidy()
}

func (s *stepper) say(mv *move) {
	l, p := s.link, &s.next
	m := message{move: mv.index, refs: int32(len(p.refs)), about: s.step}
	if mv.named {
		m.name = fresh
	}
	if l.named || l.stamped {
		for range mv.replies {
			p.refs = append(p.refs, ref{})
		}
	}
	s.witness(mv.side, &m)
	s.transmit(mv.side, &m)
	if l.stamped && !l.onlyNamed() {
		s.cover(mv, &m)
	}
}

func (s *stepper) transmit(from int, m *message) {
	m.sent = s.step
	if s.link.order == job.Sync {
		s.witness(1-from, m)
	} else {
		s.next.sides[from].outbox = append(s.next.sides[from].outbox, *m)
	}
}

func (s *stepper) witness(me int, m *message) {
	l, record := s.link, &s.next.sides[me]
	switch m.kind {
	case spent:
		return
	case ask:
		record.owed = append(record.owed, message{kind: tell, reply: m.reply, move: m.move, name: m.name, about: m.about})
		return
	case tell:
		s.release(me, m)
		return
	}
	mv := l.moves[m.move]
	if me == mv.side {
		s.next.cells[mv.sent]++
	} else {
		s.next.cells[mv.received]++
	}
	s.next.cells[mv.age[me]] = 1
	for n := range mv.replies {
		s.handle(me, m, n)
	}
	for _, t := range mv.terms {
		e := entry{term: t, age: m.age, step: s.step}
		if !l.exactAges {
			e.age = min(e.age, l.terms[t].horizon[me])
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
func (s *stepper) cover(mv *move, m *message) {
	l, p := s.link, &s.next
	compare := func(m *message, t uint16, proposal name, age int32) {
		replier, refs := l.moves[m.move], l.refsOf(p, m)
		for n := range refs {
			term := &l.terms[t]
			if l.answers(replier.side, replier.replies[n], term) && l.contains(term, age, l.clock[replier.side]-m.age) {
				s.check(proposal < setSize, errProposals)
				refs[n].covers |= 1 << proposal
			}
		}
	}
	for _, e := range p.sides[1-mv.side].entries {
		compare(m, e.term, e.name, e.age)
	}
	for side := range p.sides {
		for i := range p.sides[side].outbox {
			other := &p.sides[side].outbox[i]
			if other.kind != said {
				continue
			}
			for _, t := range mv.terms {
				compare(other, t, m.name, 0)
			}
			if side == mv.side {
				for _, t := range l.moves[other.move].terms {
					compare(m, t, other.name, other.age)
				}
			}
		}
	}
}

// tick ages a pair. An age stops once nothing can tell it from a greater one. Where the order of old deadlines can
// still be read, ages only stop together.
func (l *link) tick(p *pair) {
	for _, t := range l.timers {
		if t.running(p) {
			p.cells[t.cell]++
		}
	}
	together := l.exactAges && l.moving(p)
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

func (l *link) entryAges(holder int, e *entry) bool { return e.age < l.terms[e.term].horizon[holder] }

func (l *link) messageAges(m *message) bool {
	return l.delay != job.Unlimited || m.kind == said && m.age < l.moves[m.move].maxAge
}

func (l *link) moving(p *pair) bool {
	for holder, s := range p.sides {
		if slices.ContainsFunc(s.entries, func(e entry) bool { return l.entryAges(holder, &e) }) ||
			slices.ContainsFunc(s.outbox, func(m message) bool { return l.messageAges(&m) }) {
			return true
		}
	}
	return false
}
