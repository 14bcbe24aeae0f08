package machine

import (
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
)

// outcome is how a list of effects ended.
type outcome uint8

const (
	completed outcome = iota
	overflowed
	abandoned // an utterance was impossible, or the search cannot go on
)

// run has some effects on a state.
func (w *worker) run(code []instruction, s cell.State) outcome {
	for i := 0; i < len(code); i++ {
		switch in := &code[i]; in.op {
		case doStore:
			s[in.Word] = s[in.Word]&^in.Mask | in.value
		case doLookup:
			in.Set(s, in.table[in.source.Get(s)])
		case doAssign:
			in.cells[in.index(s)].Set(s, in.operands.value(s))
		case doIncrement:
			if in.Get(s) < int(in.value) {
				s[in.Word] += in.Unit()
			} else if in.cells[0].Grows {
				return w.outgrow(in.cells[0])
			}
		case doJump:
			i += in.skip
		case doJumpUnless:
			if !in.check.Holds(s) {
				i += in.skip
			}
		case doFail:
			if ground.Faults(in.value) == ground.Overflow {
				return overflowed
			}
			w.faults |= ground.Faults(in.value)
		case doCount:
			if s[in.Word]&in.Bits() == in.Bits() || w.trace != nil {
				if w.post(s, in.channel, int(in.value)) != completed {
					return abandoned
				}
			} else {
				s[in.Word] += in.Unit()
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
			in.channel.AgeQueue(s, int(w.Job.Network.Delay), w.unordered)
		default:
			panic(term.Unknown(in.op))
		}
	}
	return completed
}

// outgrow notes that the search has to start again, with more room in a cell's family.
func (w *worker) outgrow(c *cell.Cell) outcome {
	w.mark(w.growthMark(c.Family))
	return abandoned
}

// edges gives those of an action, from a node of a pair.
func (w *worker) edges(p *ground.Pair, n *pair.Node, a pair.Action) []pair.Edge {
	edges, known := n.Known(a)
	if known {
		return edges
	}
	var now pair.Moment
	if w.trace != nil {
		now = w.trace.momentOf(a)
	}
	edges, err := w.pairWorker.Edges(p.Link, n, a, now)
	if err != nil {
		w.err = err
	}
	return edges
}

// setNode replaces a pair's node. A number that is too large is cut short: the search then starts again, at the end of
// the level.
func (m *Machine) setNode(s cell.State, p *ground.Pair, from *pair.Node, to *pair.Summary) {
	p.Number.Set(s, int(to.Number)&int(p.Number.Mask))
	for i, f := range p.FactFields {
		f.Set(s, int(p.Link.FactWord(to, i)))
	}
	s[m.NodeHash] ^= from.Hash*p.Weight ^ to.Hash*p.Weight
}

func (w *worker) act(s cell.State, p *ground.Pair, a pair.Action) outcome {
	from := p.Node(s)
	edges := w.edges(p, from, a)
	if len(edges) == 0 {
		return abandoned
	}
	e := &edges[w.choices.Choose(len(edges))]
	w.setNode(s, p, from, &e.To)
	w.faults |= ground.Faults(e.Faults)
	if w.trace != nil {
		w.trace.choose(p, e)
	}
	return completed
}

func (w *worker) post(s cell.State, ch *ground.Channel, code int) (result outcome) {
	switch {
	case ch.Pair != nil:
		result = w.act(s, ch.Pair, pair.Say(ch.Side, code))
	case w.trying: // the packet makes no difference to the rest of the step, and must not outgrow its channel
	case ch.Counters != nil:
		result = w.addOne(s, ch.Counters[code])
	case ch.Slots != nil && !ch.Enqueue(s, code, w.unordered):
		result = w.outgrow(ch.Slots[0])
	}
	if w.trace != nil && !w.trying {
		w.trace.post(ch, code)
	}
	return result
}

func (w *worker) addOne(s cell.State, c *cell.Cell) outcome {
	if c.Get(s) == c.Size-1 {
		return w.outgrow(c)
	}
	s[c.Word] += c.Unit()
	return completed
}
