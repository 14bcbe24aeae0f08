package simulate

import (
	"math"
	"slices"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// hunt makes the random runs of one job.
type hunt struct {
	*simulation
	start    *world.State
	budget   budget
	longest  int // the most effort that one run takes
	styles   *rapid.Generator[*Style]
	drawn    []*Style
	sketcher *sketcher
	archive  archive
	quarries []*quarry

	made  map[string]bool // moves
	ended bool            // a run has come to a final state

	effort   int // steps, each weighed by the length of the records that it reads
	lastNews int // the effort when a run last met something new
}

func (s *simulation) newHunt(start *world.State) *hunt {
	j := start.Job()
	h := &hunt{
		simulation: s, start: start, budget: budgetFor(j), longest: Longest(j), styles: Styles(j), sketcher: newSketcher(j),
		archive: archive{situations: map[hash]*situation{}}, made: map[string]bool{},
	}
	for _, p := range j.Properties {
		if s.Wanted == nil || s.Wanted(p) {
			h.quarries = append(h.quarries, &quarry{property: p})
		}
	}
	h.look(start)
	return h
}

func (h *hunt) quarry(name string) *quarry {
	if i := slices.IndexFunc(h.quarries, func(q *quarry) bool { return q.property.Name == name }); i >= 0 {
		return h.quarries[i]
	}
	return nil
}

// pursue makes a number of runs. If it is thrifty, it also stops when the budget is spent or nothing new turns up.
func (h *hunt) pursue(runs int, thrifty bool) {
	limit := math.MaxInt
	if thrifty {
		limit = h.budget.steps / max(h.Share, 1)
	}
	for range runs {
		stale := thrifty && h.effort > 4_000+3*h.lastNews
		if stale || h.effort >= limit || h.ctx.Err() != nil || len(h.quarries) == 0 {
			break
		}
		h.run(limit)
		if h.Result.Runs++; h.Progress != nil {
			h.Progress(h.Result.Runs)
		}
		for _, q := range h.quarries {
			// A long simulation may well end at a timeout, which leaves no time for shrinking.
			if !thrifty && h.effort > h.budget.steps && !q.shrunk {
				h.shrink(q)
			}
		}
	}
	h.States += len(h.archive.grains[2])
}

// run makes one run. Most go on from a rare situation, and some change their style on the way.
func (h *hunt) run(limit int) {
	h.effort++
	at := h.sketcher.spot(h.origin(), spot{})
	style, fickle, finishes := h.style(), h.rng.IntN(2) == 0, h.rng.IntN(4) == 0
	for limit = min(limit, h.effort+h.longest); h.effort <= limit && h.ctx.Err() == nil; {
		steps, atRest := at.steps()
		h.ended = h.ended || atRest && at.Final()
		if len(steps) == 0 {
			return
		}
		if fickle && h.rng.IntN(8) == 0 {
			style = h.style()
		}
		step := steps[style.Pick(h.rng, steps, at.Event().Step)]
		if atRest && !finishes && style.sidelines(step) {
			return
		}
		next := h.sketcher.spot(h.take(at, step), at)
		h.Transitions += next.Len() - at.Len()
		h.effort += weight(next.State)
		h.made[step.Move] = true
		if h.archive.note(at, next) {
			h.lastNews = h.effort
		}
		h.look(next.State)
		at = next
	}
}

// take takes a step. A tick in a long wait is often followed by more, mostly up to the last moments before something
// ends, since a run would seldom get there one choice at a time.
func (h *hunt) take(at spot, step world.Step) *world.State {
	s := Must(at.Apply(step))
	if step.Kind != world.Tick || at.soonest() <= 4 || h.rng.IntN(2) == 0 {
		return s
	}
	more := at.soonest() - 2 - h.rng.IntN(2)
	if h.rng.IntN(4) == 0 {
		more = h.rng.IntN(more)
	}
	cost := tickCost(s)
	for range min(more, 16*h.longest/cost) {
		later, err := s.Apply(step)
		if err != nil || h.ctx.Err() != nil {
			break
		}
		s = later
	}
	h.effort += (s.Len() - at.Len()) * cost / 16
	return s
}

// tickCost is in sixteenths of a step. A tick is cheap, unless it has to try the moves that could forbid it.
func tickCost(s *world.State) int {
	urgent := func(m *job.Move) bool { return m.Urgency == job.Timely || m.Urgency == job.Immediate }
	if !slices.ContainsFunc(s.Job().Moves, urgent) {
		return 1
	}
	longest := 0
	for _, pair := range s.Pairs() {
		longest = max(longest, len(pair.Records[0].History), len(pair.Records[1].History))
	}
	return 8 * rereading(longest)
}

// weight is what the last step cost, in steps of a short conversation. The literal model rereads a whole record for
// each reply in it.
func weight(s *world.State) int {
	step := s.Event().Step
	return rereading(len(s.Record(step.Agent, step.Peer).History))
}

func rereading(history int) int { return 1 + history*history/40 }

// style is often one that was used before, since drawing one costs as much as a short run.
func (h *hunt) style() *Style {
	if i := h.rng.IntN(len(h.drawn) + 300); i < len(h.drawn) {
		return h.drawn[i]
	}
	h.drawn = append(h.drawn, h.styles.Example(int(h.rng.Int32())))
	return h.drawn[len(h.drawn)-1]
}

func (h *hunt) origin() *world.State {
	s := h.archive.rare(h.rng)
	if s == nil || h.rng.IntN(4) == 0 {
		return h.start
	}
	for s.Len() > 0 && h.rng.IntN(2) == 0 {
		s = s.Previous()
	}
	return s
}

func (h *hunt) look(s *world.State) {
	for _, q := range h.quarries {
		if s.Shows(q.property) && (s.Len() == 0 || !s.Previous().Shows(q.property)) {
			q.keep(s)
		}
	}
}

func (h *hunt) foundAll() bool {
	return !slices.ContainsFunc(h.quarries, func(q *quarry) bool { return q.best() == nil })
}

func (h *hunt) shrinkAll() {
	for _, q := range h.quarries {
		h.shrink(q)
	}
}

func (h *hunt) shrink(q *quarry) {
	if len(q.finds) == 0 {
		return
	}
	best := (&shrinker{hunt: h, property: q.property}).shortest(q.finds)
	q.finds, q.shrunk = []find{{best, plot(best)}}, q.shrunk || h.ctx.Err() == nil
}
