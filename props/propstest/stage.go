package propstest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/sccheck/sccheck/internal/simulate"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Budgets, in steps.
const (
	batchSteps  = 300    // for one of rapid's checks
	shrinkSteps = 60_000 // for shrinking a failure
	windDown    = 5_000  // for bringing one run to its end
)

// stage is what the trials of one agent share. It plays all that is not the agent: at random, and then from scripts.
type stage struct {
	start    *world.State
	role     *job.Role
	self     model.AgentID
	newAgent func(peers []string) Agent
	styles   *rapid.Generator[*simulate.Style]

	steps     int             // taken in all trials
	made      map[string]bool // the moves that the agent has made
	abandoned int             // trials that ended early, without a verdict on the rest of their run
	failed    bool
}

func newStage(start *world.State, role *job.Role, newAgent func([]string) Agent) *stage {
	return &stage{
		start: start, role: role, self: role.Agent(0), newAgent: newAgent,
		styles: simulate.Styles(start.Job()), made: map[string]bool{},
	}
}

// hunt makes a batch of random runs, and gives the first fault, shrunk, or nil.
func (st *stage) hunt(rng *rand.Rand) *fault {
	for end := st.steps + batchSteps; st.steps < end; {
		if f := st.improvise(rng, simulate.Longest(st.start.Job())+windDown); f != nil {
			st.failed = true
			return st.shrink(f, rng)
		}
	}
	return nil
}

// improvise makes one random run, of about limit steps at most.
func (st *stage) improvise(rng *rand.Rand, limit int) *fault {
	t, style := st.begin(rng.Uint64()), st.styles.Example(int(rng.Int32()))
	// An agent may have timers that the job knows nothing of, so some runs let time pass when nothing waits for it.
	idleTicks := []int{0, 0, 3, 20}[rng.IntN(4)]
	for range simulate.Longest(st.start.Job()) {
		at := t.at()
		idle := at.TimeHasRunOut()
		if t.over() || at.Len() >= limit || idle && at.Len() > 0 && at.Quiet() && rng.IntN(16) == 0 {
			break
		}
		if rng.IntN(32) == 0 {
			style = st.styles.Example(int(rng.Int32()))
		}
		steps := slices.DeleteFunc(t.offers(), func(s world.Step) bool { return s.Kind == world.Tick && idle && idleTicks <= 0 })
		if !t.playOne(steps, func(steps []world.Step) int { return style.Pick(rng, steps, at.Event().Step) }) {
			break
		}
		if idle && t.at().Tick() > at.Tick() {
			idleTicks--
		}
	}
	return t.finish(limit)
}

// shrink cuts a fault down. One that is cut as far as it goes may still take a long way round, so it then looks for
// shorter runs afresh.
func (st *stage) shrink(best *fault, rng *rand.Rand) *fault {
	end := st.steps + shrinkSteps
	improve := func(f *fault, pass func(simulate.Trier, *world.State) *world.State) *fault {
		try := func(script simulate.Script, limit int) *world.State {
			better := st.rehearse(script, f.luck, limit)
			if better == nil || better.end.Len() >= limit {
				return nil
			}
			f = better
			return f.end
		}
		pass(simulate.Trier{Try: try, Spent: func() bool { return st.steps >= end }}, f.end)
		return f
	}
	best = improve(best, simulate.Trier.Cut)
	for end = min(end, st.steps+shrinkSteps/6); st.steps < end && best.end.Len() > 1; {
		if f := st.improvise(rng, 2*best.end.Len()); f != nil {
			if f = improve(f, simulate.Trier.Cut); f.end.Len() < best.end.Len() {
				best = f
			}
		}
	}
	end = st.steps + shrinkSteps/6
	return improve(best, simulate.Trier.Calm)
}

// rehearse follows a script as far as it can. The agent's own steps in it only say which messages later steps mean.
func (st *stage) rehearse(script simulate.Script, luck uint64, limit int) *fault {
	t, numbers := st.begin(luck), simulate.Numbers{}
	for _, cue := range script {
		if t.over() || t.at().Len() >= limit {
			break
		}
		next := t.at().Len() + 1
		if !st.owns(cue.Step) {
			if slices.ContainsFunc(numbers.Readings(cue), t.play) {
				numbers[cue.Number] = next
			}
			continue
		}
		i := slices.IndexFunc(t.own, func(c simulate.Cue) bool { return c.Kind == cue.Kind && c.Move == cue.Move && c.Peer == cue.Peer })
		if i >= 0 {
			numbers[cue.Number] = t.own[i].Number
			t.own = slices.Delete(t.own, i, i+1)
		}
	}
	return t.finish(limit)
}

// owns reports whether it is for the agent to take a step.
func (st *stage) owns(step world.Step) bool {
	return step.Agent == st.self && !slices.Contains([]world.Kind{world.Deliver, world.Duplicate, world.Lose}, step.Kind)
}

// warnings are signs that a pass may be hollow.
func (st *stage) warnings() (all []string) {
	if st.failed {
		return nil
	}
	for _, m := range st.start.Job().Moves {
		if m.By == st.role && !st.made[m.Name] {
			all = append(all, fmt.Sprintf("%s never made move %s", st.self, m.Name))
		}
	}
	if st.abandoned > 0 {
		all = append(all, fmt.Sprintf("%d runs were not played to their end; it helps if the agent says what its replies answer", st.abandoned))
	}
	return all
}
