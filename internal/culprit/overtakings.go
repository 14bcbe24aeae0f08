package culprit

import (
	"iter"
	"slices"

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
			for p := range l.coming(e.Number) {
				c := Culprit{Kind: Overtaken, Steps: inOrder(e.Number, l.arrival(p)), At: e.Number, Packet: &p, edits: []edit{hurried(e.Number, p)}}
				direct := p.To == e.Packet.To && p.Sent.Before(e.Packet.Sent)
				if !direct && causal {
					c.Packet = l.relayed(p, *e.Packet)
				}
				if (direct && l.leadsTo(p.From, p.Sent.Step, e.Packet.From, e.Packet.Sent.Step) == causal || !direct && causal && c.Packet != nil) && !yield(c) {
					return
				}
			}
		}
	}
}

// relayed finds the message that a pending one passes on, or is about to be passed on as, if that set out for the
// addressee of a later message before it and from the same source. It is nil if there is none.
func (l *lab) relayed(pending, later world.Packet) *world.Packet {
	if relay := l.event(l.arrival(pending)); pending.To != later.To && (sendsTo(relay, later.To) == nil || !passesOn(relay)) {
		return nil
	}
	laters := l.forebears(later)
	for _, earlier := range l.forebears(pending) {
		if earlier.From == later.To || slices.ContainsFunc(laters, func(p world.Packet) bool { return p.Sent == earlier.Sent }) {
			break
		}
		if slices.ContainsFunc(laters, func(p world.Packet) bool { return p.From == earlier.From && earlier.Sent.Before(p.Sent) }) {
			return &earlier
		}
	}
	return nil
}

// passesOn reports whether a step ran a handler that had nothing to decide, since its guard read no state.
func passesOn(e world.Event) bool {
	return evidence.Arrives(e) && e.Move != nil && len(evidence.OfGuard(e).Facts) == 0
}

// forebears lists a message, the one whose handler sent it, and so on for a few hops.
func (l *lab) forebears(p world.Packet) []world.Packet {
	const hops = 3
	line := []world.Packet{p}
	for e := l.event(p.Sent.Step); passesOn(e) && len(line) <= hops; e = l.event(e.Packet.Sent.Step) {
		line = append(line, *e.Packet)
	}
	return line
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
