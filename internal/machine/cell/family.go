package cell

import (
	"math/bits"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/sorts"
)

// Family is the cells that differ only in whose they are, or in an index.
type Family struct {
	Key
	Number      int // in the order of making
	axes        []*sorts.Axis
	Size, Start int
	Grows       bool           // its size is a guess, and a search that needs more starts again
	Holds       *sorts.Holding // the agents and keys that its values stand for; nil if none are interchangeable
	Cells       map[int]*Cell

	Fact pair.Fact // of the kind PairFact
}

// Width counts the bits of one cell.
func (f *Family) Width() int { return bits.Len(uint(f.Size - 1)) }

// Key names a family in a way that lasts from one compilation of a job to the next.
type Key struct {
	Kind          Kind
	Subject, Role int
}

// Kind says what the cells of a family hold, and so what its subject is.
type Kind uint8

const (
	Variable  Kind = iota // the position of its value in the domain
	IsDown                // 0 if the agent is up, or else 1 + the ticks that it has been down
	Detached              // of a commitment
	Condition             // of a commitment
	ActiveFor             // the ticks that have found an active copy of a commitment
	Made                  // of a move; of a message, how many were sent
	Received              // of a message
	Age                   // of a move or message: 0 if there was none, or else 1 + its age
	Used                  // how much of a move's `times`
	Spent                 // how many losses (subject 0) or duplicates (1) there have been, or crashes of the role (2)
	Pending               // of a `whenever`: 0 if it does not wait, or else 1 + the ticks that it has
	InFlight              // how many of one packet, from the role to the role that is the subject
	Slot                  // a place in a queue, likewise
	PairFact              // follows from a node, so is never stored
	Input                 // scratch: a parameter or an incoming field
	Saved                 // scratch: a value that a statement has worked out before it takes effect
)

// Stored reports whether such cells are part of a packed state.
func (k Kind) Stored() bool { return k != PairFact && k != Input && k != Saved }

// Set makes and finds the cells of a job.
type Set struct {
	families map[Key]*Family
	Cells    []*Cell
}

// Family finds a family, or makes it with the given size and axes.
func (cs *Set) Family(key Key, size int, axes ...*sorts.Axis) *Family {
	f := cs.families[key]
	if f == nil {
		if cs.families == nil {
			cs.families = map[Key]*Family{}
		}
		f = &Family{Key: key, Number: len(cs.families), Size: size, axes: axes}
		cs.families[key] = f
	}
	return f
}

// Cell finds or makes the one at a position on each axis.
func (cs *Set) Cell(f *Family, at ...int) *Cell {
	index := 0
	for i, a := range f.axes {
		index = index*a.Size + at[i]
	}
	c := f.Cells[index]
	if c == nil {
		if f.Cells == nil {
			f.Cells = map[int]*Cell{}
		}
		c = &Cell{Family: f, at: append([]int(nil), at...)}
		f.Cells[index], cs.Cells = c, append(cs.Cells, c)
	}
	return c
}

// Scratch makes a cell in the n-th scratch word of a kind.
func (cs *Set) Scratch(kind Kind, n, size int) *Cell {
	return cs.Cell(&Family{Key: Key{Kind: kind, Subject: n}, Size: size})
}

// NextSize is what to try for a family that a search has outgrown.
func (f *Family) NextSize() int {
	if f.Kind == Slot {
		length := f.axes[len(f.axes)-1].Size
		return length + 1 + length/3
	}
	return 1 << (f.Width() + 1 + f.Width()/4)
}
