package simulate

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// shrinker shortens runs that show one property. Whatever it gives has been run on the model and shows the property.
type shrinker struct {
	*explorer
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
	best = s.trier().Calm(best)
	return cmp.Or(s.replay(renumbered(best), best.Len()+1), best)
}

func (s *shrinker) trier() Trier { return Trier{s.replay, s.spent} }

func (s *shrinker) spent() bool { return s.fuel <= 0 || s.stopped() }

// apply gives the state after a step, or nil.
func (s *shrinker) apply(at *world.State, step world.Step) *world.State {
	s.fuel--
	next, _ := at.Apply(step)
	return s.ifUseful(next)
}

// draw gives the state after some way to complete an opening, or nil.
func (s *shrinker) draw(at *world.State, opening world.Step) *world.State {
	s.fuel--
	return s.ifUseful(at.Draw(opening, s.rng.IntN))
}

// ifUseful gives nil for a dead end, unless that is what is sought.
func (s *shrinker) ifUseful(next *world.State) *world.State {
	if next != nil && next.Event().Overflow != nil && s.property.Kind != job.InRange {
		return nil
	}
	return next
}

// follow takes the first reading of a cue that is possible, or else the last with another handler or other parameters.
func (s *shrinker) follow(at *world.State, readings []world.Step) *world.State {
	for _, step := range readings {
		if next := s.apply(at, step); next != nil {
			return next
		}
	}
	opening := readings[len(readings)-1]
	if len(opening.With) == 0 && !slices.ContainsFunc(at.Job().Moves, (*job.Move).IsHandler) {
		return nil
	}
	opening.Handler, opening.With = "", nil
	return s.draw(at, opening)
}

func (s *shrinker) replay(script Script, limit int) *world.State {
	return s.resume(s.start.State, script, Numbers{}, limit)
}

// resume follows a script as far as it can, and gives the first state that shows the property in fewer steps than
// limit, or nil.
func (s *shrinker) resume(at *world.State, script Script, numbers Numbers, limit int) *world.State {
	shown := at.Shows(s.property)
	for _, cue := range script {
		if shown || at.Len() >= limit || s.spent() {
			break
		}
		if next := s.follow(at, numbers.Readings(cue)); next != nil {
			at, numbers[cue.Number], shown = next, next.Len(), next.Shows(s.property)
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
		openings := s.looseEnds(at)
		slices.SortStableFunc(openings, func(a, b world.Step) int { return cmp.Compare(rank(a), rank(b)) })
		var taken *world.Step
		for _, opening := range openings {
			if taken != nil && rank(opening) != rank(*taken) || s.spent() {
				break
			}
			if next := s.draw(at, opening); next != nil {
				at, taken = next, &opening
				if at.Shows(s.property) {
					return at
				}
			}
		}
		if taken == nil {
			break
		}
	}
	return nil
}

// looseEnds lists the openings that lead toward a quiet or a final state, if the property needs one.
func (s *shrinker) looseEnds(at *world.State) []world.Step {
	kind := s.property.Kind
	toEnd := kind == job.Finally || kind == job.Whenever
	toQuiet := kind == job.SharedState || kind == job.SameCommitments || kind == job.Aligned
	if toEnd && at.Final() || !toEnd && !toQuiet {
		return nil
	}
	s.fuel -= s.budget.listing
	return slices.DeleteFunc(at.Openings(), func(step world.Step) bool {
		needed := true
		switch step.Kind {
		case world.Say, world.Do, world.Act:
			urgency := at.Job().Move(step.Move).Urgency
			needed = toEnd && urgency != job.Optional || kind == job.Aligned && urgency == job.Immediate
		case world.Tick:
			needed = toEnd && (!at.TimeHasRunOut() || s.property.Timed && len(at.Waiting(s.property)) > 0)
		case world.Duplicate, world.Crash:
			needed = false
		case world.Deliver, world.Lose, world.Ask, world.Tell, world.Restart:
		}
		return !needed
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
		openings := at.Openings()
		next := s.draw(at, openings[s.rng.IntN(len(openings))])
		if next == nil {
			continue
		}
		step := next.Event().Step
		rest := script[i:]
		if same := slices.IndexFunc(rest, func(c Cue) bool { return partOf(c.Step) == partOf(step) }); same >= 0 {
			numbers[rest[same].Number] = i + 1
			rest = slices.Delete(rest, same, same+1)
		}
		if len(rest) > 0 && s.rng.IntN(2) == 0 {
			drop := s.rng.IntN(len(rest))
			rest = slices.Delete(rest, drop, drop+1)
		}
		end := s.resume(next, rest, numbers, best.Len()+2)
		if end == nil {
			continue
		}
		if ingredients(end) != ingredients(best) {
			end = s.trier().Cut(end)
		}
		if end.Len() <= best.Len() {
			best = end
		}
	}
	return best
}

// partOf digests a step without the details that depend on its place in a run.
func partOf(step world.Step) hash {
	return hash(step.Kind).text(string(step.Agent)).text(string(step.Peer)).text(step.Move)
}

// reorder searches breadth first among the runs that are made of the same steps. Ticks that pass one after another
// can often pass at once, which no single edit finds.
func (s *shrinker) reorder(best *world.State) *world.State {
	ways := map[hash][]world.Step{}
	for _, cue := range ScriptOf(best) {
		part := partOf(cue.Step)
		alike := func(way world.Step) bool { return way.Handler == cue.Handler && slices.Equal(way.With, cue.With) }
		if len(cue.Choices) > 0 || !slices.ContainsFunc(ways[part], alike) {
			ways[part] = append(ways[part], cue.Step)
		}
	}
	queue, seen := []*sketched{s.start}, map[hash]bool{}
	for ; len(queue) > 0 && queue[0].Len() < best.Len()-1 && !s.spent(); queue = queue[1:] {
		at := queue[0]
		for _, opening := range at.openings() {
			for _, next := range s.retake(at.State, opening, ways[partOf(opening)]) {
				if next.Shows(s.property) {
					return next
				}
				later := at.then(next)
				if key := later.whole(later.views()); !seen[key] {
					seen[key], queue = true, append(queue, later)
				}
			}
		}
	}
	return best
}

// retake completes an opening with the handler and parameters of each of some steps. Where one had a choice of
// referents, it tries a random way too.
func (s *shrinker) retake(at *world.State, opening world.Step, ways []world.Step) (all []*world.State) {
	for _, way := range ways {
		if s.spent() {
			break
		}
		step := opening
		step.Handler, step.With = way.Handler, way.With
		all = append(all, s.apply(at, step))
		if len(way.Choices) > 0 {
			all = append(all, s.draw(at, opening), s.draw(at, opening))
		}
	}
	return slices.DeleteFunc(all, func(next *world.State) bool { return next == nil })
}
