package pair

import "slices"

// tidy brings s.next to a normal form, so that pairs that will behave alike tend to pack alike. It forgets what
// nothing can read any more, sorts the lists whose order nothing reads, and renames the utterances.
func (s *stepper) tidy() {
	if s.err != nil {
		return
	}
	for me := range s.next.sides {
		s.forget(me)
	}
	s.next.counts[0] = 0
	s.arrange()
}

// forget drops the entries of a record that can no longer be answered, nor bear on the soundness of a reply.
func (s *stepper) forget(me int) {
	l, record := s.link, &s.next.sides[me]
	var keep, answered, awaited set
	for i := range record.entries {
		e := &record.entries[i]
		e.was = uint8(i)
		if e.answered {
			answered |= 1 << i
		}
		if (!e.answered || l.soundness) && (l.offers[e.offer].endless || l.entryAges(me, e) || l.stamped && s.inFlightCovers(me, e)) {
			keep |= 1 << i
		}
	}
	for i := range record.held {
		record.held[i].candidates &^= answered
		awaited |= record.held[i].candidates
	}
	if len(record.scopes) > 0 {
		keep &^= l.settle(record, keep, answered)
	}
	keep |= awaited
	if keep.len() == len(record.entries) {
		return
	}
	kept := record.entries[:0]
	for i, e := range record.entries {
		if keep.has(i) {
			kept = append(kept, e)
		} else if !e.answered {
			s.next.counts[l.offers[e.offer].counters[me].expired]++
		}
	}
	record.entries = kept
}

func (s *stepper) inFlightCovers(me int, e *entry) bool {
	l, outbox := s.link, s.next.sides[1-me].outbox
	for i := range outbox {
		refs := l.refsOf(&s.next, &outbox[i])
		for n := range refs {
			if l.covered(&refs[n], e.name) && l.answers(1-me, l.utterances[outbox[i].utterance].replies[n], &l.offers[e.offer]) {
				return true
			}
		}
	}
	return false
}

// settle trims the scopes to the live entries, and finds answered entries that can be dropped from them as well.
//
// Take the scopes that have only answered entries. If each of those entries can be given one of these scopes, then
// it can be in any later matching too, and the scopes are of no use to any other entry. So both can go.
func (l *Link) settle(record *side, live, answered set) (settled set) {
	var closed set
	for i := range record.scopes {
		record.scopes[i] &= live
		if record.scopes[i]&^answered == 0 {
			closed |= record.scopes[i]
		}
	}
	for closed != 0 {
		var group set
		for rest := closed; rest != 0; rest = rest.rest() {
			if l.offers[record.entries[rest.first()].offer].group == l.offers[record.entries[closed.first()].offer].group {
				group |= 1 << rest.first()
			}
		}
		closed &^= group
		if matchable(group, record.scopes, group) {
			settled |= group
		}
	}
	for i := range record.scopes {
		record.scopes[i] &^= settled
	}
	record.scopes = slices.DeleteFunc(record.scopes, func(scope set) bool { return scope == 0 })
	return settled
}
