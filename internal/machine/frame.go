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
		nodes: make([]*node, len(m.pairs)), left: m.budget,
		pending: make([]bool, m.bindings), bound: make([]int, m.slots),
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

func (m *Machine) budgetSize() int { return 4 * truth(m.budget != budget{}) }

func (m *Machine) headSize() int { return m.budgetSize() + (m.bindings+7)>>3 }

func hashHead(head []byte) (hash uint64) {
	for _, b := range head {
		hash = search.Mix(hash ^ uint64(b))
	}
	return hash
}

// encode packs w.next, with its agents in order. The result lasts until the next call.
func (w *worker) encode() (state []byte, hash uint64) {
	f := &w.next
	if len(w.symmetry) > 0 {
		w.sortAgents()
	}
	state, at := w.state, w.budgetSize()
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
		return state, search.Mix(sum + f.nodes[0].hash)
	}
	nodes, weights := f.nodes, w.weights[:len(w.pairAt)]
	for i, from := range w.pairAt {
		n := nodes[from]
		binary.LittleEndian.PutUint64(state[at:], n.number)
		at, sum = at+int(n.width), sum+n.hash*weights[i]
	}
	return state[:at], search.Mix(sum)
}

// Load unpacks a state into w.now, and gives the hash that encode gave.
func (w *worker) Load(state []byte) uint64 {
	f, at := &w.now, w.headSize()
	sum, head := hashHead(state[:at]), state[w.budgetSize():]
	if w.budgetSize() > 0 {
		left := binary.LittleEndian.Uint32(state)
		f.left = budget{uint16(left >> 16), uint16(left)}
	}
	for i := range f.pending {
		f.pending[i] = head[i>>3]>>(i&7)&1 != 0
	}
	if w.memo == nil {
		l := w.links[0]
		w.sole.packed, f.nodes[0] = state[at:], &w.sole
		l.unpack(&w.pair, w.sole.packed)
		l.describe(&w.sole, &w.pair)
		f.truths = w.sole.truths
		return search.Mix(sum + search.Hash(w.sole.packed))
	}
	if !w.loadNodes(state, at, sum) {
		w.catchUp()
		w.loadNodes(state, at, sum)
	}
	return search.Mix(w.sum)
}

// loadNodes fails if the worker has not yet heard of one of them. It calls nothing, so its loop stays in registers.
func (w *worker) loadNodes(state []byte, at int, sum uint64) bool {
	var truths uint64
	for i := range w.places {
		p := &w.places[i]
		p.offset = at
		id := uint(state[at])
		for shift := 7; state[at] >= 0x80; shift += 7 {
			at++
			id = id&(1<<shift-1) | uint(state[at])<<shift
		}
		if at++; id >= uint(len(p.known)) {
			return false
		}
		n := p.known[id]
		w.now.nodes[i], sum, truths = n, sum+n.hash*p.weight, truths|n.truths<<(p.shift&63)
	}
	w.sum, w.now.truths = sum, truths
	return true
}
