package repair

import (
	"encoding/binary"
	"math/bits"
)

// bitSet is a set of small numbers.
type bitSet []uint64

func (b *bitSet) add(i int) {
	for len(*b) <= i/64 {
		*b = append(*b, 0)
	}
	(*b)[i/64] |= 1 << (i % 64)
}

func (b bitSet) word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}

func (b bitSet) within(other bitSet) bool {
	for i, word := range b {
		if word&^other.word(i) != 0 {
			return false
		}
	}
	return true
}

// countWith is the size of the union of two sets.
func (b bitSet) countWith(other bitSet) int {
	n := 0
	for i := range max(len(b), len(other)) {
		n += bits.OnesCount64(b.word(i) | other.word(i))
	}
	return n
}

func (b bitSet) count() int { return b.countWith(nil) }

// key is equal for equal sets.
func (b bitSet) key() string {
	var key []byte
	for _, word := range b {
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	return string(key)
}

func (b *bitSet) addAll(other bitSet) {
	for len(*b) < len(other) {
		*b = append(*b, 0)
	}
	for i, word := range other {
		(*b)[i] |= word
	}
}
