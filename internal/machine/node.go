package machine

import (
	"slices"
	"sync/atomic"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// node is a state of a pair, with all that the rest of the machine asks of it.
type node struct {
	hash   uint64 // of packed
	truths uint64 // a bit in each of the link's lanes
	number uint64 // in the memo, as a varint
	width  uint8  // of that varint
	flags  flags
	steps  atomic.Pointer[steps] // in the memo, once they have been worked out
	values []int                 // of the link's atoms
	ready  []*move
	packed []byte
	traced *pair // in a cursor
}

// flags are what is so of a pair, put so that those of a state are the union of its pairs'.
type flags uint16

const (
	noisy     flags = 1 << iota // not quiet
	unsettled                   // noisy, time has yet to run out, or a move that is not optional is enabled
	blocking                    // the network, a debt or an urgent move forbids a tick
	unshared                    // violates shared_state
	unequal                     // violates same_commitments
	ageing                      // a tick would change the pair. In a cursor it always does
	stirs                       // and change something that a monitor reads
	widens                      // a plain edge has no flip
	branching                   // it has more plain edges than steps.first holds
)

// steps is all that a pair can do. What does not depend on other pairs is decided here, once.
type steps struct {
	plain  []edge    // always possible, and they change nothing but the pair
	other  []edge    // the edges of one move are next to each other
	tick   *node     // nil if the pair is blocking; the node itself if time makes no difference to it
	flags  flags     // the node's, and those of its moves that have no guard beyond the pair
	faults faults    // of the plain edges
	firsts uint8     // how many of first are real
	first  [2]change // of the plain edges, where they can be copied without a branch
}

// change is what an edge does to a packed state.
type change struct {
	delta uint64 // what it adds to the node's hash
	flip  uint64 // the bits that it changes in the node's number; 0 if the two differ in width
}

type edge struct {
	change
	kind     world.Kind
	faults   faults
	guarded  bool // its move's guard reads other pairs
	disturbs bool // it changes something that a monitor reads
	to       *node
	move     *move // for say and do
	label    *step // in a cursor
}

// describe fills in what can be read from a pair.
func (l *link) describe(n *node, p *pair) {
	n.values, n.ready = n.values[:0], n.ready[:0]
	for _, atom := range l.atoms {
		n.values = append(n.values, atom(p))
	}
	for _, m := range l.moves {
		if l.ready(p, m) {
			n.ready = append(n.ready, m)
		}
	}
	n.flags, n.truths = l.flags(p), 0
	for _, lane := range l.lanes {
		n.truths |= uint64(truth(n.values[lane.atom] != 0)) << lane.first
	}
}

func (l *link) flags(p *pair) (f flags) {
	for holder := range p.sides {
		s := &p.sides[holder]
		if len(s.owed) > 0 {
			f |= noisy | unsettled | blocking
		}
		for i := range s.outbox {
			if f |= noisy | unsettled; l.delay != job.Unlimited && s.outbox[i].age >= l.delay {
				f |= blocking
			}
		}
		for i := range s.entries {
			if l.open(holder, &s.entries[i]) {
				f |= unsettled
			}
		}
	}
	for _, t := range l.timers {
		if t.running(p) {
			f |= unsettled
		}
	}
	if f&noisy == 0 {
		f |= discrepancies(&p.sides[0], &p.sides[1])
	}
	return f
}

func discrepancies(a, b *side) (f flags) {
	alike := func(s *side, c held) (n int) {
		for _, other := range s.copies {
			other.number = c.number
			n += truth(other == c)
		}
		return n
	}
	for _, s := range [...]*side{a, b} {
		for _, c := range s.copies {
			if alike(a, c) != alike(b, c) {
				f |= unshared
				if a.count(c.commitment, false) != b.count(c.commitment, false) {
					f |= unequal
				}
			}
		}
	}
	return f
}

// branch works out the steps of a node whose pair is p. keep makes a node of each outcome.
func (w *worker) branch(into *steps, l *link, n *node, p *pair, left budget, keep func(*link, *pair, world.Kind) *node) error {
	s := &w.stepper
	s.link, s.err = l, nil
	*into = steps{plain: into.plain[:0], other: into.other[:0], flags: n.flags}
	w.actions = l.actions(w.actions[:0], p, n.ready, left.lose > 0, left.duplicate > 0)
	for _, a := range w.actions {
		for more := true; more; more = s.dice.next() {
			s.apply(p, a)
			if s.check(len(into.plain)+len(into.other) < maxOutcomes, errOutcomes); s.err != nil {
				s.dice = dice{}
				return s.err
			}
			e := edge{to: keep(l, &s.next, a.kind), kind: a.kind, faults: s.faults}
			if a.kind == world.Say || a.kind == world.Do {
				e.move = l.moves[a.index]
				e.guarded = e.move.guard != nil
			}
			if e.disturbs = w.disturbs(l, n, e.to); s.step > 0 {
				e.label = s.label(p, a)
			}
			into.add(n, e)
		}
	}
	for _, m := range n.ready {
		if m.guard == nil {
			into.flags |= w.enable(m)
		}
	}
	if into.flags&blocking != 0 {
		return nil
	}
	s.apply(p, action{kind: world.Tick})
	if into.tick = keep(l, &s.next, world.Tick); slices.Equal(into.tick.packed, n.packed) && n.traced == nil {
		into.tick = n
	} else {
		into.flags |= ageing | stirs*flags(truth(w.disturbs(l, n, into.tick)))
	}
	for _, m := range n.ready {
		if m.guard == nil && m.Urgency == job.Timely && !slices.Contains(into.tick.ready, m) {
			into.flags |= blocking
		}
	}
	return s.err
}

func (s *steps) add(from *node, e edge) {
	if e.delta = e.to.hash - from.hash; from.width == e.to.width {
		e.flip = from.number ^ e.to.number
	}
	if e.guarded || e.disturbs || e.kind == world.Lose || e.kind == world.Duplicate {
		s.other = append(s.other, e)
		return
	}
	if len(s.plain) < len(s.first) {
		s.first[s.firsts], s.firsts = e.change, s.firsts+1
	} else {
		s.flags |= branching
	}
	if s.plain, s.faults = append(s.plain, e), s.faults|e.faults; e.flip == 0 {
		s.flags |= widens
	}
}

func (m *Machine) disturbs(l *link, from, to *node) bool {
	for _, i := range l.watched {
		if from.values[i] != to.values[i] {
			return true
		}
	}
	return m.watchesQuiet && (from.flags^to.flags)&noisy != 0
}
