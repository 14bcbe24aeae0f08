package machine

import (
	"github.com/sccheck/sccheck/internal/machine/pair"
)

// instruction is part of a compiled list of effects.
type instruction struct {
	op opcode
	field
	value uint64
	skip  int // how many instructions a jump passes over
	*operands
}

// operands are what only some instructions have.
type operands struct {
	check        check
	source       field
	table        []int
	index, value evaluator
	cells        []*cell
	channel      *channel
	pair         *agentPair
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

// outcome is how a list of effects ended.
type outcome uint8

const (
	completed outcome = iota
	overflowed
	abandoned // an utterance was impossible, or the search cannot go on
)

func (c *compiler) code(effects []effect) (code []instruction) {
	merges := false // nothing jumps to the end of the code so far
	for _, e := range effects {
		next := c.instructions(e)
		if last := len(code) - 1; merges && len(next) == 1 && next[0].op == doStore && code[last].op == doStore && code[last].word == next[0].word {
			code[last].mask, code[last].value = code[last].mask|next[0].mask, code[last].value&^next[0].mask|next[0].value
			continue
		}
		code, merges = append(code, next...), len(next) == 1
	}
	return code
}

func (c *compiler) instructions(e effect) []instruction {
	switch e := e.(type) {
	case *assign:
		return []instruction{c.assignment(e)}
	case *increment:
		if e.cell.size == 2 && !e.cell.grows {
			return c.instructions(set(e.cell, one))
		}
		return []instruction{{op: doIncrement, field: e.cell.field, value: uint64(e.cell.size - 1), operands: &operands{cells: []*cell{e.cell}}}}
	case *branch:
		then, otherwise := c.code(e.then), c.code(e.otherwise)
		if len(otherwise) > 0 {
			then = append(then, instruction{op: doJump, skip: len(otherwise)})
		}
		return append(c.under(e.condition, then), otherwise...)
	case *fail:
		return c.under(e.condition, []instruction{{op: doFail, value: uint64(e.fault)}})
	case *post:
		if ch := e.channel; ch.counters != nil && e.code.isConstant() {
			return []instruction{{op: doCount, field: ch.counters[e.code.low].field, value: uint64(e.code.low), operands: &operands{channel: ch}}}
		}
		return []instruction{{op: doPost, operands: &operands{channel: e.channel, value: c.evaluator(e.code)}}}
	case *act:
		return []instruction{{op: doAct, operands: &operands{pair: e.pair, action: e.action}}}
	case *ageQueue:
		return []instruction{{op: doAgeQueue, operands: &operands{channel: e.channel}}}
	}
	panic(unknown(e))
}

func (c *compiler) under(condition *term, code []instruction) []instruction {
	return append([]instruction{{op: doJumpUnless, skip: len(code), operands: &operands{check: c.check(condition)}}}, code...)
}

func (c *compiler) assignment(e *assign) instruction {
	switch to := e.cells[0].field; {
	case !e.index.isConstant():
	case e.value.isConstant():
		return instruction{op: doStore, field: field{word: to.word, mask: to.bits()}, value: uint64(e.value.low) << to.shift}
	case e.value.op == opLookup:
		return instruction{op: doLookup, field: to, operands: &operands{source: e.value.cell.field, table: e.value.table}}
	}
	return instruction{op: doAssign, operands: &operands{cells: e.cells, index: c.evaluator(e.index), value: c.evaluator(e.value)}}
}

// run has some effects on a state.
func (w *worker) run(code []instruction, s state) outcome {
	for i := 0; i < len(code); i++ {
		switch in := &code[i]; in.op {
		case doStore:
			s[in.word] = s[in.word]&^in.mask | in.value
		case doLookup:
			in.set(s, in.table[in.source.get(s)])
		case doAssign:
			in.cells[in.index(s)].set(s, in.operands.value(s))
		case doIncrement:
			if in.get(s) < int(in.value) {
				s[in.word] += in.unit()
			} else if in.cells[0].grows {
				return w.outgrow(in.cells[0])
			}
		case doJump:
			i += in.skip
		case doJumpUnless:
			if !in.check.holds(s) {
				i += in.skip
			}
		case doFail:
			if faults(in.value) == overflow {
				return overflowed
			}
			w.faults |= faults(in.value)
		case doCount:
			if s[in.word]&in.bits() == in.bits() || w.trace != nil {
				if w.post(s, in.channel, int(in.value)) != completed {
					return abandoned
				}
			} else {
				s[in.word] += in.unit()
			}
		case doPost:
			if w.post(s, in.channel, in.operands.value(s)) != completed {
				return abandoned
			}
		case doAct:
			if w.act(s, in.pair, in.action) != completed {
				return abandoned
			}
		case doAgeQueue:
			in.channel.ageQueue(s, int(w.Job.Network.Delay), w.unordered)
		default:
			panic(unknown(in.op))
		}
	}
	return completed
}

// outgrow notes that the search has to start again, with more room in a cell's family.
func (w *worker) outgrow(c *cell) outcome {
	w.mark(w.growthMark(c.family))
	return abandoned
}

// edges gives those of an action, from a node of a pair.
func (w *worker) edges(p *agentPair, n *pair.Node, a pair.Action) []pair.Edge {
	edges, known := n.Known(a)
	if known {
		return edges
	}
	var now pair.Moment
	if w.trace != nil {
		now = w.trace.momentOf(a)
	}
	edges, err := w.pairWorker.Edges(p.link, n, a, now)
	if err != nil {
		w.err = err
	}
	return edges
}

func (p *agentPair) node(s state) *pair.Node { return p.link.Node(p.number.get(s)) }

// setNode replaces a pair's node. A number that is too large is cut short: the search then starts again, at the end of
// the level.
func (m *Machine) setNode(s state, p *agentPair, from, to *pair.Node) {
	p.number.set(s, int(to.Number)&int(p.number.mask))
	for i, f := range p.factFields {
		f.set(s, int(to.FactWord(i)))
	}
	s[m.nodeHash] ^= from.Hash*p.weight ^ to.Hash*p.weight
}

func (w *worker) act(s state, p *agentPair, a pair.Action) outcome {
	from := p.node(s)
	edges := w.edges(p, from, a)
	if len(edges) == 0 {
		return abandoned
	}
	e := &edges[w.choices.Choose(len(edges))]
	w.setNode(s, p, from, e.To)
	w.faults |= faults(e.Faults)
	if w.trace != nil {
		w.trace.choose(p, e.Label)
	}
	return completed
}

func (w *worker) post(s state, ch *channel, code int) (result outcome) {
	switch {
	case ch.pair != nil:
		result = w.act(s, ch.pair, pair.Say(ch.side, code))
	case w.trying: // the packet makes no difference to the rest of the step, and must not outgrow its channel
	case ch.counters != nil:
		result = w.addOne(s, ch.counters[code])
	case ch.slots != nil && !ch.enqueue(s, code, w.unordered):
		result = w.outgrow(ch.slots[0])
	}
	if w.trace != nil && !w.trying {
		w.trace.post(ch, code)
	}
	return result
}

func (w *worker) addOne(s state, c *cell) outcome {
	if c.get(s) == c.size-1 {
		return w.outgrow(c)
	}
	s[c.word] += c.unit()
	return completed
}

// copyState is quicker than copy for the few words that a state has.
func copyState(to, from state) {
	if len(from) > 4 {
		copy(to, from)
		return
	}
	to = to[:len(from)]
	for i := 0; i < len(from); i++ {
		to[i] = from[i]
	}
}
