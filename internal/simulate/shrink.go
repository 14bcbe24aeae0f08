package simulate

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// shrinker shortens runs that show one property. Whatever it gives has been run on the model and shows the property.
type shrinker struct {
	*hunt
	property *job.Property
	fuel     int // steps that it may still try
}

// shortest makes the most of the finds. A short run has few variations, so it gets less fuel.
func (s *shrinker) shortest(finds []find) *world.State {
	best := finds[0].end
	s.fuel = min(s.budget.steps/4+4*best.Len()*best.Len(), s.budget.cutting)
	for _, f := range finds {
		if end := s.trier().Cut(f.end); end.Len() < best.Len() {
			best = end
		}
	}
	for _, improve := range []func(*world.State) *world.State{s.reorder, s.vary} {
		s.fuel = min(s.budget.steps/4, 20*best.Len()*best.Len())
		best = improve(best)
	}
	s.fuel = s.budget.cutting
	end := s.start
	for _, cue := range tidy(s.trier().Calm(best)) {
		end = Must(end.Apply(cue.Step))
	}
	return end
}

func (s *shrinker) trier() Trier { return Trier{s.replay, s.spent} }

func (s *shrinker) spent() bool { return s.fuel <= 0 || s.ctx.Err() != nil }

// apply gives the state after a step, or nil.
func (s *shrinker) apply(at *world.State, step world.Step) *world.State {
	s.fuel--
	next, _ := at.Apply(step)
	return next
}

func (s *shrinker) replay(script Script, limit int) *world.State {
	return s.resume(s.start, script, Numbers{}, limit)
}

// resume follows a script as far as it can, and gives the first state that shows the property in fewer steps than
// limit, or nil.
func (s *shrinker) resume(at *world.State, script Script, numbers Numbers, limit int) *world.State {
	shown := at.Shows(s.property)
	for _, cue := range script {
		if shown || at.Len() >= limit || s.spent() {
			break
		}
		for _, step := range numbers.Readings(cue) {
			if next := s.apply(at, step); next != nil {
				at, numbers[cue.Number], shown = next, next.Len(), next.Shows(s.property)
				break
			}
		}
	}
	if !shown {
		at = s.windDown(at, limit)
	}
	if at == nil || at.Len() >= limit {
		return nil
	}
	return at
}

// windDown goes on to a quiet or a final state that shows the property, or gives nil. An edit often leaves loose ends
// that the original run did not have. It ranks the kinds of step at random and takes all of the first kind together,
// so that many agents are wound down as cheaply as one.
func (s *shrinker) windDown(at *world.State, limit int) *world.State {
	salt := hash(s.rng.Uint64())
	rank := func(step world.Step) hash { return salt.with(int(step.Kind)).text(step.Move) }
	for at.Len() < limit-1 && !s.spent() {
		steps := s.looseEnds(at)
		if len(steps) == 0 {
			break
		}
		first := rank(slices.MinFunc(steps, func(a, b world.Step) int { return cmp.Compare(rank(a), rank(b)) }))
		for _, step := range steps {
			if rank(step) != first {
				continue
			}
			if next := s.apply(at, step); next != nil {
				if at = next; at.Shows(s.property) {
					return at
				}
			}
		}
	}
	return nil
}

// looseEnds lists the steps toward a quiet or a final state, if the property needs one.
func (s *shrinker) looseEnds(at *world.State) []world.Step {
	kind, toEnd := s.property.Kind, needsEnd(s.property)
	if toEnd && at.Final() || !toEnd && (at.Quiet() || kind != job.SharedState && kind != job.SameCommitments) {
		return nil
	}
	s.fuel -= s.budget.listing
	return slices.DeleteFunc(at.Steps(), func(step world.Step) bool {
		switch step.Kind {
		case world.Say, world.Do:
			return !toEnd || at.Job().Move(step.Move).Urgency == job.Optional
		case world.Tick:
			return !toEnd || at.TimeHasRunOut()
		}
		return step.Kind == world.Duplicate
	})
}

// vary tries other steps in the middle of the run. It accepts a run of the same length too, which may then shrink.
func (s *shrinker) vary(best *world.State) *world.State {
	for best.Len() > 1 && !s.spent() {
		script, i := ScriptOf(best), s.rng.IntN(best.Len())
		at, numbers := best.History()[i], Numbers{}
		for n := range i {
			numbers[n+1] = n + 1
		}
		steps := at.Steps()
		step := steps[s.rng.IntN(len(steps))]
		rest := script[i:]
		if same := slices.IndexFunc(rest, func(c Cue) bool { return partOf(c.Step) == partOf(step) }); same >= 0 {
			numbers[rest[same].Number] = i + 1
			rest = slices.Delete(rest, same, same+1)
		}
		if len(rest) > 0 && s.rng.IntN(2) == 0 {
			drop := s.rng.IntN(len(rest))
			rest = slices.Delete(rest, drop, drop+1)
		}
		end := s.resume(s.apply(at, step), rest, numbers, best.Len()+2)
		if end == nil {
			continue
		}
		if plot(end) != plot(best) {
			end = s.trier().Cut(end)
		}
		if end.Len() <= best.Len() {
			best = end
		}
	}
	return best
}

// part is a step without the details that depend on its place in a run.
func partOf(step world.Step) hash {
	return hash(step.Kind).text(string(step.Agent)).text(string(step.Peer)).text(step.Move)
}

// reorder searches breadth first among the runs that are made of the same steps. Ticks that pass one after another
// can often pass at once, which no single edit finds.
func (s *shrinker) reorder(best *world.State) *world.State {
	parts := map[hash]bool{}
	for _, cue := range ScriptOf(best) {
		parts[partOf(cue.Step)] = true
	}
	queue, seen := []spot{s.sketcher.spot(s.start, spot{})}, map[hash]bool{}
	for ; len(queue) > 0 && queue[0].Len() < best.Len()-1 && !s.spent(); queue = queue[1:] {
		steps, _ := queue[0].steps()
		for _, step := range steps {
			if !parts[partOf(step)] {
				continue
			}
			next := s.sketcher.spot(s.apply(queue[0].State, step), queue[0])
			if next.Shows(s.property) {
				return next.State
			}
			if key := next.whole(); !seen[key] {
				seen[key], queue = true, append(queue, next)
			}
		}
	}
	return best
}
