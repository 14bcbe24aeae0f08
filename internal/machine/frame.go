package machine

import (
	"encoding/binary"
	"math/bits"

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

// Load unpacks a state into w.now, and gives the hash that encode gave.
func (w *worker) Load(state []byte) uint64 {
	f, head := &w.now, state[:w.headSize()]
	w.loaded, w.sum = append(w.loaded[:0], state...), hashHead(head)
	at := len(head)
	if w.budgeted() {
		left := binary.LittleEndian.Uint32(head)
		f.left, head = budget{uint16(left >> 16), uint16(left)}, head[4:]
	}
	for i := range f.pending {
		f.pending[i] = head[i/8]>>(i%8)&1 != 0
	}
	if w.memo == nil {
		l := w.links[0]
		w.sole.packed, f.nodes[0] = state[at:], &w.sole
		l.unpack(&w.pair, w.sole.packed)
		l.describe(&w.sole, &w.pair)
		return search.Mix(w.sum + search.Hash(w.sole.packed))
	}
	sum, nodes, offsets := w.sum, f.nodes[:len(w.pairs)], w.offsets[:len(w.pairs)]
	for i := range w.pairs {
		p, id, size := &w.pairs[i], uint64(state[at]), 1
		if id >= 0x80 {
			id, size = binary.Uvarint(state[at:])
		}
		known := w.known[p.link.index]
		if id >= uint64(len(known)) {
			known = w.catchUp(p.link)
		}
		n := known[id]
		nodes[i], offsets[i], at, sum = n, at, at+size, sum+n.hash*p.weight
	}
	w.sum = sum
	return search.Mix(sum)
}

// patch adds the successor that differs from w.now in one pair alone, if its number takes as many bytes as the old.
func (w *worker) patch(pair int, to *node, out *search.Sink) bool {
	from, number := w.now.nodes[pair], w.loaded[w.offsets[pair]:]
	hash := search.Mix(w.sum + (to.hash-from.hash)*w.pairs[pair].weight)
	switch {
	case from.id|to.id < 1<<7:
		number[0] = byte(to.id)
		out.Add(hash, w.loaded)
		number[0] = byte(from.id)
	case (bits.Len32(from.id|1)+6)/7 == (bits.Len32(to.id|1)+6)/7:
		binary.PutUvarint(number, uint64(to.id))
		out.Add(hash, w.loaded)
		binary.PutUvarint(number, uint64(from.id))
	default:
		return false
	}
	return true
}
