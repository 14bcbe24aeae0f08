package machine

import (
	"encoding/binary"

	"github.com/sccheck/sccheck/internal/search"
)

// frame is a whole state, unpacked.
type frame struct {
	nodes   []*node
	truths  uint64 // the nodes' lanes side by side
	left    budget
	pending []bool // for each binding of each monitor
	bound   []int  // scratch: the agents that an expression has bound
}

// budget is how many messages the network may still lose and duplicate.
type budget struct{ lose, duplicate uint16 }

func (m *Machine) newFrame() frame {
	return frame{
		nodes: private[*node](len(m.pairs)), left: m.budget,
		pending: private[bool](m.bindings), bound: private[int](m.slots),
	}
}

func (f *frame) flags() (all flags) {
	for _, n := range f.nodes {
		all |= n.flags
	}
	return all
}

func (f *frame) bind(agents []int) {
	for i, agent := range agents {
		f.bound[1+i] = agent
	}
}

func (m *Machine) truths(nodes []*node) (all uint64) {
	for i, n := range nodes {
		all |= n.truths << m.pairs[i].shift
	}
	return all
}

// A packed state is a head of fixed size, which has the budgets and the pending bits, and then either the number of
// each pair's node or the one packed pair. Its hash is made of those of its nodes, so it does not depend on their
// numbers.

func hashHead(head []byte) (hash uint64) {
	for _, b := range head {
		hash = search.Mix(hash ^ uint64(b))
	}
	return hash
}

// pack packs w.next, in the worker's ordering. The state lasts until the next call.
func (w *worker) pack() (hash uint64, state []byte) {
	f := &w.next
	state, at := w.state, w.budgetSize
	binary.LittleEndian.PutUint32(state, uint32(f.left.lose)<<16|uint32(f.left.duplicate))
	var bits byte
	for i, from := range w.bindingAt {
		if bits |= byte(truth(f.pending[from])) << (i & 7); i&7 == 7 || i == len(w.bindingAt)-1 {
			state[at], at, bits = bits, at+1, 0
		}
	}
	sum := hashHead(state[:at])
	if w.memo == nil {
		state = append(state[:at], f.nodes[0].packed...)
		w.state = state[:cap(state)]
		return search.Mix(sum + f.nodes[0].hash), state
	}
	nodes, weights := f.nodes, w.weights[:len(w.pairAt)]
	for i, from := range w.pairAt {
		n := nodes[from]
		binary.LittleEndian.PutUint64(state[at:at+8:at+8], n.number)
		at, sum = at+int(n.width), sum+n.hash*weights[i]
	}
	return search.Mix(sum), state[:at]
}

// Load unpacks a state into w.now, and gives the hash that pack gave.
func (w *worker) Load(state []byte) uint64 {
	f, at := &w.now, w.headSize
	sum := hashHead(state[:at])
	if w.budgetSize > 0 {
		left := binary.LittleEndian.Uint32(state)
		f.left = budget{uint16(left >> 16), uint16(left)}
	}
	for i := range f.pending {
		f.pending[i] = state[w.budgetSize+i>>3]>>(i&7)&1 != 0
	}
	if w.memo == nil {
		return search.Mix(sum + w.loadSole(state[at:]))
	}
	if !w.loadNodes(state, at, sum) {
		w.catchUp()
		w.loadNodes(state, at, sum)
	}
	return search.Mix(w.sum)
}

func (w *worker) loadSole(packed []byte) (hash uint64) {
	l := w.links[0]
	w.sole.packed, w.now.nodes[0] = packed, &w.sole
	l.unpack(&w.pair, packed)
	l.describe(&w.sole, &w.pair)
	w.now.truths = w.sole.truths
	return search.Hash(packed)
}

// loadNodes fails if the worker has not yet heard of one of them. It calls nothing, so its loop stays in registers.
func (w *worker) loadNodes(state []byte, at int, sum uint64) bool {
	var truths uint64
	places, complete := w.places, true
	for i := range places {
		p := &places[i]
		p.offset = uint32(at)
		id := uint(state[at])
		if at++; id >= 0x80 {
			id, at = numberAt(state, at-1)
		}
		if id >= uint(len(p.known)) {
			return false
		}
		n := p.known[id]
		options := n.steps.Load()
		w.now.nodes[i], w.options[i], complete = n, options, complete && options != nil
		sum, truths = sum+n.hash*p.weight, truths|n.truths<<(p.shift&63)
	}
	w.sum, w.now.truths, w.complete = sum, truths, complete
	return true
}

// numberAt is binary.Uvarint, small enough to be inlined.
func numberAt(state []byte, at int) (id uint, next int) {
	for shift := uint(0); ; shift += 7 {
		b := state[at]
		if id, at = id|uint(b&0x7f)<<(shift&63), at+1; b < 0x80 {
			return id, at
		}
	}
}
