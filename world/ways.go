package world

import (
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
)

// Steps lists every step that is possible, once for each way to make its choices, in a fixed order.
func (s *State) Steps() []Step {
	var steps []Step
	for _, opening := range s.Openings() {
		for t := range s.ways(opening, nil) {
			steps = append(steps, t.to.event.Step)
		}
	}
	return steps
}

// Successors yields the state after each of the [State.Steps], in the same order.
func (s *State) Successors() iter.Seq[*State] {
	return func(yield func(*State) bool) {
		for _, opening := range s.Openings() {
			for next := range s.Ways(opening) {
				if !yield(next) {
					return
				}
			}
		}
	}
}

// Openings lists the steps that may be possible, without their handlers, parameters and choices. It is quick however
// many of those there are. Every possible step completes one opening, but an opening may have no way to be completed.
func (s *State) Openings() []Step {
	if s.event.Overflow != nil {
		return nil
	}
	var steps []Step
	for _, t := range s.cast.turns {
		_, barred := s.barred(t)
		if !barred && (len(t.With) > 0 || s.Eval(t.When, t.frame(nil, nil)) != 0) {
			steps = append(steps, t.step())
		}
	}
	for _, pair := range s.pairs {
		steps = append(steps, s.networkSteps(pair)...)
		for side := range pair.Records {
			steps = append(steps, owedSteps(&pair.Records[side])...)
		}
	}
	return append(append(steps, s.crashSteps()...), Step{Kind: Tick})
}

// Ways yields the state after each possible step that completes one of the [State.Openings]. There can be millions.
func (s *State) Ways(opening Step) iter.Seq[*State] {
	return func(yield func(*State) bool) {
		for t := range s.ways(opening, nil) {
			if !yield(t.finish()) {
				return
			}
		}
	}
}

// Draw takes one of the [State.Ways] of an opening without listing the others, or gives nil if there is none. Any of
// them can come up, though not all equally often. The function gives a random number below n.
func (s *State) Draw(opening Step, random func(n int) int) *State {
	for t := range s.ways(opening, random) {
		return t.finish()
	}
	return nil
}

// ways yields a complete transition for each way to take a step.
func (s *State) ways(opening Step, first starter) iter.Seq[*transition] {
	return func(yield func(*transition) bool) {
		for opened := range s.begin(opening, nil).eachChoice(first, (*transition).open) {
			moves := opened.handlers
			if opened.move != nil {
				moves = []turn{*opened.move}
			}
			for i := range first.positions(len(moves) + truth(opened.move == nil)) {
				if i < len(moves) {
					for made := range opened.waysToMake(moves[i], first) {
						if !yield(made) {
							return
						}
					}
					continue
				}
				none := opened.fork()
				if none.passOverHandlers() == nil && !yield(none) {
					return
				}
			}
		}
	}
}

// waysToMake yields a fork of the transition for each way to make a move.
func (t *transition) waysToMake(turn turn, first starter) iter.Seq[*transition] {
	return func(yield func(*transition) bool) {
		for f := range t.to.allowedParameters(turn, t.incoming, first) {
			for made := range t.eachChoice(first, func(t *transition) *Obstacle { return t.make(turn, f) }) {
				if !yield(made) {
					return
				}
			}
		}
	}
}

// allowedParameters yields a frame for each choice of parameters with which a move's guard and `times` allow it.
func (s *State) allowedParameters(t turn, incoming []int, first starter) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		if _, barred := s.barred(t); barred {
			return
		}
		ranges := domains(t.With)
		f := t.frame(make([]int, len(ranges)), incoming)
		for i := range first.positions(expr.CountCombinations(ranges)) {
			expr.Combination(ranges, i, f.Parameters)
			if s.Eval(t.When, f) != 0 && !yield(t.frame(slices.Clone(f.Parameters), incoming)) {
				return
			}
		}
	}
}

// eachChoice runs a part of a step once for each way to choose its referents, and yields the forks that got through.
func (t *transition) eachChoice(first starter, part func(*transition) *Obstacle) iter.Seq[*transition] {
	return func(yield func(*transition) bool) {
		choices := &odometer{first: first}
		for more := true; more; more = choices.turn() {
			branch := t.fork()
			branch.chooser = choices
			if part(branch) == nil && !yield(branch) {
				return
			}
		}
	}
}
