package machine

import (
	"encoding/binary"

	"github.com/sccheck/sccheck/internal/search"
)

// frame is a whole state, unpacked.
type frame struct {
	nodes   []*node
	left    budget
	pending []bool // for each binding of each monitor
	bound   []int  // scratch: the agents that an expression has bound
}

// budget is how many messages the network may still lose and duplicate.
type budget struct{ lose, duplicate uint16 }

func (m *Machine) budget() budget {
	return budget{uint16(m.job.Network.Lose), uint16(m.job.Network.Duplicate)}
}

func (m *Machine) newFrame() frame {
	return frame{
		nodes: make([]*node, len(m.pairs)), left: m.budget(),
		pending: make([]bool, m.bindings), bound: make([]int, m.slots),
	}
}

func (f *frame) flags() (all flags) {
	for _, n := range f.nodes {
		all |= n.flags
	}
	return all
}

// A packed state is a head of fixed size, which has the budgets and the pending bits, and then either the number of
// each pair's node or the one packed pair.

func (m *Machine) budgeted() bool { return m.job.Network.Lose+m.job.Network.Duplicate > 0 }

func (m *Machine) headSize() int { return 4*truth(m.budgeted()) + (m.bindings+7)/8 }

// encode packs a frame and hashes it. The hash is made of those of its nodes, so it does not depend on their numbers.
func (m *Machine) encode(dst []byte, f *frame) ([]byte, uint64) {
	var hash uint64
	if m.budgeted() {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(f.left.lose)<<16|uint32(f.left.duplicate))
	}
	for i, waits := range f.pending {
		if i%8 == 0 {
			dst = append(dst, 0)
		}
		dst[len(dst)-1] |= byte(truth(waits)) << (i % 8)
	}
	if len(dst) > 0 {
		hash = hashHead(dst)
	}
	if m.memo == nil {
		return append(dst, f.nodes[0].packed...), search.Mix(hash + f.nodes[0].hash)
	}
	pairs := m.pairs[:len(f.nodes)]
	for i, n := range f.nodes {
		dst, hash = binary.AppendUvarint(dst, uint64(n.id)), hash+n.hash*pairs[i].weight
	}
	return dst, search.Mix(hash)
}

func hashHead(head []byte) (hash uint64) {
	for _, b := range head {
		hash = search.Mix(hash ^ uint64(b))
	}
	return hash
}

// Hash gives the hash that encode gave.
func (w *worker) Hash(state []byte) uint64 {
	hash, rest := hashHead(state[:w.headSize()]), state[w.headSize():]
	if w.memo == nil {
		return search.Mix(hash + search.Hash(rest))
	}
	for i := range w.pairs {
		hash += w.node(w.pairs[i].link, uvarint(&rest)).hash * w.pairs[i].weight
	}
	return search.Mix(hash)
}

// decode unpacks a state into w.now.
func (w *worker) decode(state []byte) {
	f, rest := &w.now, state[w.headSize():]
	if w.budgeted() {
		left := binary.LittleEndian.Uint32(state)
		f.left, state = budget{uint16(left >> 16), uint16(left)}, state[4:]
	}
	for i := range f.pending {
		f.pending[i] = state[i/8]>>(i%8)&1 != 0
	}
	if w.memo == nil {
		l := w.links[0]
		l.unpack(&w.pair, rest)
		l.describe(&w.sole, &w.pair)
		w.sole.packed, f.nodes[0] = rest, &w.sole
		return
	}
	for i := range w.pairs {
		f.nodes[i] = w.node(w.pairs[i].link, uvarint(&rest))
	}
}
