package pair

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sccheck/sccheck/internal/search"
)

// memo interns the states of a link. The numbers that it gives depend on timing, so they may identify a node but
// never order one.
type memo struct {
	chunks  atomic.Pointer[[]*chunk] // of nodes, by number
	_       [64]byte                 // so that a write below does not take the link's other fields from other cores' caches
	lock    sync.Mutex               // for making a node
	count   int
	indexes [32]index // by hash, so that workers seldom wait for each other
}

const chunkSize = 256

type chunk [chunkSize]Node

// index is a hash table. A slot has the top half of a hash, and 1 + the number of its node.
type index struct {
	lock  sync.Mutex
	slots []uint64
	used  int
	_     [24]byte // to a cache line
}

// intern gives the node of a state, given that packed too.
func (w *Worker) intern(l *Link, p *state, packed []byte) *Node {
	hash := search.Hash(packed)
	x := &l.memo.indexes[hash%uint64(len(l.memo.indexes))]
	x.lock.Lock()
	defer x.lock.Unlock()
	if 4*x.used >= 3*len(x.slots) {
		x.grow()
	}
	i := x.home(hash)
	for ; x.slots[i] != 0; i = (i + 1) & (len(x.slots) - 1) {
		if slot := x.slots[i]; slot>>32 == hash>>32 && l.Node(int(uint32(slot)-1)).is(packed) {
			return l.Node(int(uint32(slot) - 1))
		}
	}
	n := l.memo.newNode()
	w.fill(l, n, hash, p, packed)
	x.slots[i], x.used = hash>>32<<32|uint64(n.Number+1), x.used+1
	return n
}

// fill makes a blank node that of a state.
func (w *Worker) fill(l *Link, n *Node, hash uint64, p *state, packed []byte) {
	n.Hash, n.size = hash, int32(len(packed))
	if copy(n.head[:], packed) < len(packed) {
		n.rare = &rare{tail: slices.Clone(packed[len(n.head):])}
	}
	w.describe(l, n, p)
}

func (x *index) home(hash uint64) int { return int(hash>>32) & (len(x.slots) - 1) }

func (x *index) grow() {
	old := x.slots
	x.slots = make([]uint64, max(2*len(old), 8))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := x.home(slot)
		for x.slots[i] != 0 {
			i = (i + 1) & (len(x.slots) - 1)
		}
		x.slots[i] = slot
	}
}

// newNode gives a blank one, with the next number.
func (m *memo) newNode() *Node {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.count == 0 {
		m.chunks.Store(&[]*chunk{{}})
	} else if m.count%chunkSize == 0 {
		m.chunks.Store(new(append(*m.chunks.Load(), &chunk{})))
	}
	n := m.node(m.count)
	n.Number = int32(m.count)
	m.count++
	return n
}

func (m *memo) node(number int) *Node {
	return &(*m.chunks.Load())[uint(number)/chunkSize][uint(number)%chunkSize]
}

// Node gives the node with a number.
func (l *Link) Node(number int) *Node { return l.memo.node(number) }

// Nodes counts them. No worker may be running.
func (l *Link) Nodes() int { return l.memo.count }
