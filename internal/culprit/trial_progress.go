package culprit

import (
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// bringForward does what the edit hurries to just before a step.
func (p *player) bringForward(n int) {
	if f := p.edit.force; f.step == n && f.agent != "" {
		p.add(p.despiteGuard(evidence.StepOf(p.job().Move(f.move), f.agent, f.peer)))
	}
	for _, h := range p.edit.hurry {
		if h.before != n {
			continue
		}
		for _, step := range h.steps {
			p.add(p.habitually(step))
		}
		for _, real := range h.packets {
			if packet, ok := p.copyOf(real); ok {
				if !p.End.Down(packet.To) {
					p.clearAhead(packet)
				}
				p.prompt = append(p.prompt, packet)
			}
		}
		p.deliverPrompt()
		switch {
		case n == len(p.states):
		case isMove(p.event(n).Step): // its agent must not get out of that move by making another first
			p.catchUp(n, p.event(n).Step.Agent)
		default:
			p.catchUp(n, "")
		}
	}
}

// catchUp makes the moves that are due just before a step, but that the run could not make there. Those that it could
// make and put off are put off here too. One agent may be spared.
func (p *player) catchUp(n int, spared model.AgentID) {
	for !p.failed && p.spend(1) {
		var made, others []world.Step
		for _, step := range p.End.Openings() {
			_, habitual := p.habits[habitOf(step)]
			switch {
			case step.Kind == world.Ask || step.Kind == world.Tell:
				if p.states[n-1].Obstacle(world.Step{Kind: step.Kind, Agent: step.Agent, Peer: step.Peer, Move: step.Move}) != nil {
					made = append(made, step)
				}
			case !isMove(step) || step.Agent == spared || p.edit.holds(step) || p.End.Obstacle(step) != nil || p.states[n-1].Obstacle(step) == nil:
			case habitual && (!optional(p.job(), step) || p.stillToMake(step, n)):
				made = append(made, step)
			case !optional(p.job(), step):
				others = append(others, step)
			}
		}
		if len(made) == 0 && len(others) > 0 {
			made = others[p.choose(len(others)):]
		}
		if len(made) == 0 || !p.add(p.habitually(made[0])) {
			return
		}
		p.deliverPrompt()
	}
}

// stillToMake reports whether the run makes a move after a step more often than the trial has made it early.
func (p *player) stillToMake(step world.Step, n int) bool {
	return len(p.madeFrom(step, n)) > p.early[habitOf(step)]
}

// madeFrom lists the steps from the n-th on that make a move.
func (l *lab) madeFrom(move world.Step, n int) (steps []int) {
	l.spend((len(l.states) - n) / 64)
	for _, s := range l.states[n:] {
		if step := s.Event().Step; isMove(step) && habitOf(step) == habitOf(move) {
			steps = append(steps, s.Len())
		}
	}
	return steps
}

// tick first does whatever has to happen before time can pass.
func (p *player) tick(n int) {
	for !p.failed {
		o := p.End.Obstacle(world.Step{Kind: world.Tick})
		if o == nil {
			next, _ := p.End.Apply(world.Step{Kind: world.Tick})
			p.advance(next, n)
			return
		}
		p.failed = !p.remove(o) || p.failed
		p.deliverPrompt()
	}
}

// remove takes away an obstacle to a tick.
func (p *player) remove(o *world.Obstacle) bool {
	// The only other obstacle to a tick is a dialogue.
	//exhaustive:ignore
	switch o.Kind {
	case world.MessageDue:
		p.clearAhead(*o.Packet)
		return p.dispose(*o.Packet)
	case world.RestartDue:
		return p.add(p.habitually(world.Step{Kind: world.Restart, Agent: o.Agent}))
	case world.UrgentMove:
		return p.add(p.habitually(evidence.StepOf(o.Move, o.Agent, o.Peer)))
	}
	return p.takeFirst(world.Ask, world.Tell)
}

// takeFirst takes the first possible step that has one of these kinds.
func (p *player) takeFirst(kinds ...world.Kind) bool {
	return slices.ContainsFunc(p.End.Openings(), func(step world.Step) bool {
		return slices.Contains(kinds, step.Kind) && p.add(p.habitually(step))
	})
}

// finish goes on to a final state, with no mishap and no delay. A fault that no final state is needed for gets only so
// many steps to come back.
func (p *player) finish() {
	const margin = 200
	limit := p.End.Len() + margin
	if p.waitsForEnd() {
		limit += 10*margin + 2*p.end().Len()
	}
	for !p.failed && !p.End.Final() {
		if p.End.Len() > limit {
			p.failed = p.waitsForEnd()
			return
		}
		p.failed = !p.goOn() || p.failed
	}
}

func (p *player) goOn() bool {
	p.prompt = nil
	if p.takeFirst(world.Restart, world.Ask, world.Tell) {
		return true
	}
	packets := inFlight(p.End)
	p.spend(len(packets) / 16)
	if slices.ContainsFunc(packets, func(packet world.Packet) bool { return !p.kept(packet) && p.deliver(packet) }) {
		return true
	}
	due := slices.DeleteFunc(enabledMoves(p.End), func(step world.Step) bool { return optional(p.job(), step) })
	if others := slices.DeleteFunc(slices.Clone(due), p.edit.holds); len(others) > 0 || !p.End.TimeHasRunOut() {
		due = others
	}
	if len(due) > 0 {
		return p.add(p.habitually(due[p.choose(len(due))]))
	}
	return len(packets) == 0 && p.takeFirst(world.Tick)
}
