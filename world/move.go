package world

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// barred reports whether a move cannot be made whatever its parameters are.
func (s *State) barred(t turn) (ObstacleKind, bool) {
	if s.locals[t.agent.index].down {
		return AgentDown, true
	}
	return TimesUsedUp, t.Times != job.Unlimited && s.tally(t.agent, t.peer, t.Index).made >= t.Times
}

// stopped completes an obstacle to a move.
func (t *transition) stopped(turn turn, f Frame, o *Obstacle) *Obstacle {
	if o.Agent == "" {
		o.Agent, o.Peer = turn.agent.id, turn.peer.name()
	}
	o.Move, o.Frame, o.During = turn.Move, f, t.snapshot()
	return o
}

// tryToMake gives a fork of the transition in which the move has been made.
func (t *transition) tryToMake(turn turn, parameters []int) (*transition, *Obstacle) {
	f := turn.frame(slices.Clone(parameters), t.incoming)
	if kind, barred := t.to.barred(turn); barred {
		return nil, t.stopped(turn, Frame{}, &Obstacle{Kind: kind})
	}
	if t.to.Eval(turn.When, f) == 0 {
		return nil, t.stopped(turn, f, &Obstacle{Kind: GuardFalse})
	}
	made := t.fork()
	return made, made.make(turn, f)
}

// makeWithAny makes a move with the first parameters that fit. If none do, the obstacle is that of the first to get
// past the guard, or else of the first of all.
func (t *transition) makeWithAny(turn turn) (*transition, *Obstacle) {
	var furthest *Obstacle
	for parameters := range expr.Combinations(domains(turn.With)) {
		made, obstacle := t.tryToMake(turn, parameters)
		if obstacle == nil {
			return made, nil
		}
		if furthest == nil || furthest.Kind == GuardFalse && obstacle.Kind != GuardFalse {
			furthest = obstacle
		}
	}
	return nil, furthest
}

// make counts a move whose guard is true, and runs its effects.
func (t *transition) make(turn turn, f Frame) *Obstacle {
	event := &t.to.event
	event.Judged = t.from
	if turn.Trigger != rule.Free {
		event.Judged, event.Step.Handler = t.snapshot(), turn.Name
	}
	event.Move, event.Frame = turn.Move, f
	if len(f.Parameters) > 0 {
		event.Step.With = f.Parameters
	}
	t.count(turn.agent, turn.peer, turn.Index).made++
	for _, statement := range turn.Effects {
		if obstacle := t.run(turn, statement, f); obstacle != nil {
			return t.stopped(turn, f, obstacle)
		}
		if event.Overflow != nil {
			break
		}
	}
	return nil
}

// passOverHandlers makes none of the handlers, which is possible unless one that is not optional is enabled.
func (t *transition) passOverHandlers() *Obstacle {
	unhandled := len(t.handlers) > 0 && t.asked.Kind != Restart
	for _, handler := range t.handlers {
		if !t.enabled(handler) {
			continue
		}
		if handler.Urgency != job.Optional {
			return &Obstacle{Kind: HandlerNeeded, Agent: handler.agent.id, Peer: handler.peer.name(), Move: handler.Move}
		}
		unhandled = false
	}
	t.to.event.Unhandled = unhandled
	return nil
}

// enabled reports whether there is some way to make a move at this point of the step.
func (t *transition) enabled(turn turn) bool {
	if !turn.Fallible {
		return t.to.allows(turn, t.incoming)
	}
	for range t.waysToMake(turn, nil) {
		return true
	}
	return false
}

// enabled reports whether there is some way to make a move that is not a handler.
func (s *State) enabled(turn turn) bool {
	return s.allows(turn, nil) && (!turn.Fallible || s.begin(turn.step(), nil).enabled(turn))
}

// allows reports whether a move's guard and `times` allow it, with some parameters.
func (s *State) allows(turn turn, incoming []int) bool {
	for range s.allowedParameters(turn, incoming, nil) {
		return true
	}
	return false
}
