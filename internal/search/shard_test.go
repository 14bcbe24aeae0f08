package search

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// The states are alike on purpose: they differ in one late byte, or only in how many zeros they end with.
func TestShardIsAnExactSet(t *testing.T) {
	sizes := []int{0, 1, 7, 8, 14, 15, 16, 17, 127, 128, 300, chunkSize - slack - 4, chunkSize - 4, 3 * chunkSize}
	random := rand.New(rand.NewPCG(1, 2))
	var s store
	sh, parents := &s[0], map[string]hint{}
	for depth := range 6 {
		var want []string
		for range 20 {
			var batch []byte
			for range random.IntN(400) {
				choices := len(sizes)
				if random.IntN(50) > 0 {
					choices -= 3 // the huge ones are slow
				}
				state := make([]byte, sizes[random.IntN(choices)])
				if len(state) > 0 {
					state[len(state)-1-random.IntN(min(len(state), 9))] = byte(random.IntN(30))
				}
				parent := hint(random.Uint32())
				if least, known := parents[string(state)]; !known {
					parents[string(state)], want = parent, append(want, string(state))
				} else if parent < least && slices.Contains(want, string(state)) {
					parents[string(state)] = parent
				}
				batch = appendRecord(batch, parent, state)
			}
			sh.insert(append(batch, bytes.Repeat([]byte{0xff}, slack)...)[:len(batch)], 0)
		}
		s.advance(depth)
		if s.count() != len(parents) || s.backlog() != len(want) {
			t.Fatalf("depth %d has %d new states of %d, want %d of %d", depth, s.backlog(), s.count(), len(want), len(parents))
		}
		for i := range want {
			if state := sh.pop(); string(state) != want[i] {
				t.Fatalf("state %d at depth %d is not the one that was inserted", i, depth)
			}
		}
	}
	seen := 0
	for depth := range 6 {
		for record, state := range sh.level(depth) {
			if parentOf(record) != parents[string(state)] {
				t.Fatalf("a state at depth %d does not have the least parent of its own level", depth)
			}
			seen++
		}
	}
	if seen != len(parents) {
		t.Errorf("the levels have %d states, want %d", seen, len(parents))
	}
}
