package repair

import (
	"cmp"
	"math/bits"
	"slices"
)

// Once a repair is in hand, at most this many more candidates are searched for others of its size.
const afterthoughts = 25

// blocksRun reports whether an edit keeps a run from being a fault.
func (e *edit) blocksRun(r *run) bool {
	if e.conjunct != nil {
		return e.conjunct.stops(r)
	}
	return !r.recursIn(e.job)
}

// blocked gives the known faults of the base job that an edit blocks.
func (s *search) blocked(e *edit) bitSet {
	for ; e.judged < len(s.faults); e.judged++ {
		if e.blocksRun(s.faults[e.judged]) {
			e.blocks.add(e.judged)
		}
	}
	return e.blocks
}

// blocksAll stops at the first fault that gets through, since most edits block none.
func (s *search) blocksAll(e *edit) bool {
	for ; e.blocks.count() == e.judged && e.judged < len(s.faults); e.judged++ {
		if e.blocksRun(s.faults[e.judged]) {
			e.blocks.add(e.judged)
		}
	}
	return e.blocks.count() == len(s.faults)
}

func (e *edit) spoils() bitSet {
	if e.conjunct == nil {
		return nil // it is not known, and there are few enough to try them all first
	}
	return e.conjunct.spoils
}

// ranked puts first the edits that seem to keep the most behaviour, and of those the plainest.
func ranked(edits []*edit) []*edit {
	forbidden := func(e *edit) int {
		if e.conjunct == nil {
			return -1
		}
		return e.conjunct.forbids.count()
	}
	return slices.SortedStableFunc(slices.Values(edits), func(a, b *edit) int {
		return cmp.Or(a.spoils().count()-b.spoils().count(), forbidden(a)-forbidden(b), a.cost-b.cost)
	})
}

// outdoes reports whether the other edit is at best a harsher form of this one.
func (e *edit) outdoes(other *edit) bool {
	if e.conjunct == nil || other.conjunct == nil {
		return e.conjunct == other.conjunct && e.Key == other.Key && e.Key != "network.reliable"
	}
	return e.move == other.move && e.conjunct.forbids.within(other.conjunct.forbids)
}

// restates reports whether a conjunct rules out all that a changed number does. It then says the same less plainly, as in
// `age(pay) > 4 and age(pay) > 6`.
func (s *search) restates(e, found *edit) bool {
	if e.conjunct == nil || found.conjunct != nil || !found.renumbers {
		return false
	}
	ruledOut := s.spoilsOfFirst(found)
	return ruledOut != 0 && ruledOut&^s.spoilsOfFirst(e) == 0
}

// quota says when enough has been tried.
type quota struct {
	*search
	repairs  int // at the start
	searched int // when the first new repair was found, or -1
}

func (s *search) quota() *quota { return &quota{s, len(s.Repairs), -1} }

func (q *quota) met() bool {
	found := len(q.Repairs) - q.repairs
	if found > 0 && q.searched < 0 {
		q.searched = q.Searched
	}
	return q.ctx.Err() != nil || found >= enough || found > 0 && q.Searched-q.searched >= afterthoughts
}

// lookalike is equal for conjuncts that no known run tells apart.
type lookalike struct {
	*vocabulary
	forbids, blocks string
}

func (s *search) trySingles(edits []*edit) {
	const chances = 3 // for each set of lookalikes
	var repairs, hollows []*edit
	failures, q := map[lookalike]int{}, s.quota()
	for _, e := range ranked(edits) {
		outdone := func(better *edit) bool { return better.outdoes(e) }
		restated := func(found *edit) bool { return s.restates(e, found) }
		if q.met() {
			return
		}
		if !s.blocksAll(e) || slices.ContainsFunc(repairs, outdone) || slices.ContainsFunc(repairs, restated) {
			continue
		}
		if e.conjunct != nil {
			like := lookalike{vocabulary: e.conjunct.vocabulary, forbids: e.conjunct.forbids.key()}
			e.hollow = slices.ContainsFunc(hollows, outdone)
			failures[like]++
			if e.hollow || failures[like] > chances {
				continue
			}
		}
		o := s.try(candidate{e})
		e.hollow, e.refutedBy = o.hollow, o.fault
		switch {
		case o.repairs:
			repairs = append(repairs, e)
		case o.hollow && e.conjunct != nil && e.conjunct.forbids.count() > 0:
			hollows = append(hollows, e)
		}
	}
}

