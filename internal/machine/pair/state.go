package pair

import (
	"math/bits"
	"slices"
)

// state is the protocol state of two agents, less what the job can never read. Times are ages, and an utterance is
// a name that tells it from others but says nothing of when it was made.
//
// Fields marked "traced" tie a pair to the steps of a run. They are not packed, and nothing may depend on them.
type state struct {
	counts []int32 // by counter
	sides  [2]side
	refs   []ref // a pool, for the replies of messages
	names  name  // the greatest in use
}

// side is one agent's record, and what it has sent that has yet to arrive.
type side struct {
	entries []entry
	scopes  []set // of the recorded replies, over entries
	copies  []commitmentCopy
	held    []heldReply
	owed    []message
	outbox  []message
}

// name identifies an utterance. It is 0 where nothing compares it.
type name uint16

// fresh is the name of the utterance that is being made. Lasting names start after it.
const fresh name = 1

// set is a set of indexes of entries, or of names.
type set uint64

const setSize = 64

func (s set) has(i int) bool { return s>>i&1 != 0 }
func (s set) first() int     { return bits.TrailingZeros64(uint64(s)) }
func (s set) last() int      { return bits.Len64(uint64(s)) - 1 }
func (s set) rest() set      { return s & (s - 1) }
func (s set) len() int       { return bits.OnesCount64(uint64(s)) }

func (s set) nth(n int) int {
	for ; n > 0; n-- {
		s = s.rest()
	}
	return s.first()
}

// entry is a proposal in a record.
type entry struct {
	offer     uint16
	name      name
	age       int32 // since it was spoken; stops at its horizon, unless the link needs exact ages
	answered  bool
	was       uint8  // its index before the record was tidied
	witnessed Moment // traced
}

// agreement is the utterances that proposed and accepted an operation.
type agreement [2]name

// commitmentCopy is a copy of a commitment.
type commitmentCopy struct {
	commitment       uint16
	cancelled        bool
	adopt, discharge agreement
	number           int32 // traced: among the record's copies of the commitment
}

// heldReply is a reply that waits for a tell.
type heldReply struct {
	utterance  uint16
	reply      uint8
	name       name
	copy       agreement // what the tell will name
	candidates set       // likewise, among the entries that are still unanswered
}

type messageKind uint8

const (
	said  messageKind = iota
	spent             // it has arrived once, and will be recognised
	ask
	tell
)

type message struct {
	kind        messageKind
	reply       uint8  // the one that an ask or tell is about
	utterance   uint16 // traced, unless the kind is said
	code        int32  // of the packet, if the kind is said
	name        name
	age         int32
	refs        int32  // the first of its refs, one for each reply, if the link has any
	sent, about Moment // traced: when it was sent, and when its utterance was made
}

// ref is what a reply in flight refers to. Under `dialogue` the speaker's referent rides along, unread until a tell
// arrives, so that the speaker need not remember it.
type ref struct {
	proposal name
	copy     agreement
	covers   set // the names of the proposals whose window contains the stamp, decided as early as can be
}

func (p *state) copyFrom(q *state) {
	p.counts, p.refs, p.names = append(p.counts[:0], q.counts...), append(p.refs[:0], q.refs...), q.names
	for i := range p.sides {
		to, from := &p.sides[i], &q.sides[i]
		refill(&to.entries, from.entries)
		refill(&to.scopes, from.scopes)
		refill(&to.copies, from.copies)
		refill(&to.held, from.held)
		refill(&to.owed, from.owed)
		refill(&to.outbox, from.outbox)
	}
}

func refill[T entry | set | commitmentCopy | heldReply | message](to *[]T, from []T) {
	if len(*to)+len(from) > 0 {
		*to = append((*to)[:0], from...)
	}
}

func (l *Link) refsOf(p *state, m *message) []ref {
	if m.kind != said || !l.named && !l.stamped {
		return nil
	}
	return p.refs[m.refs:][:len(l.utterances[m.utterance].replies)]
}

func (s *side) count(commitment uint16, cancelled bool) int {
	n := 0
	for i := range s.copies {
		if c := &s.copies[i]; c.commitment == commitment && c.cancelled == cancelled {
			n++
		}
	}
	return n
}

// accepted is the index of the n-th accepted copy of a commitment, or -1.
func (s *side) accepted(commitment uint16, n int) int {
	for i := range s.copies {
		if c := &s.copies[i]; c.commitment == commitment && !c.cancelled {
			if n--; n < 0 {
				return i
			}
		}
	}
	return -1
}

func (s *side) adoptedBy(commitment uint16, a agreement) int {
	return slices.IndexFunc(s.copies, func(c commitmentCopy) bool { return c.commitment == commitment && !c.cancelled && c.adopt == a })
}
