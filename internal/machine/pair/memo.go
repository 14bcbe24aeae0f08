package pair

import (
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/sccheck/sccheck/internal/search"
)

// memo interns the states of a link. The numbers that it gives depend on timing, so they may identify a node but
// never order one.
type memo struct {
	lock     sync.Mutex
	byHash   map[uint64]*Node // a node whose hash is taken has the next key that is free
	byNumber []*Node
	_        [64]byte // so that a write to these does not take the link's other fields from other cores' caches

	shared atomic.Pointer[[]*Node] // byNumber at its whole capacity, for reading without the lock

	// For a cluster, used between rounds only.
	told    int             // how many nodes the other ranks know of
	foreign map[int][]*Node // for each rank, the nodes by that rank's numbers
}

func (l *Link) intern(p *state, packed []byte, hash uint64) *Node {
	m := &l.memo
	m.lock.Lock()
	defer m.lock.Unlock()
	key := hash
	for n := m.byHash[key]; n != nil; n = m.byHash[key] {
		if n.packed == string(packed) {
			return n
		}
		key++
	}
	n := l.newNode(p, hash)
	n.packed = string(packed)
	if m.byHash == nil {
		m.byHash = map[uint64]*Node{}
	}
	m.byHash[key] = n
	m.add(n)
	return n
}

// add numbers a node.
func (m *memo) add(n *Node) {
	moves := len(m.byNumber) == cap(m.byNumber)
	n.Number, m.byNumber = len(m.byNumber), append(m.byNumber, n)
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
		news = append(binary.AppendUvarint(news, uint64(len(n.packed))), n.packed...)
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
	var p state
	for range count {
		size, width := binary.Uvarint(news)
		packed := news[width:][:size]
		l.unpack(&p, packed)
		m.foreign[rank], news = append(m.foreign[rank], l.intern(&p, packed, search.Hash(packed))), news[width:][size:]
	}
	return news
}

// Translate gives this rank's number for a node of another's.
func (l *Link) Translate(rank, number int) int { return l.memo.foreign[rank][number].Number }
