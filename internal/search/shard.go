package search

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// shard is a hash set of records, kept level after level in chunks that never move.
//
// A slot is 1 + the address of a record, under as many bits of its digest as the addresses leave free.
type shard struct {
	chunks       [][]byte
	slots        []uint32
	addressMask  uint32
	warmed       uint32 // keeps the compiler from dropping the loads that warm the cache
	count, limit int    // of records; past the limit, the slots are doubled

	levels      []levelStart // of those that have states here, up to the current one
	cursor, end address      // of the next record to expand, and of the current level
	backlog     int          // records between the two
	older       int          // records before the end
	_           [8]byte      // to a multiple of a cache line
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
	for int(a%chunkSize) == len(sh.chunks[a>>offsetBits]) {
		a = (a>>offsetBits + 1) << offsetBits
	}
	return a
}

// makeRoom starts a new chunk unless the last has room for a record. Chunks grow slowly, so that the room left in the
// last is a small part of the shard.
func (sh *shard) makeRoom(size int) {
	if n := len(sh.chunks); n == 0 || cap(sh.chunks[n-1])-len(sh.chunks[n-1]) < size+slack {
		sh.chunks = append(sh.chunks, make([]byte, 0, max(chunkSize>>max(6-n/4, 0), size+slack)))
	}
}

func home(digest uint64, slots []uint32) int { return int(digest >> 32 * uint64(len(slots)) >> 32) }

// warm brings in what a batch will need, with loads whose cache misses overlap: its slots and, since most repeats
// are of a state of the same level, the records of that.
func (sh *shard) warm(batch []byte) {
	const line = 64
	var sum uint32
	if slots := sh.slots; len(batch) >= len(slots)*4/line {
		for i := 0; i < len(slots); i += line / 4 {
			sum += slots[i]
		}
	} else {
		for at := 0; at < len(batch); {
			digest, size := digestAt(batch, at)
			sum, at = sum+slots[home(digest, slots)], at+size
		}
	}
	if int(sh.top()-sh.end) < len(batch)*line/4 {
		from := int(sh.end % chunkSize)
		for _, chunk := range sh.chunks[sh.end>>offsetBits:] {
			for i := from; i < len(chunk); i += line {
				sum += uint32(chunk[i])
			}
			from = 0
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
	for at := sh.insertShort(batch, 0); at < len(batch); at = sh.insertShort(batch, at) {
		digest, size := digestAt(batch, at)
		sh.add(digest, batch[at:at+size])
		at += size
	}
}

// insertShort is [shard.add] for as long as records are short, and new ones fit without an allocation. It gives the
// offset at which it stopped. It is the search's hottest loop, and calls nothing.
func (sh *shard) insertShort(batch []byte, at int) int {
	for at < len(batch) {
		w := windowAt(batch, at)
		if w[hintSize] >= keyHead {
			break
		}
		mask := &headMasks[w[hintSize]]
		digest := w.head().digest()
		slots := sh.slots
		i, tag := home(digest, slots), uint32(digest)&^sh.addressMask
		for {
			slot := slots[i]
			if a := address((slot ^ tag) - 1); uint32(a) < sh.addressMask && slot != 0 {
				if old := windowAt(sh.chunks[a>>offsetBits], int(a%chunkSize)); old.differs(w, mask) == 0 {
					sh.meetAgain(a, old[:], w[:])
					break
				}
			} else if slot == 0 {
				last := len(sh.chunks) - 1
				chunk := &sh.chunks[last]
				n := len(*chunk)
				if sh.count >= sh.limit || cap(*chunk)-n < shortSize+slack {
					return at
				}
				slots[i], sh.count = tag|uint32(last<<offsetBits+n+1), sh.count+1
				record := *w
				*windowAt(*chunk, n) = record
				*chunk = (*chunk)[:n+hintSize+1+int(w[hintSize])]
				break
			}
			if i++; i == len(slots) {
				i = 0
			}
		}
		at += hintSize + 1 + int(w[hintSize])
	}
	return at
}

// meetAgain keeps the least parent of a state that is not yet older than the level being built.
func (sh *shard) meetAgain(a address, old, record []byte) {
	if a >= sh.end {
		binary.LittleEndian.PutUint16(old, uint16(min(parentOf(old), parentOf(record))))
	}
}

// add stores a record, unless its state is known.
func (sh *shard) add(digest uint64, record []byte) {
	i := home(digest, sh.slots)
	for slot := sh.slots[i]; slot != 0; slot = sh.slots[i] {
		if (slot^uint32(digest))&^sh.addressMask == 0 {
			a := address(slot&sh.addressMask - 1)
			if old := sh.at(a); bytes.HasPrefix(old[hintSize:], record[hintSize:]) {
				sh.meetAgain(a, old, record)
				return
			}
		}
		if i++; i == len(sh.slots) {
			i = 0
		}
	}
	sh.makeRoom(max(len(record), shortSize))
	last := len(sh.chunks) - 1
	sh.slots[i] = uint32(digest)&^sh.addressMask | uint32(last<<offsetBits+len(sh.chunks[last])+1)
	sh.chunks[last] = append(sh.chunks[last], record...)
	if sh.count++; sh.count > sh.limit {
		sh.rebuild(2 * len(sh.slots))
	} else if uint32(len(sh.chunks)) > sh.addressMask>>offsetBits {
		sh.rebuild(len(sh.slots))
	}
}

// rebuild makes new slots from the records, with room for addresses to grow fourfold.
func (sh *shard) rebuild(size int) {
	if sh.chunks == nil {
		sh.makeRoom(0)
	}
	sh.slots, sh.limit = make([]uint32, size), size*3/4
	sh.addressMask = 1<<min(offsetBits+bits.Len(uint(len(sh.chunks)|16))+2, 32) - 1
	slots, mask := sh.slots, sh.addressMask
	for c, chunk := range sh.chunks {
		for at := 0; at < len(chunk); {
			w := windowAt(chunk, at)
			digest, size := w.head().digest(), hintSize+1+int(w[hintSize])
			if size > shortSize {
				digest, size = digestAt(chunk, at)
			}
			i := home(digest, slots)
			for slots[i] != 0 {
				if i++; i == len(slots) {
					i = 0
				}
			}
			slots[i], at = uint32(digest)&^mask|uint32(c<<offsetBits+at+1), at+size
		}
	}
}
