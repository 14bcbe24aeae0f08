package machine

import (
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

func newRoom(symmetric bool) options {
	return options{Options: ground.Options{Symmetric: symmetric, Sizes: map[cell.Key]int{}}, numberWidths: map[int]int{}}
}

// cramped reports whether a search has run out of room.
func (m *Machine) cramped(found *search.Result) bool {
	return len(m.outnumbered())+len(m.outgrown(found)) > 0
}

// outnumbered lists the links that have more nodes than a state can tell apart.
func (m *Machine) outnumbered() []int {
	return slices.DeleteFunc(lists.UpTo(len(m.PairLinks)), func(i int) bool { return m.PairLinks[i].Nodes() <= 1<<m.numberWidth(i) })
}

func (m *Machine) outgrown(found *search.Result) []*cell.Family {
	return slices.DeleteFunc(slices.Clone(m.growing), func(f *cell.Family) bool { return !found.Marked[m.growthMark(f)] })
}

// makeRoom reports whether a search ran out of room. If so, it takes from the result what cannot be trusted, and
// notes in o what the next machine needs.
//
// How many nodes there are can depend on timing. So nothing is kept of a search that had too many.
func (m *Machine) makeRoom(found *search.Result, o options) bool {
	outnumbered, outgrown := m.outnumbered(), m.outgrown(found)
	for _, link := range outnumbered {
		o.numberWidths[link] = min(bits.Len(uint(m.PairLinks[link].Nodes()))+4, 32)
		outgrown = nil
	}
	for _, f := range outgrown {
		o.Sizes[f.Key] = f.NextSize()
	}
	if len(outnumbered)+len(outgrown) == 0 {
		return false
	}
	for goal, path := range found.Paths {
		if len(path) > found.Depth || len(outnumbered) > 0 && found.Stopped == nil { // the last level was not expanded in full
			found.Paths[goal] = nil
		}
	}
	found.Exhaustive = false
	return true
}

// isOneBarePair reports whether a job has two agents and no variables, and so little state beyond their pair's.
func isOneBarePair(j *job.Job) bool {
	return len(j.Roles) == 2 && j.Roles[0].Count+j.Roles[1].Count == 2 && len(j.Variables) == 0
}

// wouldGainByCarrying reports whether a lone pair's nodes take most of a search's memory. Each takes that of ten states.
func (m *Machine) wouldGainByCarrying(found *search.Result) bool {
	return len(m.Pairs) == 1 && m.carried == nil && 4*m.Pairs[0].Link.Nodes() > found.States
}

// numberWidth is the bits for the number of a link's node. A lone pair may well have as many nodes as the job has states.
func (m *Machine) numberWidth(link int) int {
	switch {
	case m.traced:
		return 32
	case len(m.Pairs) == 1:
		return max(m.numberWidths[link], 24)
	}
	// Each tick of a window makes more nodes, and they would be found too many only deep in the search.
	return max(m.numberWidths[link], min(8+bits.Len(uint(m.PairLinks[link].LongestWindow()/4)), 24))
}
