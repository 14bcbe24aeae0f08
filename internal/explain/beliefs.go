package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// mostCompared bounds the steps that are looked at, at each end of a long trial.
const mostCompared = 40

// regardless reports whether the run without a culprit takes one of the run's steps too, and to the same effect.
func (t *teller) regardless(c culprit.Culprit, step int) bool {
	after := c.Without.After[step]
	return after != nil && !culprit.Differs(t.event(step), after.Event()) &&
		slices.Equal(changes(t.event(step)), changes(after.Event())) && slices.Equal(copyEffects(t.states[step]), copyEffects(after))
}

// afterRace tells how the messages of a race were taken by agents whose own part in it had changed what they went by.
func (t *teller) afterRace(c culprit.Culprit) (remarks []remark) {
	if c.Packet == nil {
		return nil
	}
	for _, p := range append([]world.Packet{*c.Packet}, t.event(c.At).Sent...) {
		if len(t.arrivals(p.Utterance)) == 0 {
			continue
		}
		s := t.states[t.arrivals(p.Utterance)[0]]
		raced := func(ev *evidence.Evidence) string {
			return at(ev.State, past).about(p.To).facts(where(ev.Facts, func(f evidence.Fact) bool {
				return slices.Contains(c.Steps, lastChange(s.Previous(), []evidence.Fact{f}))
			}))
		}
		if r := t.wentBy(s, raced); r.text != "" && (s.Event().Unhandled || culprit.Idle(s.Event()) || !t.regardless(c, r.step)) {
			remarks = append(remarks, r)
		}
	}
	return remarks
}

// wentBy tells what an agent did in the step before a state, or failed to do with a message, because of some of the
// facts that it read. It is zero if there are no words for those.
func (t *teller) wentBy(s *world.State, words func(*evidence.Evidence) string) remark {
	e := s.Event()
	if e.Move != nil {
		if view := cmp.Or(words(evidence.OfGuard(e)), words(evidence.OfDecisions(e))); view != "" {
			return remark{fmt.Sprintf("%s %s%s, because %s", e.Step.Agent, t.did(e), t.mainResults(e), view), e.Number}
		}
	}
	if e.Unhandled || evidence.Arrives(e) && culprit.Idle(e) {
		if view := cmp.Or(each(evidence.Blocked(s), func(o *world.Obstacle) string { return words(evidence.OfObstacle(o)) })...); view != "" {
			return t.dropped(e, view)
		}
	}
	return remark{}
}

// belief says what an agent that did not wait for news went by, where the news would have changed that.
func (t *teller) belief(c culprit.Culprit) string {
	if c.Kind != culprit.Crossed && c.Kind != culprit.Timeout || c.Packet == nil || c.Without.Before[c.At] == nil {
		return ""
	}
	e := t.event(c.At)
	news := c.Without.News(e)
	if news == nil {
		return ""
	}
	if c.Packet.To == e.Step.Agent {
		news = c.Packet
	}
	for _, ev := range []*evidence.Evidence{evidence.OfGuard(e), evidence.OfDecisions(e)} {
		ev.Facts = where(ev.Facts, func(f evidence.Fact) bool { return !f.Is(expr.Received, expr.Expired) }) // these go without saying
		if view, own := strings.CutPrefix(outdated(ev, judged(c.Without, c.At), e.Step.Agent), "it "); own {
			return fmt.Sprintf("Not having received %s, %s still %s", t.label(*news), e.Step.Agent, view)
		}
	}
	return ""
}

// judged is the state of a trial in which the move of one of the run's steps was made, or found not to be possible.
func judged(trial *culprit.Trial, step int) *world.State {
	if after := trial.After[step]; after != nil && after.Event().Judged != nil {
		return after.Event().Judged
	}
	return trial.Before[step]
}

// departures sets the run beside its trial without a culprit. Where an agent did something else, the values that differ
// are what it wrongly went by. In the first list it made another move, and in the second one with other results.
func (t *teller) departures(c culprit.Culprit) (decisions, results []remark) {
	// A move that has no bearing on the fault is by the way. A message that was taken amiss may be why nothing has.
	aside := culprit.Aside(t.property, t.end, slices.Concat(c.Steps, each(t.blocks(), func(b blocked) int { return b.since })))
	numbers := where(slices.Sorted(maps.Keys(c.Without.Before)), func(n int) bool {
		_, isAside := slices.BinarySearch(aside, n)
		e := t.event(n)
		return (evidence.Arrives(e) || e.Move != nil && !isAside) && (n != c.At || c.Kind == culprit.Overtaken)
	})
	if len(numbers) > 2*mostCompared {
		numbers = slices.Delete(numbers, mostCompared, len(numbers)-mostCompared)
	}
	for _, n := range numbers {
		var other world.Event
		e, after, informed := t.event(n), c.Without.After[n], judged(c.Without, n)
		if after != nil {
			other = after.Event()
		}
		agent, effects := e.Step.Agent, copyEffects(t.states[n])
		switch {
		case e.Move != nil && (other.Move == nil || other.Move.Name != e.Move.Name):
			guard := evidence.OfGuard(e)
			if view := outdated(guard, informed, agent); view != "" {
				if rest, own := strings.CutPrefix(view, "it "); own && c.Kind == culprit.Lost && lastChange(e.Judged, guard.Facts) < c.Packet.Sent.Step {
					view = "it still " + rest
				}
				decisions = append(decisions, remark{fmt.Sprintf("%s %s, because %s", agent, t.did(e), view), n})
			}
		case e.Unhandled && other.Move != nil:
			o := first(evidence.Blocked(t.states[n]), func(o *world.Obstacle) bool { return o.Move.Name == other.Move.Name })
			decisions = append(decisions, t.dropped(e, outdated(evidence.OfObstacle(o), informed, agent)))
		case c.Kind == culprit.Overtaken && fruitless(e) && len(changes(other)) > 0 && !culprit.Differs(e, other):
			decisions = append(decisions, remark{fmt.Sprintf("%s %s to no effect, because it still had %s", agent, t.did(e), settings(other)), n})
		case after != nil && len(effects) > 0 && !slices.Equal(effects, copyEffects(after)):
			decisions = append(decisions, t.recorded(n))
		case e.Move != nil && culprit.Differs(e, other):
			if view := outdated(evidence.OfDecisions(e), informed, agent); view != "" {
				results = append(results, remark{fmt.Sprintf("%s %s%s, because %s", agent, t.did(e), t.results(e), view), n})
			}
		}
	}
	return decisions, results
}

// inTheWay says what kept a handler from running.
func inTheWay(o *world.Obstacle) string {
	return cmp.Or(at(o.During, past).about(o.Agent).evidence(evidence.OfObstacle(o)), obstacle(o, past, o.Agent))
}

func (t *teller) dropped(e world.Event, because string) remark {
	text := fmt.Sprintf("%s did not act on %s (step %d)", e.Step.Agent, t.label(*e.Packet), e.Number)
	if because != "" {
		text += ", because " + because
	}
	return remark{text, e.Number}
}

// outdated words those of an agent's facts that are otherwise in another run.
func outdated(ev *evidence.Evidence, other *world.State, agent model.AgentID) string {
	facts := where(ev.Facts, func(f evidence.Fact) bool { return !f.Is(expr.Age) && f.In(ev.State) != f.In(other) })
	m := at(ev.State, past).about(agent)
	m.other = other
	return m.facts(facts)
}
