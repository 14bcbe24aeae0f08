package simulate

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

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
	kind          [kinds]int
	move, arrival map[string]int        // for making a move, and for what becomes of it on the network
	agent         map[model.AgentID]int // the others are bystanders
	streak        int                   // for staying with the pair of the last step, or ticking again
	handlers      map[string][]string   // of each message
}

const kinds = world.Restart + 1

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
		s := &Style{move: map[string]int{}, arrival: map[string]int{}, agent: map[model.AgentID]int{}, handlers: map[string][]string{}}
		for kind := range s.kind {
			s.kind[kind] = lean()
		}
		s.kind[world.Tick] += lean() - 1
		s.kind[world.Crash] -= 2 // it is possible all along, and would mostly come first
		s.streak = max(0, lean())
		for _, m := range j.Moves {
			s.move[m.Name] = lean() + min(spread, 1)*shuns.Draw(t, "shun")
		}
		for _, m := range j.Messages {
			s.arrival[m.Name] = lean()
			s.handlers[m.Name] = handlerChoices(j, m)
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

// handlerChoices names the handlers of a message, and "" if it can also go unhandled by choice.
func handlerChoices(j *job.Job, message *job.Message) (names []string) {
	for _, m := range j.Moves {
		if m.On == message {
			names = append(names, m.Name)
		}
		if m.On == message && m.Urgency == job.Optional && !slices.Contains(names, "") {
			names = append(names, "")
		}
	}
	return names
}

// steps yields a state after each of the openings that is possible, in a random order that follows the style.
func (s *Style) steps(rng *rand.Rand, at *world.State, openings []world.Step) iter.Seq[*world.State] {
	return func(yield func(*world.State) bool) {
		leanings := s.leanings(openings, at.Event().Step)
		for range openings {
			i := pickWeighted(rng, leanings)
			if next := s.complete(rng, at, openings[i]); next != nil && !yield(next) {
				return
			}
			leanings[i] = never
		}
	}
}

// complete takes an opening in some way, with a handler that the style favours if it can. It gives nil if there is none.
func (s *Style) complete(rng *rand.Rand, at *world.State, opening world.Step) *world.State {
	next, handlers := at.Draw(opening, rng.IntN), s.handlers[opening.Move]
	if next == nil || len(handlers) < 2 || opening.Kind != world.Deliver && opening.Kind != world.Duplicate {
		return next
	}
	leanings := make([]int, len(handlers))
	for i, name := range handlers {
		leanings[i] = s.move[name]
	}
	opening.Handler = handlers[pickWeighted(rng, leanings)]
	if opening.Handler == next.Event().Step.Handler {
		return next
	}
	favoured, _ := at.Apply(opening)
	return cmp.Or(favoured, next)
}

// never is the leaning of what has been ruled out.
const never = math.MinInt32

// pickWeighted needs some leaning other than never.
func pickWeighted(rng *rand.Rand, leanings []int) int {
	top := slices.Max(leanings)
	weight := func(leaning int) uint64 {
		if leaning == never {
			return 0
		}
		return 1 << 32 >> min(top-leaning, 32)
	}
	var total uint64
	for _, l := range leanings {
		total += weight(l)
	}
	picked, rest := 0, rng.Uint64N(total)
	for ; rest >= weight(leanings[picked]); picked++ {
		rest -= weight(leanings[picked])
	}
	return picked
}

func (s *Style) leanings(steps []world.Step, last world.Step) []int {
	all := make([]int, len(steps))
	for i := range steps {
		all[i] = s.leaning(&steps[i], &last)
	}
	return all
}

func (s *Style) leaning(step, last *world.Step) int {
	l := s.kind[step.Kind]
	if samePair(step, last) {
		l += s.streak
	}
	switch step.Kind {
	case world.Tick:
		return l
	case world.Say, world.Do, world.Act:
		l += s.move[step.Move]
	case world.Deliver, world.Duplicate, world.Lose, world.Ask, world.Tell:
		l += s.arrival[step.Move]
	case world.Crash, world.Restart:
	}
	if s.hasBystander(*step) {
		return l + bystander
	}
	return l + s.agent[step.Agent] + s.agent[step.Peer]
}

// hasBystander reports whether a bystander has a part in the step.
func (s *Style) hasBystander(step world.Step) bool {
	_, agent := s.agent[step.Agent]
	_, peer := s.agent[step.Peer]
	return step.Agent != "" && !agent || step.Peer != "" && !peer
}

func samePair(a, b *world.Step) bool {
	return a.Agent == b.Agent && a.Peer == b.Peer || a.Agent == b.Peer && a.Peer == b.Agent
}

// Walk makes one run in a style, until nothing but an idle tick is possible or the run is very long. It can end with a
// step that overflows.
func Walk(start *world.State, style *Style, rng *rand.Rand) *world.State {
	at := sketchStart(start)
	for range Longest(start.Job()) {
		before := at
		for next := range style.steps(rng, at.State, at.openings()) {
			at = at.then(next)
			break
		}
		if at == before {
			break
		}
	}
	return at.State
}
