package machine

import (
	"math/bits"

	"github.com/sccheck/sccheck/internal/machine/pair"
)

// cell is a field of a state. It holds a number from 0 to size-1.
type cell struct {
	*family
	at   []int      // its position on each of the family's axes
	term *term      // that reads it
	live bool       // something depends on its value
	home home       // of a cell that a tick can change
	pair *agentPair // of a fact
	field
}

// field is where a cell lies among the words of a state.
type field struct {
	word  int
	shift uint8
	mask  uint64 // before it is shifted
}

func (f field) get(s state) int    { return int(s[f.word] >> (f.shift & 63) & f.mask) }
func (f field) set(s state, v int) { s[f.word] = s[f.word]&^f.bits() | uint64(v)<<(f.shift&63) }
func (f field) unit() uint64       { return 1 << (f.shift & 63) }
func (f field) bits() uint64       { return f.mask << (f.shift & 63) }

// state is the cells of a job, side by side: first those that are stored, then the facts of each pair's node and a
// hash of all the nodes, and then scratch space.
type state []uint64

// family is the cells that differ only in whose they are, or in an index.
type family struct {
	familyKey
	number      int // in the order of making
	axes        []*axis
	size, start int
	grows       bool     // its size is a guess, and a search that needs more starts again
	holds       *holding // the agents and keys that its values stand for; nil if none are interchangeable
	cells       map[int]*cell

	fact pair.Fact // of the kind pairFact
}

func (f *family) width() int { return bits.Len(uint(f.size - 1)) }

// familyKey names a family in a way that lasts from one compilation of a job to the next.
type familyKey struct {
	kind          familyKind
	subject, role int
}

// familyKind says what the cells of a family hold, and so what its subject is.
type familyKind uint8

const (
	variable  familyKind = iota // the position of its value in the domain
	isDown                      // 0 if the agent is up, or else 1 + the ticks that it has been down
	detached                    // of a commitment
	condition                   // of a commitment
	activeFor                   // the ticks that have found an active copy of a commitment
	made                        // of a move; of a message, how many were sent
	received                    // of a message
	age                         // of a move or message: 0 if there was none, or else 1 + its age
	used                        // how much of a move's `times`
	spent                       // how many losses (subject 0) or duplicates (1) there have been, or crashes of the role (2)
	pending                     // of a `whenever`: 0 if it does not wait, or else 1 + the ticks that it has
	inFlight                    // how many of one packet, from the role to the role that is the subject
	slot                        // a place in a queue, likewise
	pairFact                    // follows from a node, so is never stored
	input                       // scratch: a parameter or an incoming field
	saved                       // scratch: a value that a statement has worked out before it takes effect
)

func (k familyKind) stored() bool { return k != pairFact && k != input && k != saved }

// cells makes and finds the cells of a job.
type cells struct {
	families map[familyKey]*family
	all      []*cell
}

// family finds a family, or makes it with the given size and axes.
func (cs *cells) family(key familyKey, size int, axes ...*axis) *family {
	f := cs.families[key]
	if f == nil {
		f = &family{familyKey: key, number: len(cs.families), size: size, axes: axes}
		cs.families[key] = f
	}
	return f
}

func (cs *cells) cell(f *family, at ...int) *cell {
	index := 0
	for i, a := range f.axes {
		index = index*a.size + at[i]
	}
	c := f.cells[index]
	if c == nil {
		if f.cells == nil {
			f.cells = map[int]*cell{}
		}
		c = &cell{family: f, at: append([]int(nil), at...)}
		c.term = read(c)
		f.cells[index], cs.all = c, append(cs.all, c)
	}
	return c
}

// scratch makes a cell in the n-th scratch word of a kind.
func (cs *cells) scratch(kind familyKind, n, size int) *cell {
	return cs.cell(&family{familyKey: familyKey{kind: kind, subject: n}, size: size})
}
