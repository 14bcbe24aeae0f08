package culprit

import (
	"iter"
	"slices"

	"github.com/sccheck/sccheck/world"
)

// losses suspects each message that was lost before it had ever arrived. It may help only if it arrives before anyone tires of waiting.
func (l *lab) losses(yield func(Culprit) bool) {
	for e := range l.latestFirst {
		if e.Step.Kind != world.Lose || !l.journey(*e.Packet).doomed() {
			continue
		}
		kept := edit{omit: []int{e.Number}}
		edits := []edit{kept.and(hurried(e.Number, *e.Packet)), kept.and(hurried(e.Packet.Sent.Step+1, *e.Packet))}
		if !yield(Culprit{Kind: Lost, Steps: []int{e.Number}, At: e.Number, Packet: e.Packet, edits: edits}) {
			return
		}
	}
}

// duplicates suspects each message that arrived again.
func (l *lab) duplicates(yield func(Culprit) bool) {
	for e := range l.latestFirst {
		if e.Step.Kind != world.Duplicate {
			continue
		}
		arrivals, once := l.journey(*e.Packet).arrivals, edit{once: []int{e.Number}}
		if arrivals[len(arrivals)-1] == e.Number {
			continue
		}
		if !yield(Culprit{Kind: Duplicated, Steps: []int{e.Number}, At: e.Number, Packet: e.Packet, edits: []edit{once}}) {
			return
		}
	}
}

// crashes suspects the crashes that destroyed something, or else those that were only a pause.
func (l *lab) crashes(destructive bool) iter.Seq[Culprit] {
	return func(yield func(Culprit) bool) {
		for e := range l.latestFirst {
			if e.Step.Kind != world.Crash {
				continue
			}
			outage := OutageOf(l.states, e.Number)
			destroyed := len(e.Changes)+len(e.Forgotten)+len(outage.Vanished) > 0 || l.end().Role(e.Step.Agent).Crash.Forever
			if destroyed != destructive {
				continue
			}
			up := edit{omit: inOrder(e.Number, outage.Restart)}
			if !yield(Culprit{Kind: Crash, Steps: []int{e.Number}, At: e.Number, edits: []edit{up, up.and(l.missedBy(e, outage))}}) {
				return
			}
		}
	}
}

// missedBy hurries the messages that vanished in an outage, and the moves that the agent could have made as it began.
func (l *lab) missedBy(crash world.Event, outage Outage) edit {
	moves := slices.DeleteFunc(enabledMoves(l.states[crash.Number-1]), func(step world.Step) bool {
		return step.Agent != crash.Step.Agent || optional(l.job(), step)
	})
	e := inserted(crash.Number, moves...)
	for _, step := range outage.Vanished {
		packet := *l.event(step).Packet
		e = e.and(hurried(max(packet.Sent.Step+1, crash.Number), packet))
	}
	return e
}

// Outage is what followed a crash.
type Outage struct {
	Restart  int   // 0 if the agent is still down at the end
	Vanished []int // the steps in which a message to it vanished
}

// OutageOf follows up the crash in a step of a history.
func OutageOf(states []*world.State, crash int) (o Outage) {
	agent := states[crash].Event().Step.Agent
	for _, s := range states[crash+1:] {
		switch e := s.Event(); {
		case e.Step.Agent != agent:
		case e.Step.Kind == world.Restart:
			o.Restart = e.Number
			return o
		case e.Vanished:
			o.Vanished = append(o.Vanished, e.Number)
		}
	}
	return o
}
