package search

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// shard is a hash set of records, kept level after level in chunks that never move.
//
// A slot is 1 + the address of a record, under as many bits of its digest as the addresses leave free.
type shard struct {
	chunks      [][]byte
	slots       []uint32
	addressMask uint32
	warmed      uint32 // keeps the compiler from dropping the loads that warm the cache
	count       int

	levels      []address // where each level ends, up to the current one
	cursor, end address   // of the next record to expand, and of the current level
	backlog     int       // records between the two
	older       int       // records before the end
	_           [16]byte  // to a multiple of a cache line
}

// address is the number of a chunk and an offset in it. A record too long for a chunk gets a larger one to itself.
type address uint32

const (
	offsetBits = 14
	chunkSize  = 1 << offsetBits
)

func (sh *shard) at(a address) []byte { return sh.chunks[a>>offsetBits][a%chunkSize:] }

// top is the address after the last record.
func (sh *shard) top() address {
	if len(sh.chunks) == 0 {
		return 0
	}
	last := len(sh.chunks) - 1
	return sh.after(address(last)<<offsetBits, len(sh.chunks[last]))
}

func (sh *shard) after(a address, size int) address { return a + address(min(size, chunkSize)) }

// settle moves an address at the end of a chunk to the start of the next.
func (sh *shard) settle(a address) address {
	if len(sh.at(a)) == 0 {
		return (a>>offsetBits + 1) << offsetBits
	}
	return a
}

func (sh *shard) between(from, to address) iter.Seq2[address, []byte] {
	return func(yield func(address, []byte) bool) {
		for a := from; a < to; {
			a = sh.settle(a)
			record := sh.at(a)
			size := sizeOf(record)
			if !yield(a, record[:size]) {
				return
			}
			a = sh.after(a, size)
		}
	}
}

// store copies a record. Chunks grow slowly, so that the room left in the last is a small part of the shard.
func (sh *shard) store(record []byte) address {
	last := len(sh.chunks) - 1
	if last < 0 || cap(sh.chunks[last])-len(sh.chunks[last]) < len(record)+slack {
		last++
		sh.chunks = append(sh.chunks, make([]byte, 0, max(chunkSize>>max(6-last/4, 0), len(record)+slack)))
	}
	chunk := &sh.chunks[last]
	a := address(last<<offsetBits + len(*chunk))
	*chunk = append(*chunk, record...)
	return a
}

func home(digest uint64, slots []uint32) int { return int(digest >> 32 * uint64(len(slots)) >> 32) }

// warm brings in the slots that a batch will need, with loads whose cache misses overlap.
func (sh *shard) warm(batch []byte) {
	const perLine = 16
	var sum uint32
	if slots := sh.slots; len(batch) >= len(slots)/perLine {
		for i := 0; i < len(slots); i += perLine {
			sum += slots[i]
		}
	} else {
		for len(batch) > 0 {
			size := sizeOf(batch)
			sum += slots[home(digest(batch[:size], headOf(batch, size)), slots)]
			batch = batch[size:]
		}
	}
	sh.warmed = sum
}

// insert adds the new states of a batch.
func (sh *shard) insert(batch []byte, index int) {
	if sh.slots == nil {
		sh.rebuild(16 + index/16) // unequal, so that the shards do not all grow in one round
	}
	sh.warm(batch)
next:
	for len(batch) > 0 {
		size := sizeOf(batch)
		record, h := batch[:size], headOf(batch, size)
		batch = batch[size:]
		d, slots, mask := digest(record, h), sh.slots, sh.addressMask
		i, tag := home(d, slots), uint32(d)&^mask
		for slot := slots[i]; slot != 0; slot = slots[i] {
			if slot&^mask == tag {
				a := address(slot&mask - 1)
				old := sh.at(a)
				if headOf(old, size) == h && (size <= hintSize+keyHead || string(old[hintSize:size]) == string(record[hintSize:])) {
					if a >= sh.end {
						binary.LittleEndian.PutUint16(old, uint16(min(parentOf(old), parentOf(record))))
					}
					continue next
				}
			}
			if i++; i == len(slots) {
				i = 0
			}
		}
		a := sh.store(record)
		slots[i] = tag | uint32(a+1)
		if sh.count++; sh.count*4 > len(slots)*3 {
			sh.rebuild(2 * len(slots))
		} else if uint32(a) >= mask {
			sh.rebuild(len(slots))
		}
	}
}

// rebuild makes new slots from the records, with room for addresses to grow fourfold.
func (sh *shard) rebuild(size int) {
	slots := make([]uint32, size)
	mask := uint32(1<<min(bits.Len32(uint32(sh.top())|16*chunkSize)+2, 32) - 1)
	for a, record := range sh.between(0, sh.top()) {
		d := digest(record, headOf(record, len(record)))
		i := home(d, slots)
		for slots[i] != 0 {
			if i++; i == len(slots) {
				i = 0
			}
		}
		slots[i] = uint32(d)&^mask | uint32(a+1)
	}
	sh.slots, sh.addressMask = slots, mask
}
