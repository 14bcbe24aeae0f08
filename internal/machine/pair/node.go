package pair

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/pfp"
)

// Node is a state of a pair.
type Node struct {
	Hash   uint64 // of what it means
	Facts  uint64 // the first word of them
	Number int32  // among those of its link
	size   int32  // of the packed state
	known  [4]atomic.Pointer[outcomes]
	rare   *rare
	head   [48]byte // of the packed state, kept here because fetching it from elsewhere costs more than the rest
}

// rare is what few nodes have.
type rare struct {
	tail   []byte // of the packed state
	facts  []uint64
	traced *state // with what ties it to the steps of a run; nil in an interned node
}

// FactWord gives a word of the node's facts.
func (n *Node) FactWord(i int) uint64 {
	if i == 0 {
		return n.Facts
	}
	return n.rare.facts[i]
}

func (n *Node) traced() *state {
	if n.rare == nil {
		return nil
	}
	return n.rare.traced
}

func (n *Node) appendPacked(to []byte) []byte {
	to = append(to, n.head[:min(int(n.size), len(n.head))]...)
	if n.rare != nil {
		to = append(to, n.rare.tail...)
	}
	return to
}

func (n *Node) is(packed []byte) bool {
	cut := min(len(packed), len(n.head))
	return int(n.size) == len(packed) && bytes.Equal(n.head[:cut], packed[:cut]) && (cut == len(packed) || bytes.Equal(n.rare.tail, packed[cut:]))
}

// slab hands out small things from large blocks, which the garbage collector goes through far more quickly.
type slab[T any] struct {
	free []T
	made int
}

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.free = make([]T, max(n, min(s.made, 2048), 8))
	}
	taken := s.free[:n:n]
	s.free, s.made = s.free[n:], s.made+n
	return taken
}

// Action is something that can happen to a pair.
type Action uint64

// The actions that are not one side's. The first three apply to any one message that is next.
const (
	Deliver Action = iota // or send any one ask or tell that is owed
	Tick
	Duplicate
	Lose // even a reliable message, which can vanish
	crash
	say = crash + 2
)

// Crash is the action of forgetting copies.
func Crash(side int) Action { return crash + Action(side) }

// Say is the action of saying a packet.
func Say(side, code int) Action { return say + Action(2*code+side) }

// outcomes is a list of the actions that have been worked out for a node.
type outcomes struct {
	action Action
	edges  []Edge
	next   *outcomes
}

// Edge is one way that an action can go.
type Edge struct {
	To     *Node
	Label  *Label // only from a traced node
	Code   int32  // of the packet that arrived or was lost; NoPacket if it is a known repeat, an ask or a tell
	Side   uint8  // that sent it
	Faults Faults
}

// NoPacket is the code of a message that only the protocol takes notice of.
const NoPacket = -1

// Faults are the built-in properties that an action breaks. Keeping them off the state keeps the states few.
type Faults uint8

// The faults.
const (
	Unsound Faults = 1 << iota
	Unconsented
)

// Moment is an utterance's place in a run: its step, and which of the step's utterances it is.
type Moment struct{ Step, Part int32 }

// Label tells an edge from the others of its action, in the terms of a run.
type Label struct {
	Ask, Tell bool   // it sends one
	Message   string // that arrives or is lost, or that an ask or tell is about
	Moment    Moment // when that was sent
	Token     int    // that an ask or tell is about
	Choices   []Choice
}

// Choice is the referent that a side takes for a reply.
type Choice struct {
	Side, Token int
	Taken       pfp.Referent
}

// Known gives the edges of an action, if they have been worked out.
func (n *Node) Known(a Action) ([]Edge, bool) {
	for o := n.known[a%4].Load(); o != nil; o = o.next {
		if o.action == a {
			return o.edges, true
		}
	}
	return nil, false
}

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

	nodeSlab    slab[Node]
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
		e.To, e.Faults = w.keep(traced), s.faults
		if traced {
			own := label
			own.Choices = slices.Clone(s.choices)
			e.Label = &own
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
	if !traced {
		return w.intern(l, p, w.packed)
	}
	n := &Node{Hash: search.Hash(w.packed), rare: &rare{traced: &state{}}}
	n.rare.traced.copyFrom(p)
	w.describe(l, n, p)
	l.memo.lock.Lock()
	defer l.memo.lock.Unlock()
	l.memo.add(n)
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
