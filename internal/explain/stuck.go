package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostBlocks bounds the reasons given for why a run is stuck.
const mostBlocks = 3

// stuck says why a run may end with the facts as they are. It follows the moves that could change them, and those
// that they wait for, to the ones that are blocked for a reason of their own.
func (t *teller) stuck(ev *evidence) {
	left := "no move is enabled"
	moves := where(t.end.Steps(), func(s world.Step) bool { return s.Kind != world.Tick })
	if names := distinct(each(moves, func(s world.Step) string { return s.Move })); len(names) > 0 {
		left = fmt.Sprintf("the only %s, %s, %s optional",
			number(len(names), "move left", "moves left"), some(names), number(len(names), "is", "are"))
	}
	t.say("The run can end here: nothing is in flight, time has run out, and %s.", left)
	movers := t.allMovers(ev.facts)
	eitherWay := ev.quiet || slices.ContainsFunc(ev.facts, func(f fact) bool { return f.lean == exact })
	if len(movers) == 0 && len(ev.facts) > 0 && len(ev.facts) < mostFacts && !eitherWay {
		t.say("No move of the job could make it true from here.")
	}
	(&blockSearch{teller: t}).follow(nil, movers)
}

type blockSearch struct {
	*teller
	seen  []turn
	found int
}

// follow explains the turns that the last of a path waits for. Each turn of the path waits for the next.
func (s *blockSearch) follow(path, awaited []turn) {
	if lost := where(awaited, func(t turn) bool { return s.lost(t) != nil }); len(lost) > 0 {
		awaited = lost // that the others did not come is beside the point
	}
	for _, t := range awaited {
		switch {
		case s.found >= mostBlocks:
		case slices.Contains(path, t):
			s.found = mostBlocks // other circles would only repeat the way here
			s.say("%s: they wait in a circle.", s.waits(path, t))
		case !slices.Contains(s.seen, t):
			s.visit(path, t, awaited)
		}
	}
}

// visit explains a turn, together with the others of its agent that are blocked in the same way.
func (s *blockSearch) visit(path []turn, t turn, others []turn) {
	b, lost := s.block(t), s.lost(t)
	alike := where(others, func(o turn) bool {
		return o == t || b.reason != "" && lost == nil && !slices.Contains(s.seen, o) &&
			o.agent == t.agent && o.peer == t.peer && o.step().Kind == t.step().Kind && s.block(o).reason == b.reason
	})
	s.seen = append(s.seen, alike...)
	lapse := s.lapse(t)
	if b.reason != "" || lost != nil || lapse > 0 {
		if s.found++; len(path) > 0 {
			s.say("%s.", s.waits(path, alike...))
		}
		path = nil
	}
	if lost != nil {
		s.say("%s's %s to %s was lost in step %d.", t.agent, cite(lost), t.peer, s.loss(lost))
		s.mark(s.loss(lost))
	}
	s.misfires(b.facts)
	if b.reason != "" {
		s.say("%s %s.", t.agent, strings.Replace(b.reason, "%s", s.making(alike...), 1))
		s.mark(b.since)
	}
	if lapse > 0 {
		s.say("Until the tick of step %d, %s could %s; an %s move may be put off, unlike a timely one.",
			lapse, t.agent, s.making(t), t.move.Urgency)
		s.mark(lapse)
	}
	s.follow(append(slices.Clip(path), t), where(b.awaited, func(o turn) bool { return o != t }))
}

// lost is an utterance of a turn that never arrived, or nil.
func (r *run) lost(t turn) *model.Utterance {
	return first(r.end.Record(t.agent, t.peer).Image.Witnessed, func(u *model.Utterance) bool {
		return u.SpeechAct.Label == t.move.Name && r.loss(u) > 0
	})
}

// lapse is the tick that took away an agent's last chance to take a turn, or 0 if that was no tick.
func (r *run) lapse(t turn) int {
	for _, s := range slices.Backward(r.states) {
		if t.enabled(s) {
			if s == r.end || r.event(s.Len()+1).Step.Kind != world.Tick {
				break
			}
			return s.Len() + 1
		}
	}
	return 0
}

func (r *run) waits(path []turn, awaited ...turn) string {
	whose := func(t ...turn) string { return fmt.Sprintf("%s's %s", t[0].agent, r.naming(t...)) }
	names := append(each(path, func(t turn) string { return whose(t) }), whose(awaited...))
	if n := len(names); n > 5 {
		return fmt.Sprintf("%s waits, by way of %d other moves, for %s", names[0], n-2, names[n-1])
	}
	return names[0] + " waits for " + strings.Join(names[1:], ", which waits for ")
}
