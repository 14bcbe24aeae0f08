package machine

// The operations on a channel's slots. See [channel] for what a slot holds.

// enqueue fails if there is no free slot.
func (ch *channel) enqueue(s state, code int, unordered bool) bool {
	i := len(ch.slots) - 1
	if ch.slots[i].get(s) != 0 {
		return false
	}
	for ; i > 0; i-- {
		before := ch.slots[i-1].get(s)
		if before > 0 && (!unordered || before > code) {
			break
		}
		ch.slots[i].set(s, before)
	}
	ch.slots[i].set(s, 1+code)
	return true
}

func (ch *channel) dequeue(s state, i int) {
	for ; i+1 < len(ch.slots); i++ {
		next := ch.slots[i+1].get(s)
		if next == 0 {
			break
		}
		ch.slots[i].set(s, next)
	}
	ch.slots[i].set(s, 0)
}

func (ch *channel) codeOf(slot int) int { return slot&(1<<ch.ageShift-1) - 1 }

// ageQueue stops an age at the network's delay. Only a packet to an agent that is down gets a tick after that.
func (ch *channel) ageQueue(s state, delay int, unordered bool) {
	for _, c := range ch.slots {
		if v := c.get(s); v != 0 && v>>ch.ageShift < delay {
			c.set(s, v+1<<ch.ageShift)
		}
	}
	if unordered {
		ch.sortQueue(s)
	}
}

func (ch *channel) sortQueue(s state) {
	for i := 1; i < len(ch.slots); i++ {
		v, k := ch.slots[i].get(s), i
		if v == 0 {
			return
		}
		for ; k > 0 && ch.slots[k-1].get(s) < v; k-- {
			ch.slots[k].set(s, ch.slots[k-1].get(s))
		}
		ch.slots[k].set(s, v)
	}
}
