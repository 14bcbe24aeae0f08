package conform

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sccheck/sccheck/world"
)

// The most steps of a run that are picked at random, and that then bring it to its end.
const longestRun, longestWindDown = 300, 5_000

// picks is how many choices of referents a cue draws from.
const picks = 12

// style is the leanings of one run. A deep fault needs one thing put off while much else happens, which uniform choice
// almost never does. A step's weight is 2 to the power of its leanings.
type style struct {
	rng    *rand.Rand
	spread int
	leans  map[part]int
	crash  int // the leaning toward crashes, which are always possible, and so would come early
	idle   int // ticks that may pass when nothing waits for them: an agent may have timers that the job knows nothing of
}

// part is a kind of step, or with a name one move or message of that kind.
type part struct {
	kind world.Kind
	name string
}

// never is the leaning toward what a run does not do.
const never = -1000

func newStyle(rng *rand.Rand) *style {
	return &style{
		rng: rng, spread: rng.IntN(3), leans: map[part]int{},
		crash: []int{never, never, -4, -3, -2, -1}[rng.IntN(6)], idle: []int{0, 0, 3, 20}[rng.IntN(4)],
	}
}

func (s *style) lean(p part) int {
	lean, drawn := s.leans[p]
	if !drawn {
		lean = s.spread * (s.rng.IntN(3) - 1)
		s.leans[p] = lean
	}
	return lean
}

func (s *style) weight(step world.Step) float64 {
	if step.Kind == world.Crash {
		return math.Ldexp(1, s.crash)
	}
	return math.Ldexp(1, s.lean(part{step.Kind, ""})+s.lean(part{step.Kind, step.Move}))
}

// pick gives the index of one of the steps.
func (s *style) pick(steps []world.Step) (picked int) {
	total := 0.0
	for i, step := range steps {
		weight := s.weight(step)
		total += weight
		if s.rng.Float64()*total < weight {
			picked = i
		}
	}
	return picked
}

// improvise plays random steps until the run has about limit, or nothing much is left to do.
func (t *trial) improvise(rng *rand.Rand, limit int) {
	s := newStyle(rng)
	for waited := 0; !t.over() && t.at().Len()-waited < limit; {
		at := t.at()
		idle := !slices.ContainsFunc(t.fits, timeMatters)
		if idle && at.Len() > 0 && at.Quiet() && rng.IntN(16) == 0 {
			return
		}
		if rng.IntN(32) == 0 {
			clear(s.leans)
		}
		openings := slices.DeleteFunc(at.Openings(), func(o world.Step) bool {
			return t.owns(o) || o.Kind == world.Tick && idle && s.idle <= 0 || o.Kind == world.Crash && s.crash == never
		})
		if !t.playOne(openings, s) {
			return
		}
		switch {
		case t.at().Tick() == at.Tick():
		case idle:
			s.idle--
		case rng.IntN(3) == 0 && limit == longestRun:
			waited += t.wait(rng)
		}
	}
}

// playOne plays the first of the openings, in the order picked, that can be played.
func (t *trial) playOne(openings []world.Step, s *style) bool {
	for len(openings) > 0 {
		i := s.pick(openings)
		cue, possible := t.draw(openings[i], s.rng.IntN)
		if len(t.job.Commitments) > 0 {
			cue.Pick = s.rng.IntN(picks)
		}
		if possible && t.play(cue) {
			return true
		}
		openings = slices.Delete(openings, i, i+1)
	}
	return false
}

// draw gives a cue for one way to complete an opening. A tick is always worth trying, since the agent may forbid it in
// only some fits.
func (t *trial) draw(opening world.Step, random func(n int) int) (cue Cue, possible bool) {
	if opening.Kind == world.Tick {
		return tickCue, true
	}
	after := t.at().Draw(opening, random)
	if after == nil {
		return Cue{}, false
	}
	return t.cueOf(after), true
}

// wait makes the tick that has just passed the first of as many as one of the job's deadlines has, or of one more. It
// gives how many it has added.
func (t *trial) wait(rng *rand.Rand) (ticks int) {
	deadlines := t.coverage.deadlines
	if len(deadlines) == 0 {
		return 0
	}
	want := min(deadlines[rng.IntN(len(deadlines))]-rng.IntN(2), longestWindDown/2)
	for ticks < want && !t.over() && t.at().Len() < longestWindDown && t.play(tickCue) {
		ticks++
	}
	return ticks
}
