package layout

import (
	"encoding/binary"
	"math/bits"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/search"
)

// Short reports whether a state is packed as its first two words.
func (l *Layout) Short() bool { return l.Sparse == 0 && l.Bytes <= search.ShortState }

// Pack writes over a buffer that has [Layout.PackedRoom].
func (l *Layout) Pack(buffer []byte, s cell.State) []byte {
	for i, word := range s[l.Sparse:l.Stored] {
		binary.LittleEndian.PutUint64(buffer[8*i:], word)
	}
	at := l.Bytes
	for i, word := range s[:l.Sparse] {
		for ; word != 0; word &= word - 1 {
			buffer[at] = byte(64*i + bits.TrailingZeros64(word))
			at++
		}
	}
	return buffer[:at]
}

// PackedRoom is the size of a buffer that any state can be packed into.
func (l *Layout) PackedRoom() int { return 8*l.Stored + 64*l.Sparse + 16 }

// Unpack gives a state its stored words.
func (l *Layout) Unpack(s cell.State, packed []byte) {
	dense := s[l.Sparse:l.Stored]
	last := len(dense) - 1
	for i := range dense[:last] {
		dense[i] = binary.LittleEndian.Uint64(packed[8*i:])
	}
	if tail := packed[8*last : l.Bytes]; cap(tail) >= 8 {
		dense[last] = binary.LittleEndian.Uint64(tail[:8]) & (1<<(8*len(tail)) - 1)
	} else {
		var word [8]byte
		copy(word[:], tail)
		dense[last] = binary.LittleEndian.Uint64(word[:])
	}
	for i := range l.Sparse {
		s[i] = 0
	}
	for _, bit := range packed[l.Bytes:] {
		s[bit/64] |= 1 << (bit % 64)
	}
}
