package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
)

// Channel is the packets in flight from one agent to another. They are kept in one of three ways, or in none if the
// network is synchronous:
//   - in the node of their pair, if the two have commitments;
//   - as a count of each packet, if they have no order and no age;
//   - in a queue of slots. A slot holds 0, or 1 + a code and above that an age. Those in use come first: under
//     `unordered`, in descending order. So the first is always the oldest.
type Channel struct {
	*route
	Number   int
	From, To Agent
	Pair     *Pair
	Side     int          // of the sender in the pair
	Counters []*cell.Cell // by code
	Slots    []*cell.Cell
	AgeShift uint8

	Arrivals []*Arrival // by code, or else by kind
	byCode   bool
	Down     *cell.Cell // of the addressee; nil if it cannot crash
	Forever  bool       // it does not restart
}

func (ch *Channel) cells() []*cell.Cell {
	if ch.Pair != nil {
		return ch.Pair.Facts
	}
	return slices.Concat(ch.Counters, ch.Slots)
}

// ArrivalOf gives the index of a packet's arrival, or -1 for a repeat.
func (ch *Channel) ArrivalOf(code int) int {
	switch {
	case uint(code) >= uint(ch.Codes):
		return -1
	case ch.byCode:
		return code
	}
	return ch.KindAt(code)
}

// Enqueue fails if there is no free slot.
func (ch *Channel) Enqueue(s cell.State, code int, unordered bool) bool {
	i := len(ch.Slots) - 1
	if ch.Slots[i].Get(s) != 0 {
		return false
	}
	for ; i > 0; i-- {
		before := ch.Slots[i-1].Get(s)
		if before > 0 && (!unordered || before > code) {
			break
		}
		ch.Slots[i].Set(s, before)
	}
	ch.Slots[i].Set(s, 1+code)
	return true
}

// Dequeue takes out the packet in a slot, and closes the gap.
func (ch *Channel) Dequeue(s cell.State, i int) {
	for ; i+1 < len(ch.Slots); i++ {
		next := ch.Slots[i+1].Get(s)
		if next == 0 {
			break
		}
		ch.Slots[i].Set(s, next)
	}
	ch.Slots[i].Set(s, 0)
}

// CodeOf gives the code of the packet that a slot holds.
func (ch *Channel) CodeOf(slot int) int { return slot&(1<<ch.AgeShift-1) - 1 }

// AgeQueue stops an age at the network's delay. Only a packet to an agent that is down gets a tick after that.
func (ch *Channel) AgeQueue(s cell.State, delay int, unordered bool) {
	for _, c := range ch.Slots {
		if v := c.Get(s); v != 0 && v>>ch.AgeShift < delay {
			c.Set(s, v+1<<ch.AgeShift)
		}
	}
	if unordered {
		ch.SortQueue(s)
	}
}

// SortQueue puts the slots of an unordered channel back in order.
func (ch *Channel) SortQueue(s cell.State) {
	for i := 1; i < len(ch.Slots); i++ {
		v, k := ch.Slots[i].Get(s), i
		if v == 0 {
			return
		}
		for ; k > 0 && ch.Slots[k-1].Get(s) < v; k-- {
			ch.Slots[k].Set(s, ch.Slots[k-1].Get(s))
		}
		ch.Slots[k].Set(s, v)
	}
}
