package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/internal/rule"
)

// route is the packets that the agents of one role can send to those of another. A packet is a message with a value
// for each field that something reads, and is known by its code.
type route struct {
	Kinds []*packetKind
	Codes int // there is one more, for a repeat that its addressee will recognise, where that can happen
}

// packetKind is the codes of one message.
type packetKind struct {
	Message      *rule.Message
	first, codes int
	strides      []int         // of each field in a code; 0 if nothing reads it
	axes         []*sorts.Axis // of each field
}

func (r *route) kindOf(m *rule.Message) *packetKind {
	return r.Kinds[slices.IndexFunc(r.Kinds, func(k *packetKind) bool { return k.Message == m })]
}

// CanBeUnsayable reports whether some message of the route needs a referent or a copy.
func (r *route) CanBeUnsayable() bool {
	return slices.ContainsFunc(r.Kinds, func(k *packetKind) bool { return k.Message.Fallible() })
}

// KindAt gives the index of the kind that has a code.
func (r *route) KindAt(code int) int {
	return slices.IndexFunc(r.Kinds, func(k *packetKind) bool { return code < k.first+k.codes })
}

func (k *packetKind) code(positions []*term.Term) *term.Term {
	code := term.Constant(k.first)
	for i, position := range positions {
		code = term.Sum(code, term.Times(position, k.strides[i]))
	}
	return code
}

// positions gives the position of each field of a packet in its domain, and 0 for one that nothing reads.
func (k *packetKind) positions(code int) []int {
	positions := make([]int, len(k.strides))
	for i, stride := range k.strides {
		if stride > 0 {
			positions[i] = (code - k.first) / stride % k.axes[i].Size
		}
	}
	return positions
}

func (k *packetKind) values(code int) []int {
	values := k.positions(code)
	for i, f := range k.Message.With {
		values[i] = f.Domain.At(values[i])
	}
	return values
}

// newRoute makes the keys of a message's tokens the most significant digits of its code.
func (g *grounder) newRoute(from, to int) *route {
	r := &route{}
	for _, m := range usage.Messages(g.Program) {
		if m.Sender != from || m.Receiver != to {
			continue
		}
		k := &packetKind{Message: m, first: r.Codes, codes: 1, strides: make([]int, len(m.With))}
		for i, f := range m.With {
			k.axes = append(k.axes, g.Sorts.AxisAt(sorts.Site{Kind: sorts.MessageField, Subject: m.Index, Index: i}, f.Domain))
		}
		for _, keys := range []bool{false, true} {
			for i := len(m.With) - 1; i >= 0; i-- {
				if g.FieldsRead[[2]int{m.Index, i}] && usage.IsKey(m, i) == keys {
					k.strides[i], k.codes = k.codes, min(k.codes*k.axes[i].Size, maxPackets+1)
				}
			}
		}
		r.Kinds, r.Codes = append(r.Kinds, k), r.Codes+k.codes
	}
	if r.Codes > maxPackets {
		g.err = errPackets
	}
	return r
}

// holdingOfPackets is for the slots of a queue.
func holdingOfPackets(r *route, ageShift uint8) *sorts.Holding {
	symmetric := slices.ContainsFunc(r.Kinds, func(k *packetKind) bool {
		return slices.ContainsFunc(lists.UpTo(len(k.axes)), func(i int) bool { return k.strides[i] > 0 && k.axes[i].Sort != nil })
	})
	if !symmetric {
		return nil
	}
	h := &sorts.Holding{Mask: 1<<ageShift - 1, Values: make([]sorts.HeldValue, r.Codes+2)}
	for v := range h.Values {
		h.Values[v].Blank = uint64(v)
	}
	for _, k := range r.Kinds {
		for code := k.first; code < k.first+k.codes; code++ {
			for i, position := range k.positions(code) {
				if k.strides[i] > 0 {
					h.Values[1+code].Add(k.axes[i], position, k.strides[i])
				}
			}
		}
	}
	return h
}
