package machine

import (
	"encoding/binary"
	"math/bits"

	"github.com/sccheck/sccheck/internal/search"
)

// A packed state is its stored words, less the bytes at the end that are not in use, and then a byte for each bit that
// is set in the sparse words. Its hash is made of those of its nodes, so it does not depend on their numbers.

func (m *Machine) hash(s state) uint64 {
	var hash uint64
	if m.lasting > m.stored {
		hash = s[m.nodeHash]
	}
	last := m.hashed - 1
	for _, word := range s[:last] {
		hash = search.Mix(hash + word)
	}
	return search.Mix(hash + s[last]&m.lastMask)
}

// hashNodes works out the hash of a state's nodes from their numbers.
func (m *Machine) hashNodes(s state) {
	if len(m.pairs) == 0 {
		return
	}
	var hash uint64
	for _, p := range m.pairs {
		hash ^= p.node(s).Hash * p.weight
	}
	s[m.nodeHash] = hash
}

// short reports whether a state is packed as its first two words.
func (l *layout) short() bool { return l.sparse == 0 && l.bytes <= search.ShortState }

// pack writes over a buffer that has [layout.packedRoom].
func (l *layout) pack(buffer []byte, s state) []byte {
	for i, word := range s[l.sparse:l.stored] {
		binary.LittleEndian.PutUint64(buffer[8*i:], word)
	}
	at := l.bytes
	for i, word := range s[:l.sparse] {
		for ; word != 0; word &= word - 1 {
			buffer[at] = byte(64*i + bits.TrailingZeros64(word))
			at++
		}
	}
	return buffer[:at]
}

func (l *layout) packedRoom() int { return 8*l.stored + 64*l.sparse + 16 }

// unpack gives a state its stored words.
func (l *layout) unpack(s state, packed []byte) {
	dense := s[l.sparse:l.stored]
	last := len(dense) - 1
	for i := range dense[:last] {
		dense[i] = binary.LittleEndian.Uint64(packed[8*i:])
	}
	if tail := packed[8*last : l.bytes]; cap(tail) >= 8 {
		dense[last] = binary.LittleEndian.Uint64(tail[:8]) & (1<<(8*len(tail)) - 1)
	} else {
		var word [8]byte
		copy(word[:], tail)
		dense[last] = binary.LittleEndian.Uint64(word[:])
	}
	for i := range l.sparse {
		s[i] = 0
	}
	for _, bit := range packed[l.bytes:] {
		s[bit/64] |= 1 << (bit % 64)
	}
}

// Load unpacks a state into w.now.
func (w *worker) Load(packed []byte) uint64 {
	s := w.now
	w.unpack(s, packed)
	if len(w.pairs) == 0 {
		return w.hash(s)
	}
	var hash uint64
	for i := w.stored; i < w.nodeHash; i++ {
		s[i] = 0
	}
	for _, p := range w.pairs {
		n := p.node(s)
		hash ^= n.Hash * p.weight
		for i, f := range p.factFields {
			s[f.word] |= n.FactWord(i) << (f.shift & 63)
		}
	}
	s[w.nodeHash] = hash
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
	start := len(dst)
	dst = append(append(dst, packed...), make([]byte, 8)...)
	for _, p := range m.pairs {
		at := dst[start+8*(p.number.word-m.sparse):]
		word, number := state{binary.LittleEndian.Uint64(at)}, field{0, p.number.shift, p.number.mask}
		number.set(word, p.link.Translate(rank, number.get(word))&int(number.mask))
		binary.LittleEndian.PutUint64(at, word[0])
	}
	return dst[:start+len(packed)]
}
