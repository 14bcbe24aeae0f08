package machine

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/world"
)

// memo interns the pair states of each link. The numbers that it gives depend on timing, so they may identify a
// node but never order one.
type memo struct {
	tables []table // for each link

	// For a cluster, used between rounds only.
	told    []int             // for each link, how many of its nodes the other ranks know of
	foreign map[int][][]*node // for each rank and link, the nodes by that rank's numbers
	scribe  *worker
}

type table struct {
	sync.Mutex
	byPacked map[string]*node
	byID     []*node
}

func newMemo(m *Machine) *memo {
	memo := &memo{tables: make([]table, len(m.links)), told: make([]int, len(m.links)), foreign: map[int][][]*node{}}
	for i := range memo.tables {
		memo.tables[i].byPacked = map[string]*node{}
	}
	return memo
}

// intern gives the node of a tidy pair.
func (w *worker) intern(l *link, p *pair, _ world.Kind) *node {
	w.packed = l.pack(w.packed[:0], p)
	t := &w.memo.tables[l.index]
	t.Lock()
	defer t.Unlock()
	n := t.byPacked[string(w.packed)]
	if n == nil {
		var number [8]byte
		n = &node{hash: search.Hash(w.packed), packed: slices.Clone(w.packed)}
		n.width = uint8(binary.PutUvarint(number[:], uint64(len(t.byID))))
		n.number = binary.LittleEndian.Uint64(number[:])
		l.describe(n, p)
		t.byPacked[string(w.packed)], t.byID = n, append(t.byID, n)
	}
	return n
}

// catchUp renews the worker's own lists of nodes.
func (w *worker) catchUp() {
	for i := range w.places {
		t := &w.memo.tables[w.pairs[i].link.index]
		t.Lock()
		w.places[i].known = t.byID
		t.Unlock()
	}
}

// memoise works out the steps of an interned node. Two workers may do so at once, and get the same.
func (w *worker) memoise(l *link, n *node) (*steps, error) {
	l.unpack(&w.pair, n.packed)
	if err := w.branch(&w.steps, l, n, &w.pair, w.budget, w.intern); err != nil {
		return nil, err
	}
	found, edges := w.steps, slices.Concat(w.steps.plain, w.steps.other) // no larger than they need be
	found.plain, found.other = edges[:len(found.plain)], edges[len(found.plain):]
	n.steps.Store(&found)
	return &found, nil
}

// News lists the pair states that were interned since the last call.
func (m *Machine) News() []byte {
	if m.memo == nil {
		return nil
	}
	var news []byte
	for i := range m.memo.tables {
		nodes := m.memo.tables[i].byID
		for _, n := range nodes[m.memo.told[i]:] {
			news = binary.AppendUvarint(news, uint64(i))
			news = append(binary.AppendUvarint(news, uint64(len(n.packed))), n.packed...)
		}
		m.memo.told[i] = len(nodes)
	}
	return news
}

// Learn interns the pair states of another rank.
func (m *Machine) Learn(rank int, news []byte) {
	if len(news) == 0 {
		return
	}
	if m.memo.scribe == nil {
		m.memo.scribe = m.newWorker()
	}
	if m.memo.foreign[rank] == nil {
		m.memo.foreign[rank] = make([][]*node, len(m.links))
	}
	for w, nodes := m.memo.scribe, m.memo.foreign[rank]; len(news) > 0; {
		l := m.links[uvarint(&news)]
		size := uvarint(&news)
		l.unpack(&w.pair, news[:size])
		nodes[l.index], news = append(nodes[l.index], w.intern(l, &w.pair, world.Tick)), news[size:]
	}
}

// Translate appends a state of another rank, with this one's numbers for its pairs.
func (m *Machine) Translate(dst []byte, rank int, state []byte) []byte {
	if m.memo == nil {
		return append(dst, state...)
	}
	head, nodes := m.headSize, m.memo.foreign[rank]
	dst, state = append(dst, state[:head]...), state[head:]
	for i := range m.pairs {
		n := nodes[m.pairs[i].link.index][uvarint(&state)]
		dst = binary.LittleEndian.AppendUint64(dst, n.number)[:len(dst)+int(n.width)]
	}
	return dst
}

// uvarint takes a number off the front of b.
func uvarint(b *[]byte) uint {
	v, size := numberAt(*b, 0)
	*b = (*b)[size:]
	return v
}
