package search

import "encoding/binary"

// Sink receives what a [Worker] finds out about one state.
type Sink struct {
	worker      Worker
	rank, ranks int
	current     uint64 // the hash of the state that is being expanded
	transitions int
	sent        int // bytes of successors in this round
	kept        int // bytes added to batches since the last insertion
	err         error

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

func newSink(w Worker, opts Options, c cluster) *Sink {
	return &Sink{
		worker: w, rank: c.rank, ranks: c.size,
		goals: make([]hit, opts.Goals), marks: make([]bool, opts.Marks), outbox: make([][]byte, c.size),
	}
}

// Add notes a successor, with the hash that [Worker.Hash] gives for it. The state is copied.
func (s *Sink) Add(hash uint64, state []byte) {
	if s.probe != nil {
		s.probe(hash)
		return
	}
	s.transitions++
	s.sent += len(state)
	if s.ranks > 1 {
		if to := owner(hash, s.ranks); to != s.rank {
			s.outbox[to] = appendEntry(s.outbox[to], hash, hintOf(s.current), state)
			return
		}
	}
	s.keep(hash, hintOf(s.current), state)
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

func (s *Sink) keep(hash uint64, parent hint, state []byte) {
	batch := &s.batches[shardOf(hash)]
	*batch = appendEntry(*batch, hash, parent, state)
	s.kept += entryHead + len(state)
}

func (s *Sink) expand(state []byte) {
	s.current = s.worker.Hash(state)
	s.err = s.worker.Expand(state, s)
}

// A record, as the store keeps it, is a hint, a length and a state. An entry of a batch is a hash and a record.
const (
	hashSize  = 8
	hintSize  = 2
	entryHead = hashSize + hintSize + 1 // for a state of under 128 bytes
)

func appendEntry(batch []byte, hash uint64, parent hint, state []byte) []byte {
	batch = binary.LittleEndian.AppendUint64(batch, hash)
	batch = binary.LittleEndian.AppendUint16(batch, uint16(parent))
	batch = binary.AppendUvarint(batch, uint64(len(state)))
	return append(batch, state...)
}

// cut splits off the record at the start of b.
func cut(b []byte) (state []byte, size int) {
	n, width := uint64(b[hintSize]), 1
	if n >= 0x80 {
		n, width = binary.Uvarint(b[hintSize:])
	}
	size = hintSize + width + int(n)
	return b[hintSize+width : size], size
}

func parentOf(record []byte) hint { return hint(binary.LittleEndian.Uint16(record)) }
