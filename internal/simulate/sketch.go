package simulate

import (
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// sketched is a state with a sketch of each of its agents and pairs. Sketches tell states apart well enough to steer by,
// whichever agent of a role plays which part. Different states can have the same ones, so no verdict may rest on them.
type sketched struct {
	*world.State
	sketcher *sketcher
	earlier  *sketched // the last state of the run that was sketched; nil at the start
	agents   []*agentSketch
	pairs    []*pairSketch
}

type sketch struct {
	hash
	soonest int                 // the least of its countdowns that are running; 0 if a tick would not change it
	since   map[hash]model.Tick // when each downtime and deadline started, which a state does not tell
}

type agentSketch struct {
	sketch
	rows map[int]hash // its cells that are indexed by an agent, by that agent's place in the job
}

type pairSketch struct {
	sketch
	pair *world.Pair
}

// sketchStart sketches the initial state of a job.
func sketchStart(start *world.State) *sketched {
	k := newSketcher(start)
	s := &sketched{State: start, sketcher: k}
	for i := range k.agents {
		s.agents = append(s.agents, k.agent(start, i, nil))
	}
	for i, pair := range start.Pairs() {
		s.pairs = append(s.pairs, k.pair(start, i, pair, nil))
	}
	return s
}

// then sketches a state that is one step, or several ticks, after this one.
func (s *sketched) then(next *world.State) *sketched {
	k, ticked := s.sketcher, next.Tick() != s.Tick()
	later := &sketched{State: next, sketcher: k, earlier: s, agents: slices.Clone(s.agents), pairs: slices.Clone(s.pairs)}
	mover := next.Event().Step.Agent
	for i, old := range s.agents {
		if ticked && old.soonest > 0 || k.agents[i].id == mover {
			later.agents[i] = k.agent(next, i, old.since)
		}
	}
	for i, pair := range next.Pairs() {
		if old := s.pairs[i]; ticked && old.soonest > 0 || old.pair != pair {
			later.pairs[i] = k.pair(next, i, pair, old.since)
		}
	}
	return later
}

// countdown notes the ticks that are left until something happens, and gives them.
func (sk *sketch) countdown(left model.Tick) int {
	sk.soonest = sooner(sk.soonest, int(left))
	return int(max(left, 0))
}

// sooner gives the lesser of two countdowns, of those that are running.
func sooner(a, b int) int {
	if b > 0 && (a == 0 || b < a) {
		return b
	}
	return a
}

// elapsed is how long something has been going on, given what the sketch before this one had noted.
func (sk *sketch) elapsed(what hash, earlier map[hash]model.Tick, now model.Tick) model.Tick {
	start, known := earlier[what]
	if !known {
		start = now
	}
	if sk.since == nil {
		sk.since = map[hash]model.Tick{}
	}
	sk.since[what] = start
	return now - start
}

// views sketches each pair together with its two agents.
func (s *sketched) views() []hash {
	all := make([]hash, len(s.pairs))
	for i := range all {
		all[i] = s.view(i)
	}
	return all
}

func (s *sketched) view(pair int) hash {
	h, ends := s.pairs[pair].hash, s.sketcher.ends[pair]
	for side, end := range ends {
		agent := s.agents[end]
		h = h.and(agent.hash + agent.rows[ends[1-side]])
	}
	return h
}

// whole sketches the state, given its views.
func (s *sketched) whole(views []hash) hash {
	h := hash(0).with(s.Mishaps())
	for _, role := range s.Job().Roles {
		if role.Crash != nil {
			h = h.with(s.Crashes(role))
		}
	}
	for _, view := range views {
		h += view
	}
	for _, agent := range s.agents {
		h += agent.hash
	}
	for _, p := range s.Job().Properties {
		if p.Kind == job.Whenever {
			h = h.with(len(s.Waiting(p)), s.untilLate(p))
		}
	}
	return h
}

// untilLate is the ticks until a `whenever … within` is violated, or 0 if it is not waiting or is violated already.
func (s *sketched) untilLate(p *job.Property) (ticks int) {
	if p.Timed {
		for _, wait := range s.Waiting(p) {
			ticks = sooner(ticks, int(p.Within+1-wait.Ticks))
		}
	}
	return ticks
}

// soonest is the number of ticks until a window, an age, a delay or a deadline next ends, or 0 if none is running.
func (s *sketched) soonest() (ticks int) {
	for _, sk := range s.pairs {
		ticks = sooner(ticks, sk.soonest)
	}
	for _, sk := range s.agents {
		ticks = sooner(ticks, sk.soonest)
	}
	for _, p := range s.Job().Properties {
		ticks = sooner(ticks, s.untilLate(p))
	}
	return ticks
}

// openings lists the steps that may be possible, but for a tick that would change nothing.
func (s *sketched) openings() []world.Step {
	steps := s.Openings()
	if s.soonest() > 0 {
		return steps
	}
	return slices.DeleteFunc(steps, func(step world.Step) bool { return step.Kind == world.Tick })
}
