package pair

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/job"
)

// Fact is a number that can be read from a pair.
type Fact struct {
	Kind    FactKind
	Side    int
	Subject int
}

// FactKind says what a fact counts, and what its subject is.
type FactKind uint8

// The kinds of fact. Those from Overdue on have no subject, and those from Busy on no side.
const (
	Accepted  FactKind = iota // copies of a commitment, as [Link.Commitment] numbers it
	Cancelled                 // likewise
	Open                      // proposals of a message
	Expired                   // likewise
	Agreed                    // likewise
	Refused                   // likewise
	Sayable                   // 1 if the side can say the packet with this code
	Overdue                   // 1 if a message from the side has been in flight for the network's delay
	Busy                      // 1 if the pair is not quiet
	Owing                     // 1 if an ask or a tell is owed
	Waiting                   // 1 if an unanswered proposal has a deadline that is yet to come
	Ageing                    // 1 if a tick would change the pair
	Unshared                  // 1 if the pair is quiet, and its records have different copies
	Unequal                   // 1 if it is quiet, and they have different numbers of accepted copies
)

type placedFact struct {
	Fact
	ceiling     int
	word, shift int
	counter     counter // of Expired, Agreed and Refused
}

// Place makes the link's nodes have a fact in their facts, and says where. The fact stops at the ceiling. All facts
// must be placed before the first node is made.
func (l *Link) Place(f Fact, ceiling int) (word, shift int) {
	if i := slices.IndexFunc(l.facts, func(p placedFact) bool { return p.Fact == f && p.ceiling == ceiling }); i >= 0 {
		return l.facts[i].word, l.facts[i].shift
	}
	width := bits.Len(uint(ceiling))
	if len(l.widths) == 0 || l.widths[len(l.widths)-1]+width > 64 {
		l.widths = append(l.widths, 0)
	}
	word = len(l.widths) - 1
	shift = l.widths[word]
	l.widths[word] += width
	l.facts = append(l.facts, placedFact{f, ceiling, word, shift, l.counter(f)})
	return word, shift
}

// Widths gives the number of bits that are in use in each word of a node's facts.
func (l *Link) Widths() []int { return l.widths }

// counter makes the pair count the proposals that a fact is about, if they are of a kind that it forgets.
func (l *Link) counter(f Fact) (shared counter) {
	for i := range l.offers {
		o := &l.offers[i]
		own := &o.counters[f.Side]
		// The other kinds need no counter.
		//exhaustive:ignore
		c := map[FactKind]*counter{Agreed: &own.agreed, Refused: &own.refused, Expired: &own.expired}[f.Kind]
		if c == nil {
			return 0
		}
		if o.message != f.Subject {
			continue
		}
		if shared == 0 && *c == 0 {
			*c = counter(l.counters)
			l.counters++
		}
		shared = max(shared, *c)
		*c = shared
	}
	return shared
}

// describe writes the facts of a pair into its words.
func (l *Link) describe(words []uint64, p *state) {
	for i := range l.facts {
		f := &l.facts[i]
		words[f.word] |= uint64(min(l.read(f, p), f.ceiling)) << f.shift
	}
}

func (l *Link) read(f *placedFact, p *state) int {
	own, a, b := &p.sides[f.Side], &p.sides[0], &p.sides[1]
	owing := len(a.owed)+len(b.owed) > 0
	busy := owing || len(a.outbox)+len(b.outbox) > 0
	switch f.Kind {
	case Accepted, Cancelled:
		return own.count(uint16(f.Subject), f.Kind == Cancelled)
	case Open, Expired:
		n := int(p.counts[f.counter]) // those that expired and were forgotten
		for i := range own.entries {
			e := &own.entries[i]
			n += truth(!e.answered && l.offers[e.offer].message == f.Subject && l.open(f.Side, e) == (f.Kind == Open))
		}
		return n
	case Agreed, Refused:
		return int(p.counts[f.counter])
	case Sayable:
		return truth(l.canSay(p, l.utterance(f.Side, f.Subject)))
	case Overdue:
		return truth(l.delay != job.Unlimited && slices.ContainsFunc(own.outbox, func(m message) bool { return m.age >= l.delay }))
	case Busy:
		return truth(busy)
	case Owing:
		return truth(owing)
	case Waiting:
		return truth(l.waits(p, 0) || l.waits(p, 1))
	case Ageing:
		return truth(l.ageing(p))
	case Unshared, Unequal:
		if busy {
			return 0
		}
		inGrounds, inNumber := differ(a, b)
		return truth(inNumber || inGrounds && f.Kind == Unshared)
	}
	panic(fmt.Sprintf("pair: unknown kind of fact %d", f.Kind))
}

func (l *Link) waits(p *state, holder int) bool {
	return slices.ContainsFunc(p.sides[holder].entries, func(e entry) bool { return !l.offers[e.offer].endless && l.open(holder, &e) })
}
