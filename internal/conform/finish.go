package conform

import (
	"slices"

	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// patience is the ticks that an agent may take over an eventual move, once nothing else is left.
const patience = 100

// finish lets the others do all that they must, and time run out, to see whether the agent leaves a move undone.
// It gives the trial's fault, if it has one within about limit steps.
func (t *trial) finish(limit int) *Fault {
	t.windDown(limit)
	if t.fault == nil && !t.halted() {
		t.coverage.noteMoves(t.fits)
	}
	t.heedError(t.agent.End(t.ctx, t.stepLimit))
	return t.fault
}

// stall is a stretch of ticks in which the agent says nothing, and all may be waiting for it.
type stall struct {
	fit             *follow.Fit // where it began
	cues, seenSteps int

	fits      string // their key at the last tick
	unchanged int    // ticks for which that has held. Until it does, a private move may have set a timer that still runs
}

func (t *trial) windDown(limit int) {
	var stalled stall
	for !t.over() && !slices.ContainsFunc(t.current(), (*follow.Fit).Final) {
		at := t.at()
		stalled = t.prolong(stalled)
		switch waiting := stalled.fit != nil; {
		case stalled.unchanged >= patience && slices.ContainsFunc(t.current(), t.waitsForOthers):
			t.abandon(undecided) // the agent may have done a deed, unseen, that they would act on
		case stalled.unchanged >= patience:
			t.script = t.script[:stalled.cues]
			t.failIdle(stalled.fit)
		case !waiting && at.Len() >= limit:
			t.abandon(undecided)
		case slices.ContainsFunc(t.duties(at), t.play):
			stalled = stall{}
		case !waiting && !slices.ContainsFunc(t.fits, timeMatters) || !t.play(tickCue):
			t.abandon(undecided)
		}
	}
}

// prolong gives the stall after the last step. Its fit is nil if there is none.
func (t *trial) prolong(s stall) stall {
	waiting := slices.IndexFunc(t.current(), t.waitsForAgent)
	if waiting < 0 {
		return stall{}
	}
	fits := t.follower.Key(t.current())
	switch {
	case s.fit == nil || t.seenSteps-s.seenSteps != len(t.script)-s.cues:
		return stall{fit: t.current()[waiting], cues: len(t.script), seenSteps: t.seenSteps, fits: fits}
	case fits == s.fits:
		s.unchanged++
	default:
		s.fits, s.unchanged = fits, 0
	}
	return s
}

// current is the fits that the agent is known to have been in since the last step, or else all.
func (t *trial) current() follow.Set {
	if t.shown != nil {
		return t.shown
	}
	return t.fits
}

func timeMatters(fit *follow.Fit) bool { return !fit.State.TimeHasRunOut() }

// duties lists steps of the others that keep a run from ending: one way of each.
func (t *trial) duties(s *world.State) (cues []Cue) {
	for _, opening := range s.Openings() {
		if t.owns(opening) || !pressing(s, opening) {
			continue
		}
		if after := s.Draw(opening, follow.FirstWay); after != nil {
			cues = append(cues, t.cueOf(after))
		}
	}
	return cues
}

// pressing reports whether a run cannot end while the step is possible.
func pressing(s *world.State, step world.Step) bool {
	switch step.Kind {
	case world.Say, world.Do, world.Act:
		return s.Job().Move(step.Move).Urgency != job.Optional
	case world.Deliver, world.Ask, world.Tell, world.Restart:
		return true
	case world.Duplicate, world.Lose, world.Tick, world.Crash:
	}
	return false
}

// waitsForAgent reports whether only the agent keeps a fit from being final, if anything does.
func (t *trial) waitsForAgent(fit *follow.Fit) bool {
	return fit.State.Quiet() && fit.State.TimeHasRunOut() && !t.waitsForOthers(fit)
}

func (t *trial) waitsForOthers(fit *follow.Fit) bool { return len(t.duties(fit.State)) > 0 }
