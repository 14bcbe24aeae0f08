package simulate

import (
	"math/rand/v2"
	"slices"

	"github.com/sccheck/sccheck/world"
)

// archive keeps the shortest known way to each situation that runs have met, so that later runs can go on from the
// rare ones. A situation is seen at three grains: one pair of agents, two pairs at once, and the whole state. The
// coarse ones stay few however many agents there are.
type archive struct {
	situations map[hash]*situation
	grains     [3][]*situation
}

type situation struct {
	state *world.State
	seen  int
}

// grainSize bounds the memory of a long simulation.
const grainSize = 30_000

// note records a step, and reports whether it led to a new situation or was a shorter way to a known one.
func (a *archive) note(from, to spot) (news bool) {
	var all []hash
	for _, sk := range to.sketches {
		all = append(all, sk.hash)
	}
	slices.Sort(all)
	var changed []hash
	for i, sk := range to.sketches {
		if sk.hash == from.sketches[i].hash || slices.Contains(changed, sk.hash) {
			continue
		}
		changed = append(changed, sk.hash)
		news = a.meet(0, sk.hash, to.State) || news
		self, _ := slices.BinarySearch(all, sk.hash)
		for _, other := range slices.Compact(slices.Concat(all[:self], all[self+1:])) {
			news = a.meet(1, sk.hash+other, to.State) || news
		}
	}
	return a.meet(2, to.whole(), to.State) || news
}

func (a *archive) meet(grain int, h hash, s *world.State) (news bool) {
	h = h.with(grain)
	known := a.situations[h]
	switch {
	case known == nil:
		if len(a.grains[grain]) < grainSize {
			known = &situation{state: s, seen: 8 * (weight(s) - 1)} // or endless conversations would crowd out the rest
			a.situations[h], a.grains[grain] = known, append(a.grains[grain], known)
		}
		return true
	case s.Len() < known.state.Len():
		known.state, known.seen = s, known.seen/2
		return true
	}
	known.seen++
	return false
}

// rare picks a state that few runs have passed through, or gives nil.
func (a *archive) rare(rng *rand.Rand) *world.State {
	grain := a.grains[rng.IntN(len(a.grains))]
	if len(grain) == 0 {
		return nil
	}
	best := grain[rng.IntN(len(grain))]
	for range rng.IntN(8) {
		if other := grain[rng.IntN(len(grain))]; other.seen < best.seen {
			best = other
		}
	}
	best.seen += 2
	return best.state
}
