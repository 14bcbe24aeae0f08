package machine

import "github.com/sccheck/sccheck/internal/machine/ground"

// scannedWord is a word that has counters of packets that are looked for among its bits.
type scannedWord struct {
	word    int
	mask    uint64
	packets [64]scannedPacket // by bit
}

type scannedPacket struct {
	countedPacket
	bits uint64
	part int // among the scanned parts; -1 if it has none
}

type countedPacket struct {
	channel *ground.Channel
	code    int
}

// indexPackets has the counted packets that are in no part, or in one of their own, found from their bits.
func (m *Machine) indexPackets() {
	index := map[int]int{}
	add := func(p countedPacket, part int) {
		c := p.channel.Counters[p.code]
		if _, ok := index[c.Word]; !ok {
			index[c.Word], m.scanned = len(m.scanned), append(m.scanned, scannedWord{word: c.Word})
		}
		w := &m.scanned[index[c.Word]]
		w.mask |= c.Bits()
		for bit := range c.Width() {
			w.packets[int(c.Shift)+bit] = scannedPacket{p, c.Bits(), part}
		}
	}
	for _, p := range m.rest.packets {
		add(p, -1)
	}
	r := &m.rest
	r.packets, m.hasRest = nil, len(r.free)+len(r.probes)+len(r.crashes)+len(r.restarts)+len(r.queues)+len(r.pairs) > 0
	for i, p := range m.partsThat(true) {
		add(p.packets[0], i)
	}
}

// manyCounters is the number from which few of them are taken to be in use at a time.
const manyCounters = 64

// scansPackets reports whether it is quicker to find the packets that are in flight than to look at a part for each few.
// A proof machine is loath to, since it looks for ample steps only among the other parts.
func (m *Machine) scansPackets() bool {
	counters := 0
	for _, ch := range m.Channels {
		counters += len(ch.Counters)
	}
	return m.Sparse > 0 || counters >= manyCounters && !m.proof
}
