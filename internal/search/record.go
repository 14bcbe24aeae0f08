package search

import (
	"encoding/binary"
	"math/bits"
)

// A record is a hint, a length and a state; its key is the last two. Batches and the store are runs of records. They
// keep slack bytes of spare capacity, so that a short record can be read and moved as a window of fixed size.
const (
	hintSize  = 2
	keyHead   = 16
	shortSize = hintSize + keyHead
	slack     = 32
)

// window is the start of a record, and whatever follows a short one.
type window [slack]byte

func windowAt(records []byte, at int) *window { return (*window)(records[at : at+slack : at+slack]) }

// hint stands in for a pointer to a state's parent: the top of the least hash among its parents. It is smaller than
// a pointer, and does not depend on which worker came first.
type hint uint16

func parentOf(record []byte) hint { return hint(binary.LittleEndian.Uint16(record)) }

func appendRecord(records []byte, parent hint, state []byte) []byte {
	records = binary.LittleEndian.AppendUint16(records, uint16(parent))
	records = binary.AppendUvarint(records, uint64(len(state)))
	return append(records, state...)
}

// cut splits off the record at the start of b.
func cut(b []byte) (state []byte, size int) {
	n, start := int(b[hintSize]), hintSize+1
	for shift := 7; b[start-1] >= 0x80; shift += 7 {
		n = n&(1<<shift-1) | int(b[start])<<shift
		start++
	}
	return b[start : start+n], start + n
}

// head is the start of a key, padded with zeros. For most states it is the whole key.
type head struct{ low, high uint64 }

// headMasks has, for each first byte of a key, the bits of a head that belong to the key.
var headMasks = func() (masks [256]head) {
	for first := range masks {
		n := min(1+first, keyHead)
		masks[first] = head{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

func (w *window) head() head {
	mask := &headMasks[w[hintSize]]
	return head{binary.LittleEndian.Uint64(w[hintSize:]) & mask.low, binary.LittleEndian.Uint64(w[hintSize+8:]) & mask.high}
}

// differs is 0 if two windows have the same bits under a mask.
func (w *window) differs(other *window, mask *head) uint64 {
	low := binary.LittleEndian.Uint64(w[hintSize:]) ^ binary.LittleEndian.Uint64(other[hintSize:])
	high := binary.LittleEndian.Uint64(w[hintSize+8:]) ^ binary.LittleEndian.Uint64(other[hintSize+8:])
	return low&mask.low | high&mask.high
}

// A digest places a key within its shard. Unlike the model's hash it is of the bytes, so it is cheap to find again.
func (h head) digest() uint64 {
	high, low := bits.Mul64(h.low^0x9e3779b97f4a7c15, h.high^0xd6e8feb86659fd93)
	return (high ^ low) * 0xa0761d6478bd642f
}

// digestAt gives the digest and the size of the record at an offset.
func digestAt(records []byte, at int) (digest uint64, size int) {
	w := windowAt(records, at)
	if size = hintSize + 1 + int(w[hintSize]); size <= shortSize {
		return w.head().digest(), size
	}
	_, size = cut(records[at:])
	return Hash(records[at+hintSize : at+size]), size
}
