package culprit

import (
	"context"
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// The budget of one run's experiments, in steps of a small job.
const (
	baseBudget    = 60_000
	budgetPerStep = 4
)

// lab has a run, and the means to try it again with changes.
type lab struct {
	ctx         context.Context
	property    *job.Property
	program     *rule.Program
	states      []*world.State // after each step, from 0
	acts, ticks []int          // the numbers of the steps
	journeys    map[model.Time]*journey
	habits      map[habit]world.Step // the last step of each sort that made a move

	budget, stepCost int
}

// journey is what became of a message.
type journey struct {
	arrivals []int // the steps in which its addressee witnessed it
	loss     int   // the step that lost it, or in which it vanished; 0 if none did
}

// doomed reports whether a mishap keeps the message from ever arriving. It is then no party to a race.
func (j *journey) doomed() bool { return j.loss > 0 && len(j.arrivals) == 0 }

// arrivedBy reports whether the message has arrived in a step or before.
func (j *journey) arrivedBy(step int) bool { return len(j.arrivals) > 0 && j.arrivals[0] <= step }

// habit is an agent's making of a move, or its handling of a message.
type habit struct {
	agent, peer model.AgentID
	name        string
}

func habitOf(step world.Step) habit { return habit{step.Agent, step.Peer, step.Move} }

func newLab(ctx context.Context, p *job.Property, end *world.State) *lab {
	l := &lab{
		ctx: ctx, property: p, program: rule.Lower(end.Job()), states: end.History(), journeys: map[model.Time]*journey{}, habits: map[habit]world.Step{},
		budget: baseBudget + budgetPerStep*end.Len(), stepCost: 1 + len(end.Pairs())*len(end.Job().Moves)/100,
	}
	for _, s := range l.states[1:] {
		e := s.Event()
		if e.Step.Kind == world.Tick {
			l.ticks = append(l.ticks, e.Number)
			continue
		}
		l.acts = append(l.acts, e.Number)
		for _, packet := range e.Sent {
			l.journeys[packet.Sent] = &journey{}
			if end.Job().Network.Order == job.Sync {
				l.journeys[packet.Sent].arrivals = []int{e.Number}
			}
		}
		if evidence.Arrives(e) {
			l.journey(*e.Packet).arrivals = append(l.journey(*e.Packet).arrivals, e.Number)
		} else if e.Vanished || e.Step.Kind == world.Lose {
			l.journey(*e.Packet).loss = e.Number
		}
		if e.Move != nil {
			l.habits[habitOf(e.Step)] = e.Step
		}
	}
	return l
}

func (l *lab) end() *world.State               { return l.states[len(l.states)-1] }
func (l *lab) job() *job.Job                   { return l.states[0].Job() }
func (l *lab) event(step int) world.Event      { return l.states[step].Event() }
func (l *lab) journey(p world.Packet) *journey { return l.journeys[p.Sent] }

func (l *lab) exhausted() bool { return l.budget < 0 || l.ctx.Err() != nil }

// spend pays for some steps' worth of work, and reports whether there was enough left.
func (l *lab) spend(steps int) bool {
	l.budget -= steps * l.stepCost
	return !l.exhausted()
}

// latestFirst yields the steps of the run but for ticks, from the last. Of two suspects, the later is nearer to the fault.
func (l *lab) latestFirst(yield func(world.Event) bool) {
	for _, step := range slices.Backward(l.acts) {
		if l.exhausted() || !yield(l.event(step)) {
			return
		}
	}
}

// latestTicks yields the numbers of the steps that are ticks, from the last.
func (l *lab) latestTicks(yield func(int) bool) {
	for _, step := range slices.Backward(l.ticks) {
		if l.exhausted() || !yield(step) {
			return
		}
	}
}

// coming yields the messages that are on their way for the first time just before a step, but for one that it delivers.
func (l *lab) coming(step int) iter.Seq[world.Packet] {
	return func(yield func(world.Packet) bool) {
		for _, p := range inFlight(l.states[step-1]) {
			if !l.spend(1) || !l.journey(p).doomed() && !l.journey(p).arrivedBy(step) && !yield(p) {
				return
			}
		}
	}
}

// enabledBy is the last step to change what the guard of a step's move rested on, or 0.
func (l *lab) enabledBy(e world.Event) (step int) {
	for _, f := range evidence.OfGuard(e).Facts {
		if s := f.LastChange(l.states[e.Number-1]); s != nil {
			step = max(step, s.Len())
		}
		l.spend(e.Number / 64)
	}
	return step
}

// possibleSince is the step since which a move has been possible, as it is after another. It is 0 if it always was.
func (l *lab) possibleSince(move world.Step, step int) int {
	for step > 0 && l.spend(1) && l.states[step-1].Obstacle(move) == nil {
		step--
	}
	return step
}

func (l *lab) waitsForEnd() bool { return evidence.WaitsForEnd(l.property) }

// inFlight lists all messages on the network, oldest first.
func inFlight(s *world.State) (packets []world.Packet) {
	for _, pair := range s.Pairs() {
		packets = append(packets, pair.InFlight...)
	}
	slices.SortFunc(packets, func(a, b world.Packet) int { return a.Sent.Compare(b.Sent) })
	return packets
}

// isMove reports whether a step is a move that is not a handler.
func isMove(step world.Step) bool {
	return step.Kind == world.Say || step.Kind == world.Do || step.Kind == world.Act
}

// enabledMoves lists the moves that can be made in a state, without their parameters.
func enabledMoves(s *world.State) []world.Step {
	return slices.DeleteFunc(s.Openings(), func(step world.Step) bool { return !isMove(step) || s.Obstacle(step) != nil })
}

func optional(j *job.Job, step world.Step) bool { return j.Move(step.Move).Urgency == job.Optional }

// inOrder sorts steps, and drops repeats and the 0 that stands for none.
func inOrder(steps ...int) []int {
	slices.Sort(steps)
	return slices.DeleteFunc(slices.Compact(steps), func(step int) bool { return step == 0 })
}
