package culprit

import (
	"iter"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// overtakings suspects each message that arrived before an earlier one to the same agent: those whose sending followed
// from that of the earlier one, or else those that only happened to be sent later.
func (l *lab) overtakings(causal bool) iter.Seq[Culprit] {
	return func(yield func(Culprit) bool) {
		for e := range l.latestFirst {
			if !evidence.Arrives(e) || l.arrival(*e.Packet) != e.Number {
				continue
			}
			if !l.overtakenInFlight(e, causal, yield) || causal && !l.overtakenInQueue(e, yield) {
				return
			}
		}
	}
}

// overtakenInFlight yields the messages on the network that the one which arrives in a step has left behind.
func (l *lab) overtakenInFlight(e world.Event, causal bool, yield func(Culprit) bool) bool {
	for p := range l.coming(e.Number) {
		var earlier, lastLeg *world.Packet
		if p.To == e.Packet.To && p.Sent.Before(e.Packet.Sent) {
			if l.leadsTo(p.From, p.Sent.Step, e.Packet.From, e.Packet.Sent.Step) == causal {
				earlier, lastLeg = &p, &p
			}
		} else if causal {
			earlier, lastLeg = l.relayed(p, *e.Packet)
		}
		if earlier != nil && !yield(overtaken(e, earlier, l.arrival(*lastLeg), hurried(e.Number, p))) {
			return false
		}
	}
	return true
}

// overtakenInQueue yields those that it has left behind at another agent, which has yet to pass them on.
func (l *lab) overtakenInQueue(e world.Event, yield func(Culprit) bool) bool {
	l.spend(1)
	for _, move := range enabledMoves(l.states[e.Number-1]) {
		made := l.madeFrom(move, e.Number)
		if len(made) == 0 || move.Agent == e.Packet.From {
			continue
		}
		out := sendsTo(l.event(made[0]), e.Packet.To)
		if out == nil || l.journey(*out).doomed() {
			continue
		}
		earlier := l.firstAhead(l.forebears(*out, l.passedOn), []world.Packet{*e.Packet})
		if earlier != nil && !yield(overtaken(e, earlier, l.arrival(*out), inserted(e.Number, move))) {
			return false
		}
	}
	return true
}

func overtaken(first world.Event, earlier *world.Packet, second int, inTurn edit) Culprit {
	return Culprit{Kind: Overtaken, Steps: inOrder(first.Number, second), At: first.Number, Packet: earlier, edits: []edit{inTurn}}
}

// arrival is the step in which a message first arrived, or 0.
func (l *lab) arrival(p world.Packet) int {
	if arrivals := l.journey(p).arrivals; len(arrivals) > 0 {
		return arrivals[0]
	}
	return 0
}

// leadsTo reports whether an agent has by one step heard, straight or by way of others, of what another did from an
// earlier step on.
func (l *lab) leadsTo(source model.AgentID, from int, hearer model.AgentID, by int) bool {
	since := map[model.AgentID]int{source: from}
	l.spend((by - from) / 64)
	for _, s := range l.states[from : by+1] {
		e := s.Event()
		heard := e.Sent
		if l.job().Network.Order != job.Sync {
			heard = nil
		}
		if evidence.Arrives(e) {
			heard = []world.Packet{*e.Packet}
		}
		for _, p := range heard {
			if since[p.To] == 0 && since[p.From] > 0 && since[p.From] <= p.Sent.Step {
				since[p.To] = e.Number
			}
		}
	}
	return since[hearer] > 0
}
