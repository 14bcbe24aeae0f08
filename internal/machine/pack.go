package machine

import (
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/search"
)

// A packed state is its stored words, less the bytes at the end that are not in use, and then a byte for each bit that
// is set in the sparse words. A carried node comes before them all. A state's hash is made of those of its nodes, so it
// does not depend on their numbers.

func (m *Machine) hash(s cell.State) uint64 {
	var hash uint64
	if m.Lasting > m.Stored {
		hash = s[m.NodeHash]
	}
	last := m.Hashed - 1
	for _, word := range s[:last] {
		hash = search.Mix(hash + word)
	}
	return search.Mix(hash + s[last]&m.LastMask)
}

// hashNodes works out the hash of a state's nodes from their numbers.
func (m *Machine) hashNodes(s cell.State) {
	if len(m.Pairs) == 0 {
		return
	}
	var hash uint64
	for _, p := range m.Pairs {
		hash ^= p.Node(s).Hash * p.Weight
	}
	s[m.NodeHash] = hash
}

// pack gives bytes that last until the next call.
func (w *worker) pack(s cell.State) []byte {
	p := w.carried
	if p == nil {
		return w.Pack(w.packed, s)
	}
	n := p.Node(s)
	p.Number.Set(s, 0)
	w.whole = append(n.AppendTo(w.whole[:0]), w.Pack(w.packed, s)...)
	p.Number.Set(s, int(n.Number))
	return w.whole
}

// Load unpacks a state into w.now.
func (w *worker) Load(packed []byte) uint64 {
	s := w.now
	if p := w.carried; p != nil {
		node, rest := search.CutPart(packed)
		w.Unpack(s, rest)
		p.Number.Set(s, int(w.pairWorker.Revive(p.Link, node).Number))
	} else {
		w.Unpack(s, packed)
	}
	if len(w.Pairs) == 0 {
		return w.hash(s)
	}
	var hash uint64
	for i := w.Stored; i < w.NodeHash; i++ {
		s[i] = 0
	}
	for _, p := range w.Pairs {
		n := p.Node(s)
		hash ^= n.Hash * p.Weight
		for i, f := range p.FactFields {
			s[f.Word] |= p.Link.FactWord(&n.Summary, i) << (f.Shift & 63)
		}
	}
	s[w.NodeHash] = hash
	return w.hash(s)
}
