package machine

import (
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
)

// instruction is part of a compiled list of effects.
type instruction struct {
	op opcode
	cell.Field
	value uint64
	skip  int // how many instructions a jump passes over
	*operands
}

// operands are what only some instructions have.
type operands struct {
	check        term.Check
	source       cell.Field
	table        []int
	index, value term.Evaluator
	cells        []*cell.Cell
	channel      *ground.Channel
	pair         *ground.Pair
	action       pair.Action
}

type opcode uint8

const (
	doStore      opcode = iota // put value in the bits of mask, which is not shifted
	doLookup                   // field = table[source]
	doAssign                   // cells[index] = value
	doIncrement                // the field, unless it has reached value
	doJump                     // always
	doJumpUnless               // the check holds
	doFail                     // add value to the faults
	doCount                    // a packet whose code is value, and whose counter is the field
	doPost                     // any packet
	doAct
	doAgeQueue
)

func compileEffects(c *term.Compiler, effects []ground.Effect) (code []instruction) {
	merges := false // nothing jumps to the end of the code so far
	for _, e := range effects {
		next := compileEffect(c, e)
		if last := len(code) - 1; merges && len(next) == 1 && next[0].op == doStore && code[last].op == doStore && code[last].Word == next[0].Word {
			code[last].Mask, code[last].value = code[last].Mask|next[0].Mask, code[last].value&^next[0].Mask|next[0].value
			continue
		}
		code, merges = append(code, next...), len(next) == 1
	}
	return code
}

func compileEffect(c *term.Compiler, e ground.Effect) []instruction {
	switch e := e.(type) {
	case *ground.Assign:
		return []instruction{compileAssign(c, e)}
	case *ground.Increment:
		if e.Cell.Size == 2 && !e.Cell.Grows {
			return compileEffect(c, ground.Set(e.Cell, term.One))
		}
		return []instruction{{op: doIncrement, Field: e.Cell.Field, value: uint64(e.Cell.Size - 1), operands: &operands{cells: []*cell.Cell{e.Cell}}}}
	case *ground.Branch:
		then, otherwise := compileEffects(c, e.Then), compileEffects(c, e.Otherwise)
		if len(otherwise) > 0 {
			then = append(then, instruction{op: doJump, skip: len(otherwise)})
		}
		return append(compileUnder(c, e.Condition, then), otherwise...)
	case *ground.Fail:
		return compileUnder(c, e.Condition, []instruction{{op: doFail, value: uint64(e.Fault)}})
	case *ground.Post:
		if ch := e.Channel; ch.Counters != nil && e.Code.IsConstant() {
			return []instruction{{op: doCount, Field: ch.Counters[e.Code.Low].Field, value: uint64(e.Code.Low), operands: &operands{channel: ch}}}
		}
		return []instruction{{op: doPost, operands: &operands{channel: e.Channel, value: c.Evaluator(e.Code)}}}
	case *ground.Act:
		return []instruction{{op: doAct, operands: &operands{pair: e.Pair, action: e.Action}}}
	case *ground.AgeQueue:
		return []instruction{{op: doAgeQueue, operands: &operands{channel: e.Channel}}}
	}
	panic(term.Unknown(e))
}

func compileUnder(c *term.Compiler, condition *term.Term, code []instruction) []instruction {
	return append([]instruction{{op: doJumpUnless, skip: len(code), operands: &operands{check: c.Check(condition)}}}, code...)
}

func compileAssign(c *term.Compiler, e *ground.Assign) instruction {
	switch to := e.Cells[0].Field; {
	case !e.Index.IsConstant():
	case e.Value.IsConstant():
		return instruction{op: doStore, Field: cell.Field{Word: to.Word, Mask: to.Bits()}, value: uint64(e.Value.Low) << to.Shift}
	case e.Value.Op == term.OpLookup:
		return instruction{op: doLookup, Field: to, operands: &operands{source: e.Value.Cell.Field, table: e.Value.Table}}
	}
	return instruction{op: doAssign, operands: &operands{cells: e.Cells, index: c.Evaluator(e.Index), value: c.Evaluator(e.Value)}}
}
