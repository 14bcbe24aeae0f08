package pair

import (
	"math"
	"slices"

	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// namer renames utterances in the order that it meets them.
//
// Lists are sorted first, by keys that do not depend on the old names: a name stands for its profile, a sum over
// the places where it occurs, until it has its new name. Keys that tie leave two alike pairs apart, which costs
// states but is never wrong.
type namer struct {
	names []naming // by old name
	last  name
	keys  []uint64
}

type naming struct {
	profile uint64
	now     name
}

// The kinds of place where a name can occur.
const (
	inEntry uint64 = iota + 1
	inOutbox
	inOwed
	inCopy
	inHeld
)

// site hashes an item, apart from its names. It takes the low 26 bits of a.
func site(kind uint64, side int, a uint64, b int32) uint64 {
	return search.Mix(kind<<60 ^ uint64(side)<<59 ^ a<<32 ^ uint64(b))
}

func entrySite(side int, e *entry) uint64 {
	return site(inEntry, side, flagged(e.offer, e.answered), e.age)
}

func messageSite(kind uint64, side int, m *message) uint64 {
	return site(kind, side, m.tag()<<8|uint64(m.reply), m.age) + uint64(m.code)*0x9e3779b97f4a7c15
}

// mix folds one more value into a key.
func mix(key, v uint64) uint64 { return (key^key>>29)*0x9e3779b97f4a7c15 + v }

func (n *namer) note(old name, site uint64) {
	if old != 0 {
		n.names[old].profile += site
	}
}

func (n *namer) key(key uint64, old name) uint64 { return mix(key, n.names[old].profile) }

func (n *namer) agreementKey(key uint64, a agreement) uint64 { return n.key(n.key(key, a[0]), a[1]) }

func (n *namer) rename(old *name) {
	if *old == 0 {
		return
	}
	to := &n.names[*old]
	if to.now == 0 {
		n.last++
		to.now, to.profile = n.last, uint64(n.last)*0xd6e8feb86659fd93
	}
	*old = to.now
}

func (n *namer) renameAgreement(a *agreement) {
	n.rename(&a[0])
	n.rename(&a[1])
}

// sortByKeys is a stable insertion sort: the lists are short, and nearly sorted.
func sortByKeys[T entry | commitmentCopy | heldReply | message](list []T, keys []uint64) {
	for i := 1; i < len(keys); i++ {
		for k := i; k > 0 && keys[k] < keys[k-1]; k-- {
			keys[k], keys[k-1], list[k], list[k-1] = keys[k-1], keys[k], list[k-1], list[k]
		}
	}
}

func (s *stepper) arrange() {
	p, n := &s.next, &s.namer
	size := int(p.names) + 1
	n.names, n.last = slices.Grow(n.names[:0], size)[:size], fresh
	clear(n.names)
	if s.link.entryNames {
		s.profile()
	}
	for side := range p.sides {
		s.arrangeEntries(side)
	}
	for side := range p.sides {
		s.arrangeMessages(inOutbox, side, p.sides[side].outbox)
	}
	for side := range p.sides {
		s.renameCovers(side)
		s.arrangeCopies(side)
		if s.link.dialogue {
			s.arrangeHeld(side)
			s.arrangeMessages(inOwed, side, p.sides[side].owed)
		}
	}
	p.names = n.last
	s.check(n.last < math.MaxInt16, errUtterances)
}

func (s *stepper) profile() {
	n := &s.namer
	for side := range s.next.sides {
		own := &s.next.sides[side]
		for i := range own.entries {
			n.note(own.entries[i].name, entrySite(side, &own.entries[i]))
		}
		for i := range own.outbox {
			at := messageSite(inOutbox, side, &own.outbox[i])
			n.note(own.outbox[i].name, at)
			for _, r := range s.link.refsOf(&s.next, &own.outbox[i]) {
				at = mix(at, 1)
				n.note(r.proposal, at)
				n.note(r.copy[1], at*3)
				for covers := r.covers; covers != 0; covers = covers.rest() {
					n.note(name(covers.first()), at*5)
				}
			}
		}
		for i := range own.copies {
			c := &own.copies[i]
			at := site(inCopy, side, flagged(c.commitment, c.cancelled), 0)
			n.note(c.adopt[0], at)
			n.note(c.adopt[1], at*3)
			n.note(c.discharge[0], at*5)
			n.note(c.discharge[1], at*7)
		}
		for _, d := range own.held {
			n.note(d.name, site(inHeld, side, uint64(d.utterance), int32(d.reply)))
		}
		for i := range own.owed {
			n.note(own.owed[i].name, messageSite(inOwed, side, &own.owed[i]))
		}
	}
}

// arrangeEntries keeps the order of witnessing within a group where the rule reads it, and among the arrivals of one
// proposal, whose keys are equal.
func (s *stepper) arrangeEntries(side int) {
	l, n, record := s.link, &s.namer, &s.next.sides[side]
	if len(record.entries) > 1 {
		n.keys = n.keys[:0]
		for i := range record.entries {
			e := &record.entries[i]
			key := l.offers[e.offer].group << 48
			if !l.match[side].Ordered() {
				key |= n.key(entrySite(side, e), e.name) >> 16
			}
			n.keys = append(n.keys, key)
		}
		sortByKeys(record.entries, n.keys)
	}
	for i := range record.entries {
		n.rename(&record.entries[i].name)
	}
	for i := range record.scopes {
		record.scopes[i] = record.moved(record.scopes[i])
	}
	if len(record.scopes) > 1 {
		slices.Sort(record.scopes)
	}
	for i := range record.held {
		record.held[i].candidates = record.moved(record.held[i].candidates)
	}
}

// moved is a set of entries, by their indexes after tidying.
func (s *side) moved(before set) (after set) {
	for i := range s.entries {
		after |= before >> s.entries[i].was & 1 << i
	}
	return after
}

func (s *stepper) arrangeMessages(kind uint64, side int, messages []message) {
	l, n := s.link, &s.namer
	if len(messages) > 1 && (kind == inOwed || l.order == job.Unordered) {
		n.keys = n.keys[:0]
		for i := range messages {
			key := n.key(messageSite(kind, side, &messages[i]), messages[i].name)
			for _, r := range l.refsOf(&s.next, &messages[i]) {
				key = n.agreementKey(n.key(key, r.proposal), r.copy)
				for covers := r.covers; covers != 0; covers = covers.rest() {
					key += n.names[covers.first()].profile
				}
			}
			n.keys = append(n.keys, key)
		}
		sortByKeys(messages, n.keys)
	}
	for i := range messages {
		n.rename(&messages[i].name)
		refs := l.refsOf(&s.next, &messages[i])
		for k := range refs {
			n.rename(&refs[k].proposal)
			n.renameAgreement(&refs[k].copy)
		}
	}
}

// renameCovers keeps, of what the replies from a side cover, the proposals that their addressee has or will get.
func (s *stepper) renameCovers(side int) {
	l, outbox := s.link, s.next.sides[side].outbox
	if !l.stamped || l.onlyNamed() {
		return
	}
	for i := range outbox {
		refs := l.refsOf(&s.next, &outbox[i])
		for k := range refs {
			var covers set
			for old := refs[k].covers; old != 0; old = old.rest() {
				now := s.namer.names[old.first()].now
				if now != 0 && (slices.ContainsFunc(s.next.sides[1-side].entries, func(e entry) bool { return e.name == now }) ||
					l.ownScope && slices.ContainsFunc(outbox, func(m message) bool { return m.name == now })) {
					s.check(now < setSize, errProposals)
					covers |= 1 << now
				}
			}
			refs[k].covers = covers
		}
	}
}

// arrangeCopies keeps the order of adoption among the accepted copies of a commitment, where the rule reads it.
func (s *stepper) arrangeCopies(side int) {
	n, copies := &s.namer, s.next.sides[side].copies
	if len(copies) > 1 {
		ordered := s.link.discharges && s.link.match[side].Ordered()
		n.keys = n.keys[:0]
		for i := range copies {
			c := &copies[i]
			key := flagged(c.commitment, c.cancelled) << 47
			if c.cancelled || !ordered {
				key |= n.agreementKey(n.agreementKey(0, c.adopt), c.discharge) >> 17
			}
			n.keys = append(n.keys, key)
		}
		sortByKeys(copies, n.keys)
	}
	for i := range copies {
		n.renameAgreement(&copies[i].adopt)
		n.renameAgreement(&copies[i].discharge)
	}
}

// arrangeHeld keeps the order among the arrivals of one reply, whose keys are equal.
func (s *stepper) arrangeHeld(side int) {
	n, held := &s.namer, s.next.sides[side].held
	n.keys = n.keys[:0]
	for _, d := range held {
		n.keys = append(n.keys, n.key(site(inHeld, side, uint64(d.utterance), int32(d.reply)), d.name))
	}
	sortByKeys(held, n.keys)
	for i := range held {
		n.rename(&held[i].name)
		n.renameAgreement(&held[i].copy)
	}
}
