package search

import (
	"encoding/binary"
	"slices"
)

// Sink receives what a [Worker] finds out about one state.
type Sink struct {
	worker         Worker
	rank, ranks    int
	current        uint64 // the hash of the state that is being expanded
	record, edited []byte // its record in the store, and a scratch copy
	transitions    int
	sent           int // bytes of records in this round
	kept           int // records added to batches since the last insertion
	err            error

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

func newSink(w Worker, r *Result, c cluster) *Sink {
	return &Sink{
		worker: w, rank: c.rank, ranks: c.size,
		paths: r.Paths, goals: make([]hit, len(r.Paths)), marks: make([]bool, len(r.Marked)),
		outbox: make([][]byte, c.size),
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

// Edit is a successor that differs from the current state in at most eight bytes in a row.
type Edit struct {
	Delta uint64 // its hash is Mix(sum + Delta)
	Flip  uint64 // the bits that change, little-endian
	At    uint32 // the first of the bytes
}

// AddEdits is a faster [Sink.Add] for successors that are edits.
func (s *Sink) AddEdits(sum uint64, edits []Edit) {
	size := len(s.record)
	if s.probe == nil && s.ranks == 1 && size <= shortSize {
		n := s.keepEdits(sum, edits)
		s.transitions, s.kept, s.sent = s.transitions+n, s.kept+n, s.sent+size*n
		if edits = edits[n:]; len(edits) == 0 {
			return
		}
	}
	state, _ := cut(s.record)
	s.edited = append(append(s.edited[:0], state...), make([]byte, 7)...)
	for _, e := range edits {
		word := s.edited[e.At:]
		old := binary.LittleEndian.Uint64(word)
		binary.LittleEndian.PutUint64(word, old^e.Flip)
		s.Add(Mix(sum+e.Delta), s.edited[:len(state)])
		binary.LittleEndian.PutUint64(word, old)
	}
}

// keepEdits stops at the first whose batch would have to grow, and says how many it kept.
func (s *Sink) keepEdits(sum uint64, edits []Edit) int {
	from := windowAt(s.record, 0)
	for i := range edits {
		e := &edits[i]
		batch := &s.batches[shardOf(Mix(sum+e.Delta))]
		n := len(*batch)
		if cap(*batch)-n < 2*slack {
			return i
		}
		to, record, at := windowAt(*batch, n), *from, hintSize+1+e.At%keyHead
		*to = record
		binary.LittleEndian.PutUint16(to[:], uint16(hintOf(s.current)))
		binary.LittleEndian.PutUint64(to[at:at+8], binary.LittleEndian.Uint64(from[at:at+8])^e.Flip)
		*batch = (*batch)[:n+len(s.record)]
	}
	return len(edits)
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

// Marked reports whether this worker has reached a mark before, and so need not look for it.
func (s *Sink) Marked(mark int) bool { return s.marks[mark] }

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

// load makes the state of a stored record the current one.
func (s *Sink) load(record, state []byte) uint64 {
	s.record, s.current = record, s.worker.Load(state)
	return s.current
}

// An entry of an outbox is a hash and a record.
const hashSize = 8

func appendEntry(outbox []byte, hash uint64, parent hint, state []byte) []byte {
	return appendRecord(binary.LittleEndian.AppendUint64(outbox, hash), parent, state)
}
