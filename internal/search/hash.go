package search

import (
	"encoding/binary"
	"math/bits"
)

// Hash hashes bytes. Unlike hash/maphash it has no seed, so all processes agree, today and tomorrow.
func Hash(b []byte) uint64 {
	h := Mix(uint64(len(b)))
	for ; len(b) >= 8; b = b[8:] {
		h = Mix(h ^ binary.LittleEndian.Uint64(b))
	}
	var tail uint64
	for _, c := range b {
		tail = tail<<8 | uint64(c)
	}
	return Mix(Mix(h ^ tail))
}

// Mix spreads every bit of x over the whole result.
func Mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0x9e3779b97f4a7c15, 0xd6e8feb86659fd93)
	return hi ^ lo
}