// tryPairs goes in rounds, because each fault that it learns of changes which pairs are worth trying.
func (s *search) tryPairs(edits []*edit) {
	const round = 16
	edits = ranked(edits)
	var repairs []candidate
	tried, q := map[[2]*edit]bool{}, s.quota()
	for !q.met() {
		pairs := s.coveringPairs(edits, func(c candidate) bool {
			return tried[[2]*edit(c)] || slices.ContainsFunc(repairs, c.outdoneBy)
		})
		if len(pairs) == 0 {
			return
		}
		for _, c := range pairs[:min(len(pairs), round)] {
			if q.met() || !s.covers(c[0], c[1]) || slices.ContainsFunc(repairs, c.outdoneBy) {
				continue
			}
			tried[[2]*edit(c)] = true
			o := s.try(c)
			if o.repairs {
				repairs = append(repairs, c)
			}
			if o.hollow {
				s.blame(c, edits)
			}
		}
	}
}

// blame finds which conjunct of a hollow pair is hollow alone, so that no other pair has it or a harsher form of it.
func (s *search) blame(c candidate, edits []*edit) {
	for _, e := range c {
		if e.conjunct == nil || e.vetted {
			continue
		}
		e.vetted = true
		if s.isHollow(candidate{e}) {
			for _, other := range edits {
				other.hollow = other.hollow || e.outdoes(other)
			}
		}
	}
}

func (c candidate) outdoneBy(better candidate) bool {
	return better[0].outdoes(c[0]) && better[1].outdoes(c[1]) || better[0].outdoes(c[1]) && better[1].outdoes(c[0])
}

// coveringPairs lists the pairs that block every known fault between them, the most promising first.
func (s *search) coveringPairs(edits []*edit, skip func(candidate) bool) []candidate {
	useful := s.representatives(edits)
	var pairs []candidate
	for i, a := range useful {
		for _, b := range useful[i+1:] {
			if s.ctx.Err() == nil && s.covers(a, b) && !skip(candidate{a, b}) {
				pairs = append(pairs, candidate{a, b})
			}
		}
	}
	spoiled := func(c candidate) int { return bits.OnesCount64(s.spoilsOfFirst(c[0]) | s.spoilsOfFirst(c[1])) }
	slices.SortStableFunc(pairs, func(a, b candidate) int { return cmp.Or(spoiled(a)-spoiled(b), a.cost()-b.cost()) })
	return pairs
}

// spoilsOfFirst gives which of the first 64 sample runs an edit rules out. A replacement has to replay them to know.
func (s *search) spoilsOfFirst(e *edit) uint64 {
	if e.conjunct != nil {
		return e.conjunct.spoils.word(0)
	}
	if e.replayed == nil {
		e.replayed = bitSet{0}
		for i, sample := range s.samples[:min(len(s.samples), 64)] {
			if _, err := sample.replay(e.job); err != nil {
				e.replayed.add(i)
			}
		}
	}
	return e.replayed.word(0)
}

// representatives keeps the replacements, and the best few of the conjuncts that block the same faults of one move.
func (s *search) representatives(ranked []*edit) []*edit {
	const few = 2
	seen := map[lookalike]int{}
	return slices.DeleteFunc(slices.Clone(ranked), func(e *edit) bool {
		if e.conjunct == nil || e.hollow || s.ctx.Err() != nil {
			return e.conjunct != nil
		}
		blocks := slices.Clone(s.blocked(e))
		for i, r := range s.refutations[:min(len(s.refutations), sampleFaults)] {
			if e.conjunct.stops(r) {
				blocks.add(len(s.faults) + i)
			}
		}
		like := lookalike{vocabulary: e.conjunct.vocabulary, blocks: blocks.key()}
		seen[like]++
		return len(blocks) == 0 || seen[like] > few
	})
}

// covers reports whether two edits go together, and block all that is known to get past either.
func (s *search) covers(a, b *edit) bool {
	if a.conjunct == nil && b.conjunct == nil && a.Key == b.Key {
		return false
	}
	helps := func(e, other *edit) bool {
		return e.conjunct == nil || !e.hollow && !other.hollow && (other.refutedBy == nil || e.conjunct.stops(other.refutedBy))
	}
	return s.blocked(a).countWith(s.blocked(b)) == len(s.faults) && helps(a, b) && helps(b, a)
}
