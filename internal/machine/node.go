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
	id     uint32 // in the memo
	flags  flags
	steps  atomic.Pointer[steps] // in the memo, once they have been worked out
	values []int                 // of the link's atoms
	ready  []*move
	packed []byte
	traced *pair // in a cursor
}

// flags say what is amiss in a pair, so that those of a state are the union of its pairs'.
type flags uint8

const (
	noisy     flags = 1 << iota // not quiet
	unsettled                   // noisy, or time has yet to run out
	blocking                    // the network or a debt forbids a tick
	unshared                    // violates shared_state
	unequal                     // violates same_commitments
)

// steps is all that a pair can do. The edges of one move are next to each other.
type steps struct {
	edges []edge
	tick  *node // nil if the pair is blocking; the node itself if time makes no difference to it
}

type edge struct {
	to       *node
	move     *move // for say and do
	kind     world.Kind
	faults   faults
	disturbs bool  // it changes something that a monitor reads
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
	n.flags = l.flags(p)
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
	into.edges, into.tick = into.edges[:0], nil
	w.actions = l.actions(w.actions[:0], p, n.ready, left.lose > 0, left.duplicate > 0)
	for _, a := range w.actions {
		for more := true; more; more = s.dice.next() {
			s.apply(p, a)
			if s.check(len(into.edges) < maxOutcomes, errOutcomes); s.err != nil {
				s.dice = dice{}
				return s.err
			}
			e := edge{to: keep(l, &s.next, a.kind), kind: a.kind, faults: s.faults}
			if a.kind == world.Say || a.kind == world.Do {
				e.move = l.moves[a.index]
			}
			e.disturbs = w.disturbs(l, n, e.to)
			if s.step > 0 {
				e.label = s.label(p, a)
			}
			into.edges = append(into.edges, e)
		}
	}
	if n.flags&blocking == 0 {
		s.apply(p, action{kind: world.Tick})
		if into.tick = keep(l, &s.next, world.Tick); slices.Equal(into.tick.packed, n.packed) && n.traced == nil {
			into.tick = n
		}
	}
	return s.err
}

func (m *Machine) disturbs(l *link, from, to *node) bool {
	for _, i := range l.watched {
		if from.values[i] != to.values[i] {
			return true
		}
	}
	return m.watchesQuiet && (from.flags^to.flags)&noisy != 0
}
