package cell

import "math/bits"

// Extractor gathers some bits of a state into one word, by rotating each word until its bits fall in a gap.
type Extractor []rotation

type rotation struct {
	word, by int
	mask     uint64
}

// NewExtractor keeps some bits of the result free. It fails if it finds no gap for a word.
func NewExtractor(f Footprint, free uint64) (e Extractor, ok bool) {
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

// Of gives a word that is equal for two states just if they agree on the bits.
func (e Extractor) Of(s State) (key uint64) {
	for i := range e {
		key |= bits.RotateLeft64(s[e[i].word]&e[i].mask, e[i].by)
	}
	return key
}
