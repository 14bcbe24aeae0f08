package conform

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/sccheck/sccheck/world"
)

// The steps that go into cutting a run down, and into looking for another that is shorter.
const cutEffort, freshEffort = 40_000, 10_000

// Each run that hangs takes as long as the limit, so a hang is shrunk with a tighter one, and only for a while.
const leastStepLimit, mostHanging = 200 * time.Millisecond, 3 * time.Second

// shrinker looks for a shorter run with a fault, which need not be the same fault.
type shrinker struct {
	*stage
	end     int // the cost at which to stop
	hanging time.Duration
	tried   map[string]*Fault
}

// shrink cuts a fault down. One that is cut as far as it goes may still take a long way round, so it then looks for
// shorter runs afresh.
func (st *stage) shrink(found *Fault, rng *rand.Rand) *Fault {
	if found.Hang {
		st.stepLimit = min(st.StepLimit, max(leastStepLimit, 20*st.slowest))
	}
	s := &shrinker{stage: st, end: st.cost() + cutEffort, tried: map[string]*Fault{}}
	best := s.cut(found)
	s.end = st.cost() + min(freshEffort, 20*best.Steps()*best.Steps()+4*st.CrashCost)
	for !s.spent() && best.Steps() > 1 {
		f := s.timed(func() *Fault {
			t := st.begin()
			t.improvise(rng, 2*best.Steps())
			return t.finish(2 * best.Steps())
		})
		if f == nil {
			continue
		}
		f = s.cut(f)
		if f.Steps() < best.Steps() {
			best = f
		}
	}
	s.end = st.cost() + freshEffort
	best = s.calm(best)
	if st.stepLimit == st.StepLimit || best == found {
		return best
	}
	st.stepLimit = st.StepLimit
	if confirmed := st.rehearse(best.Script, best.Steps()+1); confirmed != nil {
		return confirmed
	}
	return found
}

// cost is what all trials have taken, in steps.
func (st *stage) cost() int { return st.effort + st.crashes*st.CrashCost }

func (s *shrinker) spent() bool { return s.cost() >= s.end || s.hanging >= mostHanging || s.halted() }

func (s *shrinker) timed(run func() *Fault) *Fault {
	began := time.Now()
	f := run()
	if f != nil && f.Hang {
		s.hanging += time.Since(began)
	}
	return f
}

// try gives the fault of a script if it comes in at most that many steps.
func (s *shrinker) try(script Script, most int) *Fault {
	key := fmt.Sprint(script, most)
	f, tried := s.tried[key]
	if !tried && !s.spent() {
		f = s.timed(func() *Fault { return s.rehearse(script, most) })
		s.tried[key] = f
	}
	if f == nil || f.Steps() > most {
		return nil
	}
	return f
}

// cut leaves things out: agents, moves, stretches of steps, and single steps.
func (s *shrinker) cut(f *Fault) *Fault {
	without := func(drop func(i int, c Cue) bool) {
		var script Script
		for i, c := range f.Script {
			if !drop(i, c) {
				script = append(script, c)
			}
		}
		if len(script) == len(f.Script) {
			return
		}
		if shorter := s.try(script, f.Steps()-1); shorter != nil {
			f = shorter
		}
	}
	for before := (*Fault)(nil); before != f && !s.spent(); {
		before = f
		for _, agent := range slices.Backward(s.start.Agents()) {
			without(func(_ int, c Cue) bool { return agent != s.self && (c.Agent == agent || c.Peer == agent) })
		}
		without(func(_ int, c Cue) bool { return c.is(world.Crash, world.Restart) })
		for _, m := range s.job.Moves {
			without(func(_ int, c Cue) bool { return c.Move == m.Name })
		}
		for size := max(1, len(f.Script)/4); size > 0 && !s.spent(); size /= 2 {
			for last := len(f.Script); last > 0 && !s.spent(); last = min(last-size, len(f.Script)) {
				without(func(i int, _ Cue) bool { return last-size <= i && i < last })
			}
		}
	}
	return f
}

// calm makes a plain delivery of each loss and duplication that the fault does not need, since a reader would blame
// them.
func (s *shrinker) calm(f *Fault) *Fault {
	for i := 0; i < len(f.Script); i++ {
		if !f.Script[i].is(world.Duplicate, world.Lose) {
			continue
		}
		edited := slices.Clone(f.Script)
		edited[i].Kind = cueKind(world.Deliver)
		if calmer := s.try(edited, f.Steps()); calmer != nil {
			f = calmer
		}
	}
	return f
}
