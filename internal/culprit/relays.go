package culprit

import (
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostHops bounds the relays through which a message is traced back.
const mostHops = 3

// relayed finds the message that a pending one passes on, or is about to be passed on as, if that set out for the
// addressee of a later message before it and from the same source. It also gives the last leg of that journey.
func (l *lab) relayed(pending, later world.Packet) (earlier, lastLeg *world.Packet) {
	lastLeg = &pending
	if pending.To != later.To {
		lastLeg = l.onward(pending, later.To)
	}
	if lastLeg == nil {
		return nil, nil
	}
	if ahead := l.firstAhead(l.forebears(pending, l.passedOn), []world.Packet{later}); ahead != nil {
		return ahead, lastLeg
	}
	// Where both went by way of others, a wait at one of them was that agent's own slow work, and no relay.
	if pending.To != later.To && handedOn(l.event(lastLeg.Sent.Step)) == nil {
		return nil, nil
	}
	return l.firstAhead(l.forebears(pending, handedOn), l.forebears(later, handedOn)), lastLeg
}

// firstAhead is the first of one message's forebears that its sender sent before one of another's, or nil.
func (l *lab) firstAhead(earliers, laters []world.Packet) *world.Packet {
	for _, earlier := range earliers {
		if earlier.From == laters[0].To || slices.ContainsFunc(laters, func(p world.Packet) bool { return p.Sent == earlier.Sent }) {
			break
		}
		if slices.ContainsFunc(laters, func(p world.Packet) bool { return p.From == earlier.From && earlier.Sent.Before(p.Sent) }) {
			return &earlier
		}
	}
	return nil
}

// forebears lists a message, the one that it passes on, and so on.
func (l *lab) forebears(p world.Packet, source func(world.Event) *world.Packet) []world.Packet {
	line := []world.Packet{p}
	for range mostHops {
		earlier := source(l.event(line[len(line)-1].Sent.Step))
		if earlier == nil {
			break
		}
		line = append(line, *earlier)
	}
	return line
}

// onward is the next thing that a message's addressee sends to an agent, if it passes that message on.
func (l *lab) onward(p world.Packet, to model.AgentID) *world.Packet {
	if l.arrival(p) == 0 {
		return nil
	}
	l.spend((len(l.states) - l.arrival(p)) / 64)
	for _, s := range l.states[l.arrival(p):] {
		if e := s.Event(); e.Step.Agent == p.To && sendsTo(e, to) != nil {
			if source := l.passedOn(e); source != nil && source.Sent == p.Sent {
				return sendsTo(e, to)
			}
			break
		}
	}
	return nil
}

// handedOn is the message whose handler a step ran, if that had nothing to decide since its guard read no state.
func handedOn(e world.Event) *world.Packet {
	if evidence.Arrives(e) && e.Move != nil && len(evidence.OfGuard(e).Facts) == 0 {
		return e.Packet
	}
	return nil
}

// passedOn is like [handedOn], but also knows a queue: a move that had to follow from a message's arrival alone.
func (l *lab) passedOn(e world.Event) *world.Packet {
	if !isMove(e.Step) {
		return handedOn(e)
	}
	if e.Move.Urgency == job.Optional || readsAge(e.Move.When) {
		return nil
	}
	arrival := l.event(l.enabledBy(e))
	if evidence.Arrives(arrival) && arrival.Move == nil {
		return arrival.Packet
	}
	return handedOn(arrival)
}
