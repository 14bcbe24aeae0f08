package world

import (
	"slices"

	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// Replay runs steps from the initial state of a job. If one is not possible, it returns the state before it, and a
// [*StepError].
func Replay(j *job.Job, steps []Step) (*State, error) {
	s, err := Start(j)
	if err != nil {
		return nil, err
	}
	for _, step := range steps {
		next, err := s.Apply(step)
		if err != nil {
			return s, err
		}
		s = next
	}
	return s, nil
}

// Apply gives the state after a step, or a [*StepError] if the step is not possible. After a step that overflows there
// is no state in the job's terms, and the result is a dead end: see [Event].
func (s *State) Apply(step Step) (*State, error) {
	next, obstacle := s.take(step)
	if obstacle != nil {
		return nil, &StepError{Number: s.Len() + 1, Step: step, Reason: obstacle.String(), Obstacle: obstacle}
	}
	return next, nil
}

// Obstacle says why a step is not possible, or is nil if it is.
func (s *State) Obstacle(step Step) *Obstacle {
	_, obstacle := s.take(step)
	return obstacle
}

func (s *State) take(step Step) (*State, *Obstacle) {
	t := s.begin(step, &recorded{choices: step.Choices})
	obstacle := t.open()
	if obstacle == nil {
		t, obstacle = t.makeRecorded()
	}
	if obstacle != nil {
		return nil, obstacle
	}
	if t.recordedUsed < len(step.Choices) {
		return nil, malformed("it records a choice of referent that nobody has to make")
	}
	return t.finish(), nil
}

// open takes the part of a step that comes before any move, and notes the moves that can follow.
func (t *transition) open() *Obstacle {
	if t.from.event.Overflow != nil {
		return &Obstacle{Kind: Overflowed}
	}
	switch t.asked.Kind {
	case Say, Do, Act:
		return t.chooseMove()
	case Deliver, Duplicate, Lose:
		return t.arrive()
	case Ask, Tell:
		return t.sendOwed()
	case Crash:
		return t.crash()
	case Restart:
		return t.restart()
	case Tick:
		return t.passTime()
	}
	return malformed("there is no such kind of step")
}

func (t *transition) chooseMove() *Obstacle {
	turn, obstacle := t.from.cast.turn(t.asked.Move, t.asked.Agent, t.asked.Peer)
	if obstacle != nil {
		return obstacle
	}
	if turn.Trigger != rule.Free || turn.step().Kind != t.asked.Kind {
		return turn.misused()
	}
	t.to.event.Step, t.move = turn.step(), &turn
	return nil
}

// makeRecorded makes the move or the handler that the step names, if it names one.
func (t *transition) makeRecorded() (*transition, *Obstacle) {
	name := t.asked.Handler
	i := slices.IndexFunc(t.handlers, func(h turn) bool { return h.Name == name })
	switch {
	case i >= 0:
		return t.makeWith(t.handlers[i], t.asked.With)
	case name != "":
		return nil, malformed("%s is not a handler that this step can start", name)
	case t.move != nil:
		return t.makeWith(*t.move, t.asked.With)
	case len(t.asked.With) > 0:
		return nil, malformed("it has parameters, but makes no move")
	}
	return t, t.passOverHandlers()
}

// makeWith makes a move with the given parameters, or if they are left out, with the first that fit.
func (t *transition) makeWith(turn turn, given []int) (*transition, *Obstacle) {
	if len(given) == 0 {
		return t.makeWithAny(turn)
	}
	if len(given) != len(turn.With) {
		return nil, malformed("%s has %d parameters, not %d", turn.Name, len(turn.With), len(given))
	}
	for i, parameter := range turn.With {
		if _, ok := parameter.Domain.Find(given[i]); !ok {
			return nil, malformed("the parameter %s is outside %s", parameter.Name, parameter.Domain)
		}
	}
	return t.tryToMake(turn, given)
}
