package culprit

import (
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// crossing is a sort of race between a move and some news for its agent.
type crossing struct {
	mutual   bool // the move sent something to the source of the news
	decisive bool // the news would have made the agent do something else
	needed   bool // the fault also goes away if the source hears of the move first
}

// crossings suspects each move made while news was on its way to its agent, straight or by way of others. A private
// decision comes before the move that merely carried it out.
func (l *lab) crossings(sort crossing) iter.Seq[Culprit] {
	return func(yield func(Culprit) bool) {
		for e := range l.latestFirst {
			if e.Move == nil {
				continue
			}
			if decision := l.decisionBehind(e); decision > 0 && sort.decisive && !l.crossingsAt(l.event(decision), sort, yield) {
				return
			}
			if !l.crossingsAt(e, sort, yield) {
				return
			}
		}
	}
}

// decisionBehind is the step in which an agent enabled a later move of its own without telling anyone, or 0.
func (l *lab) decisionBehind(e world.Event) int {
	if !isMove(e.Step) {
		return 0
	}
	step := l.enabledBy(e)
	if d := l.event(step); step == 0 || !isMove(d.Step) || d.Step.Agent != e.Step.Agent || len(d.Sent) > 0 {
		return 0
	}
	return step
}

func (l *lab) crossingsAt(e world.Event, sort crossing, yield func(Culprit) bool) bool {
	suspect := func(news world.Packet, sooner edit) bool {
		fits := func(_ *Culprit, t *Trial) bool {
			return t.News(e) != nil && (t.changesMind(e) || !sort.decisive) && (!sort.needed || l.goesInOtherOrder(e, news))
		}
		return yield(Culprit{Kind: Crossed, Steps: inOrder(e.Number, news.Sent.Step), At: e.Number, Packet: &news, edits: []edit{sooner}, fits: fits})
	}
	for news := range l.coming(e.Number) {
		direct, behind := news.To == e.Step.Agent, evidence.Arrives(e) && news.From == e.Packet.From && news.To == e.Packet.To
		mutual := direct && sendsTo(e, news.From) != nil
		if !behind && (direct || sort.decisive) && mutual == sort.mutual && !suspect(news, hurried(e.Number, news)) {
			return false
		}
	}
	for news, move := range l.oncoming(e) {
		if sort.mutual && !suspect(news, inserted(e.Number, move)) {
			return false
		}
	}
	return true
}

// unsentNews suspects each move made while another agent had to tell of its own last move, but had yet to. A shortest
// run stops at its fault, and so may stop before the sending that would have shown a crossing.
func (l *lab) unsentNews(yield func(Culprit) bool) {
	if l.waitsForEnd() || l.job().Network.Order == job.Sync {
		return
	}
	for e := range l.latestFirst {
		if e.Move == nil || !l.spend(1) {
			continue
		}
		fits := func(_ *Culprit, t *Trial) bool { return t.News(e) != nil && t.changesMind(e) }
		for _, telling := range enabledMoves(l.states[e.Number-1]) {
			if telling.Agent == e.Step.Agent || optional(l.job(), telling) {
				continue
			}
			deed := l.event(l.possibleSince(telling, e.Number-1))
			if deed.Move == nil || deed.Step.Agent != telling.Agent || len(deed.Sent) > 0 {
				continue
			}
			edits := []edit{inserted(e.Number, telling)}
			if !yield(Culprit{Kind: Crossed, Steps: inOrder(deed.Number, e.Number), At: e.Number, Pending: telling, edits: edits, fits: fits}) {
				return
			}
		}
	}
}

// changesMind reports whether the agent of a step of the run does something else in the trial.
func (t *Trial) changesMind(e world.Event) bool {
	return t.After[e.Number] == nil || Differs(e, t.After[e.Number].Event())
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
