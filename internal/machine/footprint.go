package machine

import (
	"math/bits"
	"slices"
)

// footprint is a set of the bits of a state.
type footprint []uint64

func (f footprint) add(at field) {
	if at.word < len(f) { // or else it is scratch
		f[at.word] |= at.bits()
	}
}

func (f footprint) addCells(cells ...*cell) {
	for _, c := range cells {
		if c != nil && c.live {
			f.add(c.field)
		}
	}
}

func (f footprint) addPair(p *agentPair) {
	f.add(p.number)
	for _, at := range p.factFields {
		f.add(at)
	}
}

func (f footprint) union(other footprint) footprint {
	both := slices.Clone(f)
	for i, word := range other {
		both[i] |= word
	}
	return both
}

func (f footprint) meets(other footprint) bool {
	for i, word := range other {
		if f[i]&word != 0 {
			return true
		}
	}
	return false
}

func (f footprint) covers(other footprint) bool { return slices.Equal(f, f.union(other)) }

func (f footprint) has(at field) bool { return at.word < len(f) && f[at.word]&at.bits() != 0 }

func (f footprint) size() (n int) {
	for _, word := range f {
		n += bits.OnesCount64(word)
	}
	return n
}

// extractor gathers some bits of a state into one word, by rotating each word until its bits fall in a gap.
type extractor []rotation

type rotation struct {
	word, by int
	mask     uint64
}

// newExtractor keeps some bits of the result free. It fails if it finds no gap for a word.
func newExtractor(f footprint, free uint64) (e extractor, ok bool) {
	taken := free
	for word, mask := range f {
		if mask == 0 {
			continue
		}
		by := 0
		for by < 64 && bits.RotateLeft64(mask, by)&taken != 0 {
			by++
		}
		if by == 64 {
			return nil, false
		}
		e, taken = append(e, rotation{word, by, mask}), taken|bits.RotateLeft64(mask, by)
	}
	return e, true
}

func (e extractor) of(s state) (key uint64) {
	for i := range e {
		key |= bits.RotateLeft64(s[e[i].word]&e[i].mask, e[i].by)
	}
	return key
}
