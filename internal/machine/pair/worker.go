package pair

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// Worker has the scratch space for working out edges.
type Worker struct {
	// Interrupted, if set, is asked while an action has very many ways to go. If it says so, the action fails with
	// [search.ErrInterrupted].
	Interrupted func() bool

	stepper stepper
	from    state
	loaded  *Node // the one that from is
	packed  []byte
	edges   []Edge
	facts   []uint64
	loans   loans

	outcomeSlab slab[outcomes]
	edgeSlab    slab[Edge]
}

// Start gives the initial node of a link. The nodes that follow from a traced one are traced: they are numbered, but never shared.
func (w *Worker) Start(l *Link, traced bool) *Node {
	s := &w.stepper
	s.link, s.err = l, nil
	s.start()
	s.tidy()
	return w.keep(traced)
}

// Edges works out an action. There are none if it is not possible. The moment matters only to a traced node.
func (w *Worker) Edges(l *Link, n *Node, a Action, now Moment) ([]Edge, error) {
	s, from := &w.stepper, n.traced()
	traced := from != nil
	s.link, s.err, s.now, w.edges = l, nil, now, w.edges[:0]
	if !traced {
		if w.loaded != n {
			w.packed = n.appendPacked(w.packed[:0])
			l.unpack(&w.from, w.packed)
			w.loaded = n
		}
		from = &w.from
	}
	w.branch(from, traced, a)
	if s.err != nil {
		return nil, s.err
	}
	found := &w.outcomeSlab.take(1)[0]
	found.action, found.edges = a, w.edgeSlab.take(len(w.edges))
	copy(found.edges, w.edges)
	for list := &n.known[a%4]; !traced; { // two workers may do this at once, and add the same
		found.next = list.Load()
		if list.CompareAndSwap(found.next, found) {
			break
		}
	}
	return found.edges, nil
}

func (w *Worker) branch(from *state, traced bool, a Action) {
	s := &w.stepper
	l := s.link
	switch {
	case a == Deliver:
		w.eachMessage(from, traced, a, s.deliver)
		for side := range from.sides {
			for i := range from.sides[side].owed {
				m := &from.sides[side].owed[i]
				u := l.utterances[m.utterance]
				label := Label{Ask: m.kind == ask, Tell: m.kind == tell}
				if traced {
					label.Message, label.Moment, label.Token = u.Message.Name, m.about, u.replies[m.reply].token
				}
				w.try(from, traced, Edge{Code: NoPacket, Side: uint8(side)}, label, func() { s.pay(side, i) })
			}
		}
	case a == Duplicate:
		w.eachMessage(from, traced, a, s.duplicate)
	case a == Lose:
		w.eachMessage(from, traced, a, s.lose)
	case a == Tick:
		w.try(from, traced, Edge{}, Label{}, func() { l.tick(&s.next) })
	case a == Crash(0) || a == Crash(1):
		w.try(from, traced, Edge{}, Label{}, func() { s.crash(int(a - crash)) })
	case a >= say:
		code := int(a-say) / 2
		if u := l.utterance(int(a-say)%2, code); l.canSay(from, u) {
			w.try(from, traced, Edge{}, Label{}, func() { s.say(u, code) })
		}
	default:
		panic(fmt.Sprintf("pair: unknown action %d", a))
	}
}

// eachMessage tries something on each message that is next.
func (w *Worker) eachMessage(from *state, traced bool, a Action, apply func(side, i int)) {
	l := w.stepper.link
	for side := range from.sides {
		next := from.sides[side].outbox
		if l.order == job.FIFO {
			next = next[:min(len(next), 1)]
		}
		for i := range next {
			m := &next[i]
			e, label := Edge{Code: NoPacket, Side: uint8(side)}, Label{Moment: m.sent}
			if m.kind == said {
				e.Code = m.code
			}
			if a == Duplicate && m.kind == said && l.utterances[m.utterance].Message.Reliable {
				continue
			}
			if traced {
				label.Message = l.utterances[m.utterance].Message.Name
			}
			w.try(from, traced, e, label, func() { apply(side, i) })
		}
	}
}

// try adds an edge for each combination of the choices that apply makes.
func (w *Worker) try(from *state, traced bool, e Edge, label Label, apply func()) {
	s := &w.stepper
	for tries, more := 1, s.err == nil; more; tries, more = tries+1, s.odometer.Next() {
		s.check(tries%1024 != 0 || w.Interrupted == nil || !w.Interrupted(), search.ErrInterrupted)
		s.next.copyFrom(from)
		s.faults, s.choices = 0, s.choices[:0]
		apply()
		s.tidy()
		s.check(len(w.edges) < maxOutcomes, errOutcomes)
		if s.err != nil {
			s.odometer.Reset()
			return
		}
		to := w.keep(traced)
		e.To, e.Faults = to.Summary, s.faults
		if traced {
			own := label
			own.Choices = slices.Clone(s.choices)
			to.rare.label = &own
		} else if last := len(w.edges) - 1; last >= 0 && w.edges[last] == e {
			continue
		}
		w.edges = append(w.edges, e)
	}
}

// keep makes a node of the stepper's outcome.
func (w *Worker) keep(traced bool) *Node {
	l, p := w.stepper.link, &w.stepper.next
	w.packed = l.pack(w.packed[:0], p)
	if !traced && l.Carried {
		return w.lend(l, p, w.packed)
	}
	if !traced {
		return w.intern(l, p, w.packed)
	}
	n := l.memo.newNode()
	n.Hash, n.rare = search.Hash(w.packed), &rare{traced: &state{}}
	n.rare.traced.copyFrom(p)
	w.describe(l, n, p)
	return n
}

func (w *Worker) describe(l *Link, n *Node, p *state) {
	w.facts = append(w.facts[:0], make([]uint64, len(l.widths)+1)...)
	l.describe(w.facts, p)
	n.Facts = w.facts[0]
	if len(l.widths) > 1 {
		n.rare = cmp.Or(n.rare, &rare{})
		n.rare.facts = slices.Clone(w.facts)
	}
}

// slab hands out small things from large blocks, which the garbage collector goes through far more quickly.
type slab[T any] struct {
	block, free []T
	made        int
}

// rewind takes back all that was handed out, and uses the last block again.
func (s *slab[T]) rewind() { s.free = s.block }

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.block = make([]T, max(n, min(s.made, 2048), 8))
		s.free = s.block
	}
	taken := s.free[:n:n]
	s.free, s.made = s.free[n:], s.made+n
	return taken
}
