package machine

import (
	"encoding/binary"

	"github.com/sccheck/sccheck/internal/search"
)

// A packed state is its stored words, less the bytes at the end that are not in use, and then the number of each pair's
// node as a varint. Its hash is made of those of its nodes, so it does not depend on their numbers.

func (m *Machine) hash(s state) uint64 {
	var hash uint64
	for i, p := range m.pairs {
		hash += s[p.word] * m.weights[i]
	}
	for _, word := range s[:m.stored] {
		hash = search.Mix(hash + word)
	}
	return search.Mix(hash)
}

// pack gives bytes that last until the next call.
func (w *worker) pack(s state) (hash uint64, packed []byte) {
	packed = w.packed
	for i, word := range s[:w.stored] {
		binary.LittleEndian.PutUint64(packed[8*i:], word)
	}
	at := w.bytes
	for _, p := range w.pairs {
		if number := uint32(s[p.word+1]); number < 0x80 {
			packed[at] = byte(number)
			at++
		} else {
			at += binary.PutUvarint(packed[at:], uint64(number))
		}
	}
	return w.hash(s), packed[:at]
}

// Load unpacks a state into w.now, and gives the hash that pack gave.
func (w *worker) Load(packed []byte) uint64 {
	s := w.now
	clear(w.packed[w.bytes:][:8])
	copy(w.packed, packed[:w.bytes])
	for i := range s[:w.stored] {
		s[i] = binary.LittleEndian.Uint64(w.packed[8*i:])
	}
	packed = packed[w.bytes:]
	for _, p := range w.pairs {
		number, width := uint64(packed[0]), 1
		if number >= 0x80 {
			number, width = binary.Uvarint(packed)
		}
		copyState(s[p.word:], p.link.Node(uint32(number)).Words)
		packed = packed[width:]
	}
	return w.hash(s)
}

// News lists the nodes that were interned since the last call.
func (m *Machine) News() (news []byte) {
	for _, l := range m.links {
		news = l.AppendNews(news)
	}
	return news
}

// Learn interns the nodes of another rank.
func (m *Machine) Learn(rank int, news []byte) {
	for _, l := range m.links {
		news = l.Learn(rank, news)
	}
}

// Translate appends a state of another rank, with this one's numbers for its nodes.
func (m *Machine) Translate(dst []byte, rank int, packed []byte) []byte {
	dst, packed = append(dst, packed[:m.bytes]...), packed[m.bytes:]
	for _, p := range m.pairs {
		number, width := binary.Uvarint(packed)
		dst, packed = binary.AppendUvarint(dst, uint64(p.link.Translate(rank, uint32(number)))), packed[width:]
	}
	return dst
}
