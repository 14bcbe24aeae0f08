package repair

import (
	"math/rand/v2"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// The numbers of random runs that stand for a job's behaviour, and of those with a fault that are kept.
const (
	sampleRuns   = 300
	sampleFaults = 24
	sampleSteps  = 80
)

// run is a run of the base job or of an edited one.
type run struct {
	events   []world.Event
	violates string // the name of a property, or empty
	shortest bool   // it is the one that `check` shows for the base job

	values map[*vocabulary][][]int // of the terms, at each step that makes a move
}

func runTo(end *world.State, violates string) *run {
	r := &run{violates: violates, values: map[*vocabulary][][]int{}}
	for _, s := range end.History()[1:] {
		r.events = append(r.events, s.Event())
	}
	return r
}

// sample gathers runs of the base job: the shortest that show each property, and random ones.
func (s *search) sample() {
	for _, o := range s.checked.Outcomes {
		switch {
		case o.Run == nil:
		case o.Property.Kind == job.Possible:
			s.samples = append(s.samples, runTo(o.Run.End, ""))
		default:
			fault := runTo(o.Run.End, o.Property.Name)
			fault.shortest = true
			s.faults = append(s.faults, fault)
		}
	}
	start, _ := world.Start(s.base) // it fails only for a role with no count
	random := rand.New(rand.NewPCG(1, 1))
	for i := 0; i < sampleRuns && s.ctx.Err() == nil; i++ {
		end, violates := wander(start, random, sampleSteps)
		if violates == "" {
			s.samples = append(s.samples, runTo(end, ""))
		} else if len(s.faults) < sampleFaults {
			s.faults = append(s.faults, runTo(end, violates))
		}
	}
}

// wander takes random steps until the run violates a property, ends, or has taken the given number.
func wander(s *world.State, random *rand.Rand, steps int) (end *world.State, violates string) {
	for range steps {
		if name := violation(s); name != "" {
			return s, name
		}
		openings := s.Openings()
		random.Shuffle(len(openings), func(i, k int) { openings[i], openings[k] = openings[k], openings[i] })
		final := s.Final()
		var next *world.State
		for i := 0; i < len(openings) && next == nil; i++ {
			if final && openings[i].Kind == world.Tick && random.IntN(2) == 0 {
				break
			}
			next = s.Draw(openings[i], random.IntN)
		}
		if next == nil {
			break
		}
		s = next
	}
	return s, violation(s)
}

// violation names a property that the run up to a state violates, or is empty.
func violation(s *world.State) string {
	for _, p := range s.Job().Properties {
		if p.Kind != job.Possible && s.Shows(p) {
			return p.Name
		}
	}
	return ""
}

// replay takes the run's steps in another job, and stops at the first that is not possible there.
func (r *run) replay(j *job.Job) (*world.State, error) {
	steps := make([]world.Step, len(r.events))
	for i, e := range r.events {
		steps[i] = e.Step
	}
	return world.Replay(j, steps)
}

// recursIn reports whether the very same run is a fault of another job.
func (r *run) recursIn(j *job.Job) bool {
	end, err := r.replay(j)
	return err == nil && violation(end) != ""
}

// imitate follows the run in another job as closely as that allows, and then lets it finish. It gives the fault that it
// meets, or nil.
func (r *run) imitate(j *job.Job) *run {
	s, _ := world.Start(j)
	numbers := map[int]int{0: 0} // of the run's steps, in the imitation
	renumbered := func(step int) int {
		if n, taken := numbers[step]; taken {
			return n
		}
		return -1
	}
	for _, e := range r.events {
		if violation(s) != "" {
			break
		}
		step := e.Step
		step.Message, step.Choices = renumbered(step.Message), slices.Clone(step.Choices)
		for i := range step.Choices {
			step.Choices[i].Proposal = renumbered(step.Choices[i].Proposal)
		}
		next, err := s.Apply(step)
		if err != nil {
			step.Handler, step.With, step.Choices = "", nil, nil
			next = s.Draw(step, func(int) int { return 0 })
		}
		if next != nil {
			s, numbers[e.Number] = next, next.Len()
		}
	}
	end, violates := wander(s, rand.New(rand.NewPCG(1, 1)), sampleSteps/4)
	if violates == "" {
		return nil
	}
	return runTo(end, violates)
}

// learn keeps a fault of an edited job.
func (s *search) learn(fault *run) {
	if fault.recursIn(s.base) {
		s.faults = append(s.faults, fault)
	} else {
		s.refutations = append(s.refutations, fault)
	}
}
