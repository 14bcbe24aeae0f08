package follow

import (
	"context"
	"iter"

	"github.com/sccheck/sccheck/world"
)

// Outcomes yields the state after each way to complete an opening. There can be millions, so it stops when the context
// ends.
func Outcomes(ctx context.Context, s *world.State, opening world.Step) iter.Seq[*world.State] {
	return func(yield func(*world.State) bool) {
		for after := range s.Ways(opening) {
			if ctx.Err() != nil || !yield(after) {
				return
			}
		}
	}
}

// FirstWay stands in for chance in [world.State.Draw], where any way will do.
func FirstWay(int) int { return 0 }

func (f *Follower) isFree(opening world.Step) bool {
	return opening.Kind != world.Tick && f.rules.Free(opening)
}

// freeSteps yields the state after each free step that completes a wanted opening, and what shows of the step. It stops
// when the context ends.
func (f *Follower) freeSteps(ctx context.Context, fit *Fit, wanted func(opening world.Step) bool) iter.Seq2[*world.State, []Output] {
	return func(yield func(*world.State, []Output) bool) {
		if ctx.Err() != nil {
			return
		}
		for _, opening := range fit.State.Openings() {
			if !f.isFree(opening) || !wanted(opening) {
				continue
			}
			for after := range Outcomes(ctx, fit.State, opening) {
				if !yield(after, f.rules.Outputs(after)) {
					return
				}
			}
		}
	}
}
