package search

import "encoding/binary"

// A record is a hint, a length and a state; its key is the last two. Batches and the store are runs of records. They
// keep slack bytes of spare capacity, so that the start of any key can be read as two words, whatever its length.
const (
	hintSize = 2
	keyHead  = 16
	slack    = keyHead + 8
)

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
	size, width := sizeOf(b), 1
	for b[hintSize+width-1] >= 0x80 {
		width++
	}
	return b[hintSize+width : size], size
}

func sizeOf(record []byte) int {
	if n := record[hintSize]; n < 0x80 {
		return hintSize + 1 + int(n)
	}
	return longSize(record)
}

//go:noinline
func longSize(record []byte) int {
	n, width := binary.Uvarint(record[hintSize:])
	return hintSize + width + int(n)
}

// head is the start of a key, padded with zeros. For most states it is the whole key.
type head struct{ low, high uint64 }

// headMasks has, for each size of record, the bits of a head that belong to its key.
var headMasks = func() (masks [hintSize + keyHead + 1]head) {
	for n := 1; n <= keyHead; n++ {
		masks[hintSize+n] = head{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// headOf reads a record as if it had the given size.
func headOf(record []byte, size int) head {
	key, mask := record[hintSize:hintSize+keyHead], &headMasks[min(size, hintSize+keyHead)]
	return head{binary.LittleEndian.Uint64(key) & mask.low, binary.LittleEndian.Uint64(key[8:]) & mask.high}
}

// digest places a key within its shard. Unlike the model's hash it is of the bytes, so it is cheap to find again.
func digest(record []byte, h head) uint64 {
	if len(record) > hintSize+keyHead {
		return Hash(record[hintSize:])
	}
	return Mix(Mix(h.low) ^ h.high)
}
