package simulate

import (
	"math"
	"slices"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// explorer makes the random runs of one job.
type explorer struct {
	*simulation
	start   *sketched
	budget  budget
	longest int // the most effort that one run takes
	styles  *rapid.Generator[*Style]
	drawn   []*Style
	archive archive
	targets []*target

	made  map[string]bool // moves
	ended bool            // a run has come to a final state

	effort   int // steps, each weighed by the length of the records that it reads
	lastNews int // the effort when a run last met something new
	forced   int // steps that cost no effort, since there was no other to take

	unfinished *sketched // the end of the longest run that was cut short, until a later one has finished it
	resumed    int       // the effort that went into finishing runs
	deepest    int       // the most steps in a run
}

func (s *simulation) newExplorer(start *world.State) *explorer {
	j := start.Job()
	x := &explorer{
		simulation: s, start: sketchStart(start), budget: budgetFor(j), longest: Longest(j), styles: Styles(j),
		archive: archive{situations: map[hash]*situation{}}, made: map[string]bool{},
	}
	for _, p := range j.Properties {
		if s.Wanted == nil || s.Wanted(p) {
			x.targets = append(x.targets, &target{property: p})
		}
	}
	x.look(start)
	return x
}

func (x *explorer) target(name string) *target {
	if i := slices.IndexFunc(x.targets, func(t *target) bool { return t.property.Name == name }); i >= 0 {
		return x.targets[i]
	}
	return nil
}

// explore makes a number of runs. On a budget, it also stops when that is spent or nothing new turns up.
func (x *explorer) explore(runs int, onBudget bool) {
	limit := math.MaxInt
	if onBudget {
		limit = x.budget.steps / max(x.Share, 1)
	}
	for range runs {
		stale := onBudget && x.effort > 4_000+3*x.lastNews
		if stale || x.effort >= limit || x.stopped() || len(x.targets) == 0 {
			break
		}
		x.nextRun(limit)
		x.Result.Runs++
		if x.Progress != nil {
			x.Progress(x.Result.Runs)
		}
		for _, t := range x.targets {
			// A long simulation may well end at a timeout, which leaves no time for shrinking.
			if !onBudget && x.effort > x.budget.steps && !t.shrunk {
				x.shrink(t)
			}
		}
	}
	x.States += len(x.archive.grains[wholeState])
}

// nextRun gives up to half of all effort to finishing a long run. Most of the others go on from a rare situation.
func (x *explorer) nextRun(limit int) {
	before := x.effort
	if x.unfinished != nil && 2*x.resumed < x.effort {
		from := x.unfinished
		x.unfinished = nil
		x.run(from, true, limit)
		x.resumed += x.effort - before
		return
	}
	x.run(x.origin(), x.rng.IntN(4) == 0, limit)
}

// run makes one run. Unless it is to be finished, it ends once only bystanders have anything left to do.
func (x *explorer) run(at *sketched, finish bool, limit int) {
	x.effort++
	style, restyles := x.style(), x.rng.IntN(2) == 0
	for limit = min(limit, x.effort+x.longest); x.effort <= limit && !x.stopped(); {
		if restyles && x.rng.IntN(8) == 0 {
			style = x.style()
		}
		next := x.advance(at, style, finish)
		if !x.ended && (next == nil || !obliged(next.Event())) {
			x.ended = at.Final()
		}
		if next == nil {
			return
		}
		at = next
		x.deepest = max(x.deepest, at.Len())
	}
	if at.Len() == x.deepest && x.ctx.Err() == nil {
		x.unfinished = at
	}
}

// obliged reports whether a step made a move that had to be made, so that the state before it was not final.
func obliged(e world.Event) bool { return e.Move != nil && e.Move.Urgency != job.Optional }

// advance takes a step, or gives nil if the run is over.
func (x *explorer) advance(at *sketched, style *Style, finish bool) *sketched {
	openings := at.openings()
	forced := len(openings) == 1
	if !finish && at.soonest() == 0 {
		openings = slices.DeleteFunc(openings, style.hasBystander)
	}
	for next := range style.steps(x.rng, at.State, openings) {
		event := next.Event()
		if event.Move != nil {
			x.made[event.Move.Name] = true
		}
		x.look(next)
		if event.Overflow != nil { // a dead end, so the run takes another step in its place
			x.effort++
			continue
		}
		cost := weight(next)
		if event.Step.Kind == world.Tick {
			var extra int
			next, extra = x.wait(next, at.soonest())
			cost += extra
		}
		later, steps := at.then(next), next.Len()-at.Len()
		x.Transitions += steps
		news := x.archive.note(at, later)
		if forced && news && x.forced < x.budget.forced/max(x.Share, 1) {
			x.forced += steps
		} else {
			x.effort += cost
		}
		if news {
			x.lastNews = x.effort
		}
		return later
	}
	return nil
}

// wait often follows a tick in a long wait with more, mostly up to the last moments before something ends, since a run
// would seldom get there one choice at a time. It also gives the effort of those.
func (x *explorer) wait(s *world.State, soonest int) (later *world.State, effort int) {
	if soonest <= 4 || x.rng.IntN(2) == 0 {
		return s, 0
	}
	more := soonest - 2 - x.rng.IntN(2)
	if x.rng.IntN(4) == 0 {
		more = x.rng.IntN(more)
	}
	cost, later := tickCost(s), s
	for range min(more, 16*x.longest/cost) {
		next, err := later.Apply(world.Step{Kind: world.Tick})
		if err != nil || x.stopped() {
			break
		}
		later = next
	}
	return later, (later.Len() - s.Len()) * cost / 16
}

// style is often one that was used before, since drawing one costs as much as a short run.
func (x *explorer) style() *Style {
	if i := x.rng.IntN(len(x.drawn) + 300); i < len(x.drawn) {
		return x.drawn[i]
	}
	x.drawn = append(x.drawn, x.styles.Example(int(x.rng.Int32())))
	return x.drawn[len(x.drawn)-1]
}

func (x *explorer) origin() *sketched {
	s := x.archive.rare(x.rng)
	if s == nil || x.rng.IntN(4) == 0 {
		return x.start
	}
	for s.earlier != nil && x.rng.IntN(2) == 0 {
		s = s.earlier
	}
	return s
}

func (x *explorer) look(s *world.State) {
	for _, t := range x.targets {
		if s.Shows(t.property) && (s.Len() == 0 || !s.Previous().Shows(t.property)) {
			t.keep(s)
		}
	}
}

// missing reports whether some property of a kind has no run yet.
func (x *explorer) missing(kind func(*job.Property) bool) bool {
	return slices.ContainsFunc(x.targets, func(t *target) bool { return t.best() == nil && kind(t.property) })
}

func anyKind(*job.Property) bool { return true }

func (x *explorer) shrinkAll() {
	for _, t := range x.targets {
		x.shrink(t)
	}
}

func (x *explorer) shrink(t *target) {
	if len(t.finds) == 0 {
		return
	}
	best := (&shrinker{explorer: x, property: t.property}).shortest(t.finds)
	t.finds, t.shrunk = []find{{best, ingredients(best)}}, t.shrunk || x.ctx.Err() == nil
}
