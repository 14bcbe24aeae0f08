package pair

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sccheck/sccheck/internal/search"
)

// memo interns the states of a link. The numbers that it gives depend on timing, so they may identify a node but
// never order one.
type memo struct {
	lock     sync.Mutex
	index    []uint64 // a hash table. A slot has the top half of a hash, and 1 + the number of its node
	byNumber []*Node
	_        [64]byte // so that a write to these does not take the link's other fields from other cores' caches

	shared atomic.Pointer[[]*Node] // byNumber at its whole capacity, for reading without the lock

	// For a cluster, used between rounds only.
	learner Worker
	told    int             // how many nodes the other ranks know of
	foreign map[int][]*Node // for each rank, the nodes by that rank's numbers
}

// intern gives the node of a state, given that packed too.
func (w *Worker) intern(l *Link, p *state, packed []byte) *Node {
	m, hash := &l.memo, search.Hash(packed)
	m.lock.Lock()
	defer m.lock.Unlock()
	if 2*len(m.byNumber) >= len(m.index) {
		m.grow()
	}
	i := m.home(hash)
	for ; m.index[i] != 0; i = (i + 1) & (len(m.index) - 1) {
		if slot := m.index[i]; slot>>32 == hash>>32 && m.byNumber[uint32(slot)-1].is(packed) {
			return m.byNumber[uint32(slot)-1]
		}
	}
	n := &w.nodeSlab.take(1)[0]
	n.Hash, n.size = hash, int32(len(packed))
	if copy(n.head[:], packed) < len(packed) {
		n.rare = &rare{tail: slices.Clone(packed[len(n.head):])}
	}
	w.describe(l, n, p)
	m.add(n)
	m.index[i] = hash>>32<<32 | uint64(len(m.byNumber))
	return n
}

func (m *memo) home(hash uint64) int { return int(hash>>32) & (len(m.index) - 1) }

func (m *memo) grow() {
	old := m.index
	m.index = make([]uint64, max(2*len(old), 16))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := m.home(slot)
		for m.index[i] != 0 {
			i = (i + 1) & (len(m.index) - 1)
		}
		m.index[i] = slot
	}
}

// add numbers a node.
func (m *memo) add(n *Node) {
	moves := len(m.byNumber) == cap(m.byNumber)
	n.Number, m.byNumber = int32(len(m.byNumber)), append(m.byNumber, n)
	if moves {
		whole := m.byNumber[:cap(m.byNumber)]
		m.shared.Store(&whole)
	}
}

// Node gives the node with a number.
func (l *Link) Node(number int) *Node { return (*l.memo.shared.Load())[number] }

// Nodes counts them. No worker may be running.
func (l *Link) Nodes() int { return len(l.memo.byNumber) }

// AppendNews lists the nodes that were interned since the last call.
func (l *Link) AppendNews(news []byte) []byte {
	m := &l.memo
	news = binary.AppendUvarint(news, uint64(len(m.byNumber)-m.told))
	for _, n := range m.byNumber[m.told:] {
		news = n.appendPacked(binary.AppendUvarint(news, uint64(n.size)))
	}
	m.told = len(m.byNumber)
	return news
}

// Learn interns the nodes that another rank has listed, and gives the rest of its news.
func (l *Link) Learn(rank int, news []byte) []byte {
	m := &l.memo
	if m.foreign == nil {
		m.foreign = map[int][]*Node{}
	}
	count, width := binary.Uvarint(news)
	news = news[width:]
	w := &m.learner
	for range count {
		size, width := binary.Uvarint(news)
		packed := news[width:][:size]
		l.unpack(&w.from, packed)
		m.foreign[rank], news = append(m.foreign[rank], w.intern(l, &w.from, packed)), news[width:][size:]
	}
	return news
}

// Translate gives this rank's number for a node of another's.
func (l *Link) Translate(rank, number int) int { return int(l.memo.foreign[rank][number].Number) }
