package cell

// Field is where a cell lies among the words of a state.
type Field struct {
	Word  int
	Shift uint8
	Mask  uint64 // before it is shifted
}

func (f Field) Get(s State) int    { return int(s[f.Word] >> (f.Shift & 63) & f.Mask) }
func (f Field) Set(s State, v int) { s[f.Word] = s[f.Word]&^f.Bits() | uint64(v)<<(f.Shift&63) }
func (f Field) Unit() uint64       { return 1 << (f.Shift & 63) }
func (f Field) Bits() uint64       { return f.Mask << (f.Shift & 63) }

// State is the cells of a job, side by side: first those that are stored, then the facts of each pair's node and a
// hash of all the nodes, and then scratch space.
type State []uint64

// Copy is quicker than copy for the few words that a state has.
func Copy(to, from State) {
	if len(from) > 4 {
		copy(to, from)
		return
	}
	to = to[:len(from)]
	//lint:ignore S1001 the call of copy costs more than these few words
	for i := 0; i < len(from); i++ {
		to[i] = from[i]
	}
}

// Flip copies a state, with the bits that are set in a change inverted.
func Flip(to, from, change State) {
	to, from = to[:len(change)], from[:len(change)]
	for i, bits := range change {
		to[i] = from[i] ^ bits
	}
}
