package machine

import (
	"math/rand/v2"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
)

// scout looks for marks along random runs. With separate clocks a proof can have marks that the job has not, so each
// must also be met in a real run. The search for runs would take long to meet one that follows a long wait.
//
// Its runs are the same every time, and so on every rank.
type scout struct {
	w      *worker
	random *rand.Rand
	start  cell.State

	// The steps from w.now.
	steps        int
	chosen, tick cell.State
	ticked       bool

	waitingAt int // it takes ticks for as long as there are so many steps; 0 if it does not wait
}

// newScout makes one for the properties of a machine.
func newScout(from *Machine) (*scout, error) {
	o := from.options.clone()
	o.Symmetric, o.carry = false, false
	for link := range from.PairLinks {
		o.numberWidths[link] = 32
	}
	m, err := compile(from.Job, o)
	if err != nil {
		return nil, err
	}
	s := &scout{w: m.newWorker(), random: rand.New(rand.NewPCG(1, 1)), chosen: make(cell.State, m.Words), tick: make(cell.State, m.Words)}
	s.w.scout, s.w.direct = s, false
	s.w.start(false)
	s.start = slices.Clone(s.w.next)
	copy(s.w.now, s.start)
	return s, nil
}

// offer gives each step the same chance of being chosen.
func (s *scout) offer(next cell.State) {
	s.steps++
	if s.random.IntN(s.steps) == 0 {
		copy(s.chosen, next)
	}
}

func (s *scout) offerTick(next cell.State) {
	s.ticked = true
	copy(s.tick, next)
}

// walk takes so many steps, and starts a new run whenever one ends.
func (s *scout) walk(steps int) error {
	w := s.w
	outgrown := w.marked[w.marks()-len(w.growing):]
	for range steps {
		s.steps, s.ticked = 0, false
		w.takeSteps()
		w.noteTriggers()
		switch {
		case w.err != nil:
			return w.err
		case slices.Contains(outgrown, true): // a step is missing, and others may be there only for that reason
			clear(outgrown)
			w.emptyCaches()
			fallthrough
		case s.steps == 0:
			s.waitingAt = 0
			copy(w.now, s.start)
		case s.ticked && (s.waitingAt == s.steps || s.random.IntN(2*s.steps) == 0):
			s.waitingAt = s.steps
			copy(w.now, s.tick)
		default:
			s.waitingAt = 0
			copy(w.now, s.chosen)
		}
	}
	return nil
}

// addTo adds the marks that the scout has met.
func (s *scout) addTo(marks Marks) {
	met := s.w.marksOf(s.w.marked)
	for move := range marks.Enabled {
		marks.Enabled[move] = marks.Enabled[move] || met.Enabled[move]
		marks.CutOff[move] = marks.CutOff[move] || met.CutOff[move]
	}
	for p, triggered := range met.Triggered {
		marks.Triggered[p] = marks.Triggered[p] || triggered
	}
}
