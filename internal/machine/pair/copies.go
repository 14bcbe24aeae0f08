package pair

import (
	"slices"

	"github.com/sccheck/sccheck/model"
)

// grounds is as much as a copy of the commitment has to remember of the utterances that changed it.
func (l *Link) grounds(commitment uint16, by agreement) agreement {
	if !l.copyNames || l.once[commitment] {
		return agreement{}
	}
	return by
}

// adopt adds a copy, unless `once` forbids it.
func (s *stepper) adopt(me int, commitment uint16, by agreement) (added bool) {
	record := &s.next.sides[me]
	earlier := record.count(commitment, false) + record.count(commitment, true)
	if earlier > 0 && s.link.once[commitment] {
		return false
	}
	record.copies = append(record.copies, commitmentCopy{
		commitment: commitment, adopt: s.link.grounds(commitment, by), number: int32(earlier + 1),
	})
	return true
}

func (s *stepper) cancel(c *commitmentCopy, by agreement) {
	c.cancelled, c.discharge = true, s.link.grounds(c.commitment, by)
}

// cancelAll cancels every accepted copy. Under `once` it leaves a cancelled copy where there was none.
func (s *stepper) cancelAll(me int, commitment uint16, by agreement) (changed bool) {
	if s.link.once[commitment] {
		s.adopt(me, commitment, agreement{})
	}
	copies := s.next.sides[me].copies
	for i := range copies {
		if c := &copies[i]; c.commitment == commitment && !c.cancelled {
			s.cancel(c, by)
			changed = true
		}
	}
	return changed
}

// reused reports whether the proposal or the acceptance is already behind the same operation in a copy.
func (s *stepper) reused(me int, op operation, by agreement) bool {
	return slices.ContainsFunc(s.next.sides[me].copies, func(c commitmentCopy) bool {
		earlier := c.discharge
		if op.kind == model.Adopt {
			earlier = c.adopt
		}
		return c.commitment == op.commitment && earlier[0] != 0 && (earlier[0] == by[0] || earlier[1] == by[1])
	})
}

// crash takes from a record the copies that its holder forgets.
func (s *stepper) crash(me int) {
	record := &s.next.sides[me]
	record.copies = slices.DeleteFunc(record.copies, func(c commitmentCopy) bool { return s.link.forgotten[me][c.commitment] })
}

// start makes s.next the initial state. An initial copy counts as created by an utterance that both sides know.
func (s *stepper) start() {
	l := s.link
	s.next = state{counts: make([]int32, l.counters), names: fresh}
	for _, commitment := range l.initial {
		s.next.names++
		for me := range s.next.sides {
			s.adopt(me, commitment, agreement{0, s.next.names})
		}
	}
}

// differ compares the copies of the two records: down to their utterances, and by the number that are accepted.
func differ(a, b *side) (inGrounds, inNumber bool) {
	alike := func(s *side, c commitmentCopy) (n int) {
		for _, other := range s.copies {
			other.number = c.number
			n += truth(other == c)
		}
		return n
	}
	for _, s := range [...]*side{a, b} {
		for _, c := range s.copies {
			if alike(a, c) != alike(b, c) {
				inGrounds = true
				inNumber = inNumber || a.count(c.commitment, false) != b.count(c.commitment, false)
			}
		}
	}
	return inGrounds, inNumber
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}
