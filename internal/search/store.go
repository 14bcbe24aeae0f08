package search

import (
	"cmp"
	"iter"
	"slices"
)

// The bits of a hash have separate uses. The top 16 are a hint, whose top 8 pick a shard. The next 16 pick a rank.
const shards = 256

func hintOf(hash uint64) hint          { return hint(hash >> 48) }
func shardOf(hash uint64) uint8        { return uint8(hash >> 56) }
func owner(hash uint64, ranks int) int { return int(hash>>32&0xffff) * ranks >> 16 }

// store is the set of all states seen. They are kept whole, so that no two are ever confused.
type store [shards]shard

func (s *store) count() (n int) {
	for i := range s {
		n += s[i].count
	}
	return n
}

// backlog is the number of states of the current level that have yet to be expanded.
func (s *store) backlog() (n int) {
	for i := range s {
		n += s[i].backlog
	}
	return n
}

// full reports whether a shard could outgrow its 32-bit addresses in the next round.
func (s *store) full() bool {
	for i := range s {
		if s[i].top() >= 1<<31 {
			return true
		}
	}
	return false
}

// advance makes the states inserted since the last call the current level.
func (s *store) advance(depth int) {
	for i := range s {
		sh := &s[i]
		if sh.count == sh.older && sh.backlog == 0 { // most shards, in a deep and narrow search
			continue
		}
		sh.cursor, sh.end = sh.end, sh.top()
		sh.backlog, sh.older = sh.count-sh.older, sh.count
		sh.levels = append(sh.levels, levelStart{uint32(depth), sh.cursor})
	}
}

// levelStart is where the records of one depth begin in a shard.
type levelStart struct {
	depth uint32
	at    address
}

// level gives the records of a shard at one depth, with their states.
func (sh *shard) level(depth int) iter.Seq2[[]byte, []byte] {
	return func(yield func(record, state []byte) bool) {
		i, found := slices.BinarySearchFunc(sh.levels, uint32(depth), func(l levelStart, d uint32) int { return cmp.Compare(l.depth, d) })
		if !found {
			return
		}
		at, end := sh.levels[i].at, sh.end
		if i+1 < len(sh.levels) {
			end = sh.levels[i+1].at
		}
		for at < end && yield(sh.read(&at)) {
		}
	}
}

// pop gives the next state to expand.
func (sh *shard) pop() []byte {
	sh.backlog--
	_, state := sh.read(&sh.cursor)
	return state
}

// read gives the next record from an address, and its state, and moves the address past it.
func (sh *shard) read(next *address) (record, state []byte) {
	at := sh.settle(*next)
	record = sh.at(at)
	state, size := cut(record)
	*next = sh.after(at, size)
	return record[:size], state
}
