package sorts

// Holding says which values of a cell stand for elements.
type Holding struct {
	Mask   uint64 // the rest of a value is an age
	Values []HeldValue
}

// HeldValue is a value as its blank, plus a multiple of the position of each element that it has.
type HeldValue struct {
	Blank    uint64
	Elements []heldElement
}

type heldElement struct {
	Element, Stride int
	Axis            *Axis
}

// Add notes that one digit of the value is a position on an axis.
func (h *HeldValue) Add(a *Axis, position, stride int) {
	if e := a.Element(position); e >= 0 {
		h.Blank -= uint64(position * stride)
		h.Elements = append(h.Elements, heldElement{e, stride, a})
	}
}

// HoldingOf is for a cell whose value is a position on the axis. It gives nil if that has no elements.
func HoldingOf(a *Axis) *Holding {
	if a.Sort == nil {
		return nil
	}
	h := &Holding{Mask: 1<<63 - 1, Values: make([]HeldValue, a.Size)}
	for position := range h.Values {
		h.Values[position].Blank = uint64(position)
		h.Values[position].Add(a, position, 1)
	}
	return h
}
