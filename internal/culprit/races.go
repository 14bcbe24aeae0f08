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
	if pending.To != later.To && sendsTo(l.event(l.arrival(pending)), later.To) == nil {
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

// forebears lists a message, the one whose handler sent it, and so on for a few hops.
func (l *lab) forebears(p world.Packet) []world.Packet {
	const hops = 3
	line := []world.Packet{p}
	for e := l.event(p.Sent.Step); evidence.Arrives(e) && len(line) <= hops; e = l.event(e.Packet.Sent.Step) {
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

// crossing is a sort of race between a move and some news for its agent.
type crossing struct {
	mutual   bool // the move sent something to the source of the news
	decisive bool // the news would have made the agent do something else
	needed   bool // the fault also goes away if the source hears of the move first
}

// crossings suspects each move made while news was on its way to its agent, straight or by way of others.
func (l *lab) crossings(sort crossing) iter.Seq[Culprit] {
	return func(yield func(Culprit) bool) {
		for e := range l.latestFirst {
			if e.Move == nil {
				continue
			}
			suspect := func(news world.Packet, sooner edit) bool {
				fits := func(_ *Culprit, t *Trial) bool {
					decisive := t.After[e.Number] == nil || Differs(e, t.After[e.Number].Event())
					return t.News(e) != nil && (decisive || !sort.decisive) && (!sort.needed || l.goesInOtherOrder(e, news))
				}
				return yield(Culprit{Kind: Crossed, Steps: inOrder(e.Number, news.Sent.Step), At: e.Number, Packet: &news, edits: []edit{sooner}, fits: fits})
			}
			for news := range l.coming(e.Number) {
				direct, behind := news.To == e.Step.Agent, evidence.Arrives(e) && news.From == e.Packet.From && news.To == e.Packet.To
				mutual := direct && sendsTo(e, news.From) != nil
				if !behind && (direct || sort.decisive) && mutual == sort.mutual && !suspect(news, hurried(e.Number, news)) {
					return
				}
			}
			for news, move := range l.oncoming(e) {
				if sort.mutual && !suspect(news, inserted(e.Number, move)) {
					return
				}
			}
		}
	}
}

// goesInOtherOrder reports whether the fault goes away if what a step sent arrives before the news that crossed it is
// sent. If not, it is that order which does the harm, and the crossing is by the way.
func (l *lab) goesInOtherOrder(e world.Event, news world.Packet) bool {
	out, source := *sendsTo(e, news.From), l.event(news.Sent.Step)
	if source.Number > e.Number {
		return l.try(hurried(source.Number, out)) != nil
	}
	move := source.Step
	move.Choices = nil
	return !isMove(move) || l.try(edit{omit: []int{source.Number}}.and(hurried(e.Number+1, out)).and(inserted(e.Number+1, move))) != nil
}

// News is the first message that the trial lets the agent of a step of the run hear, from the change until that step.
// It is nil if there is none.
func (t *Trial) News(e world.Event) (news *world.Packet) {
	s := t.Before[e.Number]
	for ; s != nil && s.Len() >= t.edit.first(e.Number); s = s.Previous() {
		if evidence.Arrives(s.Event()) && s.Event().Step.Agent == e.Step.Agent {
			news = s.Event().Packet
		}
	}
	return news
}

func sendsTo(e world.Event, agent model.AgentID) *world.Packet {
	if i := slices.IndexFunc(e.Sent, func(p world.Packet) bool { return p.To == agent }); i >= 0 {
		return &e.Sent[i]
	}
	return nil
}

// oncoming yields the messages that cross those of a step although they were sent after it, each with the move that
// sent it and could have come first.
func (l *lab) oncoming(e world.Event) iter.Seq2[world.Packet, world.Step] {
	return func(yield func(world.Packet, world.Step) bool) {
		for _, out := range e.Sent {
			for _, s := range l.states[e.Number+1:] {
				later := s.Event()
				if l.journey(out).arrivedBy(later.Number) || l.journey(out).doomed() || !l.spend(1) {
					break
				}
				back := sendsTo(later, out.From)
				if !isMove(later.Step) || later.Step.Agent != out.To || back == nil || l.journey(*back).doomed() {
					continue
				}
				move := later.Step
				move.Choices = nil
				if l.states[e.Number-1].Obstacle(move) == nil && !yield(*back, move) {
					return
				}
			}
		}
	}
}
