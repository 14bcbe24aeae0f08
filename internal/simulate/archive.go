package simulate

import (
	"math/rand/v2"
	"slices"
)

// archive keeps the shortest known way to each situation that runs have met, so that later runs can go on from the
// rare ones. A situation is seen at three grains: one pair of agents, two pairs at once, and the whole state. The
// coarse ones stay few however many agents there are.
type archive struct {
	situations map[hash]*situation
	grains     [3][]*situation
}

// The grains.
const (
	onePair = iota
	twoPairs
	wholeState
)

type situation struct {
	state *sketched
	seen  int
}

// grainSize bounds the memory of a long simulation.
const grainSize = 30_000

// note records a step, and reports whether it led to a new situation or was a shorter way to a known one.
func (a *archive) note(from, to *sketched) (news bool) {
	views := to.views()
	all := slices.Sorted(slices.Values(views))
	var changed []hash
	for i, view := range views {
		if slices.Contains(changed, view) || view == from.view(i) {
			continue
		}
		changed = append(changed, view)
		news = a.meet(onePair, view, to) || news
		self, _ := slices.BinarySearch(all, view)
		for _, other := range slices.Compact(slices.Concat(all[:self], all[self+1:])) {
			news = a.meet(twoPairs, view+other, to) || news
		}
	}
	return a.meet(wholeState, to.whole(views), to) || news
}

func (a *archive) meet(grain int, h hash, s *sketched) (news bool) {
	h = h.with(grain)
	known := a.situations[h]
	switch {
	case known == nil:
		if len(a.grains[grain]) < grainSize {
			known = &situation{state: s, seen: 8 * (weight(s.State) - 1)} // or endless conversations would crowd out the rest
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
func (a *archive) rare(rng *rand.Rand) *sketched {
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
