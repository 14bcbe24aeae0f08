package search

import (
	"encoding/binary"
	"slices"
)

// Sink receives what a [Worker] finds out about one state.
type Sink struct {
	worker      Worker
	rank, ranks int
	current     uint64 // the hash of the state that is being expanded
	indirect    bool   // a successor may not be for this rank's batches
	words       [16]byte
	counters    []int
	watchdog    *watchdog
	transitions int
	sent        int // bytes of records in this round
	kept        int // records added to batches since the last insertion
	err         error

	paths []Path // the search's own, which change only between levels
	goals []hit
	marks []bool

	batches [shards][]byte // for this rank's shards
	outbox  [][]byte       // for each other rank

	probe func(hash uint64) // takes the successors instead, while a path is being traced back
}

// hit is the state with the least hash among those of a level that reach a goal.
type hit struct {
	Found bool
	Hash  uint64
}

func (h *hit) offer(other hit) {
	if other.Found && (!h.Found || other.Hash < h.Hash) {
		*h = other
	}
}

func (s *Search) newSink(w Worker) *Sink {
	c, o := s.cluster, s.options
	return &Sink{
		worker: w, rank: c.rank, ranks: c.size, indirect: c.size > 1, watchdog: s.watchdog,
		paths: s.Paths, goals: make([]hit, o.Goals), marks: make([]bool, o.Marks),
		counters: make([]int, o.Counters, o.Counters+16), // the spare room keeps other workers' off its cache line
		outbox:   make([][]byte, c.size),
	}
}

// Add notes a successor, with the hash that [Worker.Load] gives for it. The state is copied, soonest if it has 16
// bytes of capacity.
func (s *Sink) Add(hash uint64, state []byte) {
	if s.probe != nil {
		s.probe(hash)
		return
	}
	s.transitions++
	s.sent += hintSize + 1 + len(state)
	if s.ranks > 1 {
		if to := owner(hash, s.ranks); to != s.rank {
			s.outbox[to] = appendEntry(s.outbox[to], hash, hintOf(s.current), state)
			return
		}
	}
	s.keep(hash, hintOf(s.current), state)
}

// ShortState is the greatest size of a state for [Sink.AddShort].
const ShortState = keyHead - 1

// AddShort is a faster [Sink.Add], for a state that is the first bytes of two little-endian words.
func (s *Sink) AddShort(hash, low, high uint64, size int) {
	batch := &s.batches[shardOf(hash)]
	n := len(*batch)
	if s.indirect || cap(*batch)-n < 2*slack {
		s.addWords(hash, low, high, size)
		return
	}
	record := windowAt(*batch, n)
	binary.LittleEndian.PutUint32(record[:], uint32(hintOf(s.current))|uint32(size)<<(8*hintSize))
	binary.LittleEndian.PutUint64(record[hintSize+1:], low)
	binary.LittleEndian.PutUint64(record[hintSize+9:], high)
	*batch = (*batch)[:n+hintSize+1+size]
	s.transitions, s.kept, s.sent = s.transitions+1, s.kept+1, s.sent+hintSize+1+size
}

func (s *Sink) addWords(hash, low, high uint64, size int) {
	binary.LittleEndian.PutUint64(s.words[:], low)
	binary.LittleEndian.PutUint64(s.words[8:], high)
	s.Add(hash, s.words[:size])
}

// Count adds one to a counter.
func (s *Sink) Count(counter int) {
	if s.probe == nil {
		s.counters[counter]++
	}
}

// Interrupted reports whether the search has to stop. A worker asks while one state takes it long.
func (s *Sink) Interrupted() bool {
	s.watchdog.watchMemory()
	return s.probe == nil && s.watchdog.barks()
}

// Reach notes that the state reaches a goal.
func (s *Sink) Reach(goal int) {
	if s.probe == nil {
		s.goals[goal].offer(hit{true, s.current})
	}
}

// Mark notes that the state reaches a mark.
func (s *Sink) Mark(mark int) {
	if !s.marks[mark] { // a write would take the cache line from other workers
		s.marks[mark] = true
	}
}

// Wants reports whether a goal has yet to be reached at a lesser depth.
func (s *Sink) Wants(goal int) bool { return s.paths[goal] == nil }

func (s *Sink) keep(hash uint64, parent hint, state []byte) {
	batch := &s.batches[shardOf(hash)]
	b, n := *batch, len(state)
	if cap(b)-len(b) < n+2*slack {
		b = slices.Grow(b, n+2*slack)
	}
	if n <= keyHead && cap(state) >= keyHead { // a move of fixed size costs far less than a call to copy
		record := (*[hintSize + 1 + keyHead]byte)(b[len(b):cap(b)])
		binary.LittleEndian.PutUint32(record[:], uint32(parent)|uint32(n)<<(8*hintSize))
		start := [keyHead]byte(state[:keyHead])
		*(*[keyHead]byte)(record[hintSize+1:]) = start
		*batch = b[:len(b)+hintSize+1+n]
	} else {
		*batch = appendRecord(b, parent, state)
	}
	s.kept++
}

// load makes a stored state the current one.
func (s *Sink) load(state []byte) uint64 {
	s.current = s.worker.Load(state)
	return s.current
}

// An entry of an outbox is a hash and a record.
const hashSize = 8

func appendEntry(outbox []byte, hash uint64, parent hint, state []byte) []byte {
	return appendRecord(binary.LittleEndian.AppendUint64(outbox, hash), parent, state)
}
