package simulate

import (
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Style is the leanings of one run. A deep fault needs one thing put off while much else happens, which uniform
// choice almost never does, so each run has a style of its own.
//
// A step's weight is 2 to the power of the sum of the leanings that apply to it. All of it is integer arithmetic, so
// that a seed means the same on every machine.
type Style struct {
	kind          [world.Tick + 1]int
	move, arrival map[string]int        // for making a move, and for what becomes of it on the network
	agent         map[model.AgentID]int // the others are bystanders
	streak        int                   // for staying with the pair of the last step, or ticking again
}

// The leanings of what a run does only when it has little else to do.
const (
	shunned   = -12
	bystander = -24
)

// Styles draws styles for runs of a job.
func Styles(j *job.Job) *rapid.Generator[*Style] {
	spreads, leanings := rapid.IntRange(0, 3), rapid.IntRange(-2, 2)
	shuns := rapid.SampledFrom([]int{0, 0, 0, 0, 0, 0, 0, shunned})
	casts := rapid.SampledFrom([]int{2, 2, 3, 1, 4, 8, 0, 0})
	return rapid.Custom(func(t *rapid.T) *Style {
		spread := spreads.Draw(t, "spread")
		lean := func() int { return spread * leanings.Draw(t, "leaning") }
		s := &Style{move: map[string]int{}, arrival: map[string]int{}, agent: map[model.AgentID]int{}}
		for kind := range s.kind {
			s.kind[kind] = lean()
		}
		s.kind[world.Tick] += lean() - 1
		s.streak = max(0, lean())
		for _, m := range j.Moves {
			s.move[m.Name] = lean() + min(spread, 1)*shuns.Draw(t, "shun")
			s.arrival[m.Name] = lean()
		}
		for _, role := range j.Roles {
			// Agents of one role are interchangeable, so the first few are as good as any.
			active := role.Count
			if n := casts.Draw(t, "active agents"); n > 0 {
				active = min(n, active)
			}
			for i := range active {
				s.agent[role.Agent(i)] = lean() / 2
			}
		}
		return s
	})
}

// Pick gives the index of one of the steps, which follow the given last step.
func (s *Style) Pick(rng *rand.Rand, steps []world.Step, last world.Step) int {
	leanings := make([]int, len(steps))
	for i, step := range steps {
		leanings[i] = s.leaning(step, last)
	}
	top := leanings[0]
	for _, l := range leanings {
		top = max(top, l)
	}
	var total uint64
	var picked int
	for i, l := range leanings {
		weight := uint64(1) << 32 >> min(top-l, 32)
		if total += weight; rng.Uint64N(total) < weight {
			picked = i
		}
	}
	return picked
}

func (s *Style) leaning(step, last world.Step) int {
	l := s.kind[step.Kind]
	if samePair(step, last) {
		l += s.streak
	}
	switch step.Kind {
	case world.Tick:
		return l
	case world.Say, world.Do:
		l += s.move[step.Move]
	default:
		l += s.arrival[step.Move]
	}
	if s.sidelines(step) {
		return l + bystander
	}
	return l + s.agent[step.Agent] + s.agent[step.Peer]
}

// sidelines reports whether a bystander has a part in the step.
func (s *Style) sidelines(step world.Step) bool {
	_, agent := s.agent[step.Agent]
	_, peer := s.agent[step.Peer]
	return step.Kind != world.Tick && !(agent && peer)
}

func samePair(a, b world.Step) bool {
	return a.Agent == b.Agent && a.Peer == b.Peer || a.Agent == b.Peer && a.Peer == b.Agent
}

// Walk makes one run in a style, until nothing but an idle tick is possible or the run is very long.
func Walk(start *world.State, style *Style, rng *rand.Rand) *world.State {
	k := newSketcher(start.Job())
	at := k.spot(start, spot{})
	for range Longest(start.Job()) {
		steps, _ := at.steps()
		if len(steps) == 0 {
			break
		}
		at = k.spot(Must(at.Apply(steps[style.Pick(rng, steps, at.Event().Step)])), at)
	}
	return at.State
}
