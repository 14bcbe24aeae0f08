package search

import (
	"errors"
	"slices"
)

// tally is what a rank has found by the end of a level.
type tally struct {
	Hits                          []hit
	Marks                         []bool
	Frontier, States, Transitions int
	Counters                      []int
}

// conclude ends a level. It traces a path to each goal that the level reached.
func (s *Search) conclude() error {
	s.store.advance(s.Depth + 1)
	own := tally{
		Hits: make([]hit, s.options.Goals), Marks: s.Marked, Counters: make([]int, s.options.Counters),
		Frontier: s.store.backlog(), States: s.store.count(), Transitions: s.transitions(),
	}
	for _, out := range s.sinks {
		own.merge(tally{Hits: out.goals, Marks: out.marks, Counters: out.counters})
		clear(out.goals)
	}
	tallies, err := gather(s.cluster, own)
	if err != nil {
		return err
	}
	all := tally{Hits: make([]hit, s.options.Goals), Marks: s.Marked, Counters: make([]int, s.options.Counters)}
	for _, t := range tallies {
		all.merge(t)
	}
	s.States, s.Transitions, s.Counters = all.States, all.Transitions, all.Counters
	for goal, h := range all.Hits {
		if h.Found && s.Paths[goal] == nil {
			s.Paths[goal], err = s.traceBack(h.Hash)
			if err != nil {
				return err
			}
		}
	}
	s.Frontier = all.Frontier
	return nil
}

func (t *tally) merge(other tally) {
	for i, h := range other.Hits {
		t.Hits[i].offer(h)
	}
	for i, marked := range other.Marks {
		t.Marks[i] = t.Marks[i] || marked
	}
	t.Frontier, t.States, t.Transitions = t.Frontier+other.Frontier, t.States+other.States, t.Transitions+other.Transitions
	for i, n := range other.Counters {
		t.Counters[i] += n
	}
}

// link is a state on a path, with the hint to its own parent.
type link struct {
	hit
	Parent hint
}

// traceBack gives the path to a state of the current level that goes through the least parent of each state.
func (s *Search) traceBack(hash uint64) (Path, error) {
	path := make(Path, s.Depth+1)
	at := link{Parent: hintOf(hash)}
	fits := func(h uint64) bool { return h == hash }
	for depth := s.Depth; depth >= 0; depth-- {
		links, err := gather(s.cluster, s.least(depth, at.Parent, fits))
		if err != nil {
			return nil, err
		}
		at = link{}
		for _, l := range links {
			if l.Found && (!at.Found || l.Hash < at.Hash) {
				at = l
			}
		}
		if !at.Found {
			return nil, errors.New("a state has lost its parent: the model is not deterministic")
		}
		path[depth] = at.Hash
		fits = func(uint64) bool { return slices.Contains(s.successors(), path[depth]) }
	}
	return path, nil
}

// least finds the state with the least hash among this rank's states of a level that have the hint and,
// once loaded, fit.
func (s *Search) least(depth int, want hint, fits func(hash uint64) bool) link {
	var best link
	for record, state := range s.store[want>>8].level(depth) {
		hash := s.sinks[0].load(state)
		if hintOf(hash) == want && (!best.Found || hash < best.Hash) && fits(hash) {
			best = link{hit{true, hash}, parentOf(record)}
		}
	}
	return best
}

func (s *Search) successors() []uint64 {
	var hashes []uint64
	out := s.sinks[0]
	out.probe, out.indirect = func(hash uint64) { hashes = append(hashes, hash) }, true
	_ = out.worker.Expand(out) // it has been expanded before, without an error
	out.probe, out.indirect = nil, out.ranks > 1
	return hashes
}
