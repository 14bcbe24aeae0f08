package search

import (
	"encoding/binary"
	"math"
)

// The bits of a hash have separate uses. The top 16 are a hint, whose top 8 pick a shard. The next 16 pick a rank,
// and the low 32 a slot.
const shards = 256

// hint stands in for a pointer to a state's parent: the top of the least hash among its parents. It is smaller than
// a pointer, and does not depend on which worker came first.
type hint uint16

func hintOf(hash uint64) hint          { return hint(hash >> 48) }
func shardOf(hash uint64) uint8        { return uint8(hash >> 56) }
func owner(hash uint64, ranks int) int { return int(hash>>32&0xffff) * ranks >> 16 }

// store is the set of all states seen. They are kept whole, so that no two are ever confused.
type store [shards]shard

type shard struct {
	records []byte   // level after level
	slots   []uint64 // open addressing: the low half of a hash, then 1 + the offset of its record
	count   int
	levels  []uint32 // the offset at which each level ends, up to the current one
	cursor  int      // the next record to expand
	end     int      // of the current level
	warmed  uint64   // keeps the compiler from dropping the loads that warm the cache
	_       [24]byte // to a multiple of a cache line
}

func (s *store) count() (n int) {
	for i := range s {
		n += s[i].count
	}
	return n
}

// backlog is the bytes of the current level that have yet to be expanded.
func (s *store) backlog() (n int) {
	for i := range s {
		n += s[i].end - s[i].cursor
	}
	return n
}

func (s *store) pending() bool { return s.backlog() > 0 }

// full reports whether a shard could outgrow its 32-bit offsets in the next round.
func (s *store) full() bool {
	for i := range s {
		if len(s[i].records) > math.MaxInt32 {
			return true
		}
	}
	return false
}

// advance makes the states inserted since the last call the current level.
func (s *store) advance() {
	for i := range s {
		sh := &s[i]
		sh.cursor, sh.end = sh.end, len(sh.records)
		sh.levels = append(sh.levels, uint32(sh.end))
	}
}

func (sh *shard) pending() bool { return sh.cursor < sh.end }

func (sh *shard) pop() []byte {
	state, size := cut(sh.records[sh.cursor:])
	sh.cursor += size
	return state
}

func (sh *shard) level(depth int) []byte {
	if depth == 0 {
		return sh.records[:sh.levels[0]]
	}
	return sh.records[sh.levels[depth-1]:sh.levels[depth]]
}

func home(low uint32, slots []uint64) int { return int(uint64(low) * uint64(len(slots)) >> 32) }

// insert adds the new states of a batch.
func (sh *shard) insert(batch []byte, index int) {
	if sh.slots == nil {
		sh.slots = make([]uint64, 16+index/16) // unequal, so that the shards do not all grow in one round
	}
	// These loads do not depend on each other, so their cache misses overlap.
	var warmed uint64
	for b, slots := batch, sh.slots; len(b) > 0; {
		warmed += slots[home(binary.LittleEndian.Uint32(b), slots)]
		_, size := cut(b[hashSize:])
		b = b[hashSize+size:]
	}
	sh.warmed = warmed

	for len(batch) > 0 {
		state, size := cut(batch[hashSize:])
		sh.add(binary.LittleEndian.Uint32(batch), batch[hashSize:hashSize+size], state)
		batch = batch[hashSize+size:]
	}
}

func (sh *shard) add(low uint32, record, state []byte) {
	slots := sh.slots
	i := home(low, slots)
	for slot := slots[i]; slot != 0; slot = slots[i] {
		if uint32(slot>>32) == low {
			offset := int(uint32(slot)) - 1
			old := sh.records[offset:]
			if known, _ := cut(old); string(known) == string(state) {
				if offset >= sh.end && parentOf(record) < parentOf(old) {
					old[0], old[1] = record[0], record[1]
				}
				return
			}
		}
		if i++; i == len(slots) {
			i = 0
		}
	}
	slots[i] = uint64(low)<<32 | uint64(len(sh.records)+1)
	sh.records = append(sh.records, record...)
	if sh.count++; sh.count*4 > len(slots)*3 {
		sh.grow()
	}
}

func (sh *shard) grow() {
	slots := make([]uint64, len(sh.slots)*2)
	for _, slot := range sh.slots {
		if slot == 0 {
			continue
		}
		i := home(uint32(slot>>32), slots)
		for slots[i] != 0 {
			if i++; i == len(slots) {
				i = 0
			}
		}
		slots[i] = slot
	}
	sh.slots = slots
}
