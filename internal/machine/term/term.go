// Package term is expressions over cells: how they are made and simplified, and how they are compiled to functions.
package term

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
)

// Unknown is the text of the panic for a kind of expression or effect that a switch has left out.
func Unknown(what any) string { return fmt.Sprintf("machine: unknown %T %v", what, what) }

// Term is an expression over cells, with every agent and bound name filled in. The functions that make terms simplify
// as they go: all that is computed from one small cell becomes one table.
type Term struct {
	Op        operator
	Low, High int // bounds on its value
	Cell      *cell.Cell
	Table     []int
	Args      []*Term
}

type operator uint8

const (
	opConstant operator = iota // low
	OpLookup                   // table[cell]
	opRead                     // cell
	opAll                      // 1 if all args are 1. They are 0 or 1
	opNot                      // 1 - args[0], which is 0 or 1
	opSum                      // of args
	opScale                    // args[0] * args[1], which is a constant
	opEqual                    // args[0] == args[1]
	opLess                     // args[0] < args[1]
	opPick                     // args[2+args[0]], or args[1] if there is no such
)

// Zero and One are the only terms of these constants, so they can be compared by address.
var Zero, One = &Term{}, &Term{Low: 1, High: 1}

func Constant(v int) *Term {
	switch v {
	case 0:
		return Zero
	case 1:
		return One
	}
	return &Term{Low: v, High: v}
}

// Truth is 1 for true.
func Truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (t *Term) IsConstant() bool { return t.Op == opConstant }

var identity = lists.UpTo(cell.Small)

// Read gives the value of a cell.
func Read(c *cell.Cell) *Term {
	if c.Size > cell.Small {
		return &Term{Op: opRead, Cell: c, High: c.Size - 1}
	}
	return bounded(&Term{Op: OpLookup, Cell: c, Table: identity[:c.Size]}, 0, c.Size-1)
}

// Lookup is a function of a small cell, as a table.
func Lookup(c *cell.Cell, f func(v int) int) *Term {
	table := make([]int, c.Size)
	for v := range table {
		table[v] = f(v)
	}
	return bounded(&Term{Op: OpLookup, Cell: c, Table: table}, slices.Min(table), slices.Max(table))
}

func bounded(t *Term, low, high int) *Term {
	if low == high {
		return Constant(low)
	}
	t.Low, t.High = low, high
	return t
}

// at is the value of a constant, or of a lookup when its cell has a value.
func (t *Term) at(v int) int {
	if t.IsConstant() {
		return t.Low
	}
	return t.Table[v]
}

// tabulate gives f of the cell's value as one term, if the args are constants and lookups of one cell. Otherwise it
// gives nil.
func tabulate(f func(v int) int, args ...*Term) *Term {
	var c *cell.Cell
	for _, arg := range args {
		if arg.IsConstant() {
			continue
		}
		if arg.Op != OpLookup || c != nil && c != arg.Cell {
			return nil
		}
		c = arg.Cell
	}
	if c == nil {
		return Constant(f(0))
	}
	return Lookup(c, f)
}
