package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

const (
	mostConsequences = 3  // that one sentence lists
	mostCompared     = 40 // steps at each end of a long trial
)

// consequences says what came of the first culprit: what each agent then went by, the later culprits, and the writes
// that decide the property.
func (t *teller) consequences(c culprit.Culprit, later []culprit.Culprit) {
	parts := each(later, func(c culprit.Culprit) remark {
		if o := c.Obstacle; o != nil && o.Move.IsHandler() {
			return t.dropped(t.event(c.At), fmt.Sprintf("it could not run %s: %s", o.Move.Name, obstacle(o, past, o.Agent)))
		}
		return remark{t.lead(c), c.At}
	})
	add := func(more []remark) {
		for _, r := range more {
			told := func(p remark) bool { return p.step == r.step || p.text == r.text }
			if len(parts) < mostConsequences && !slices.ContainsFunc(parts, told) {
				parts = append(parts, r)
			}
		}
	}
	decisions, results := t.departures(c)
	if c.Kind == culprit.Crash {
		add(ends(t.amnesia(c.At)))
	}
	if c.Kind == culprit.Duplicated && len(t.arrivals(c.Packet.Utterance)) > 1 {
		if e := t.event(t.arrivals(c.Packet.Utterance)[1]); e.Move != nil {
			add([]remark{{fmt.Sprintf("%s %s%s", e.Step.Agent, t.did(e), t.results(e)), e.Number}})
		}
	}
	if len(later) == 0 && c.Kind != culprit.Unhandled {
		add(ends(decisions))
	}
	if len(parts) == 0 {
		add(results[:min(len(results), 1)])
	}
	blocked := t.blockedBy(c, append(each(parts, func(r remark) int { return r.step }), c.Steps...))
	if c.Kind != culprit.Silent && (blocked.text == "" || len(parts) == 0) {
		add(t.lastWrites(c))
	}
	if last := t.end.Len(); len(parts) == 0 && !t.waitsForEnd() && last > c.At && !slices.Contains(c.Steps, last) && len(copyEffects(t.end)) > 0 {
		add([]remark{t.recorded(last)})
	}
	if blocked.text == "" && len(parts) == 0 && (c.Kind.IsMishap() || t.waitsForEnd() && (c.Packet != nil || c.Kind == culprit.Silent)) {
		add(t.missed(c))
	}
	slices.SortStableFunc(parts, func(a, b remark) int { return a.step - b.step })
	t.cited = append(t.cited, each(where(parts, func(r remark) bool { return r.step <= t.end.Len() }), func(r remark) int { return r.step })...)
	texts := each(parts, func(r remark) string { return r.text })
	switch belief := t.belief(c); {
	case belief != "" && len(parts) > 0:
		t.remark(0, "%s; then %s", belief, joined(ends(texts)))
	case belief != "":
		t.remark(0, "%s", belief)
	case len(parts) > 0:
		t.remark(0, "So %s", joined(texts))
	}
	if blocked.text != "" && len(t.remarks) == 0 {
		t.remark(blocked.step, "So %s", blocked.text)
	} else if blocked.text != "" {
		t.remark(blocked.step, "%s", blocked.text)
	}
}

// ends keeps the first remark, which shows how something began, and the last, which shows how it ended.
func ends[T any](remarks []T) []T {
	if len(remarks) <= 2 {
		return remarks
	}
	return []T{remarks[0], remarks[len(remarks)-1]}
}

// belief says what an agent that did not wait for news went by, where the news would have changed that.
func (t *teller) belief(c culprit.Culprit) string {
	if c.Kind != culprit.Crossed && c.Kind != culprit.Timeout || c.Without.Before[c.At] == nil {
		return ""
	}
	e := t.event(c.At)
	informed := judged(c.Without, c.At)
	if view := cmp.Or(outdated(evidence.OfGuard(e), informed, e.Step.Agent), outdated(evidence.OfStatements(e), informed, e.Step.Agent)); view != "" {
		return fmt.Sprintf("%s went by an outdated view, in which %s", e.Step.Agent, view)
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
	numbers := where(slices.Sorted(maps.Keys(c.Without.Before)), func(n int) bool {
		return t.event(n).Step.Kind != world.Tick && !t.event(n).Vanished && (n != c.At || c.Kind == culprit.Overtaken)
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
			if view := outdated(evidence.OfGuard(e), informed, agent); view != "" {
				decisions = append(decisions, remark{fmt.Sprintf("%s %s, because %s", agent, t.did(e), view), n})
			}
		case e.Unhandled && other.Move != nil:
			o := first(evidence.Blocked(t.states[n]), func(o *world.Obstacle) bool { return o.Move.Name == other.Move.Name })
			decisions = append(decisions, t.dropped(e, outdated(evidence.OfObstacle(o), informed, agent)))
		case after != nil && len(effects) > 0 && !slices.Equal(effects, copyEffects(after)):
			decisions = append(decisions, t.recorded(n))
		case e.Move != nil && culprit.Differs(e, other):
			if view := outdated(evidence.OfStatements(e), informed, agent); view != "" {
				results = append(results, remark{fmt.Sprintf("%s %s%s, because %s", agent, t.did(e), t.results(e), view), n})
			}
		}
	}
	return decisions, results
}

func (t *teller) dropped(e world.Event, because string) remark {
	text := fmt.Sprintf("%s did not act on %s (step %d)", e.Step.Agent, t.label(*e.Packet), e.Number)
	if because != "" {
		text += ", because " + because
	}
	return remark{text, e.Number}
}

// recorded says what the tokens of a step did to the record of its agent.
func (t *teller) recorded(step int) remark {
	effects := distinct(each(copyEffects(t.states[step]), pastOf))
	return remark{fmt.Sprintf("%s %s (step %d)", t.event(step).Step.Agent, some(effects), step), step}
}

// amnesia tells of the later steps of an agent that went by a value which its crash had reset, and of what it sent on
// restarting.
func (t *teller) amnesia(crash int) (remarks []remark) {
	agent, seen := t.event(crash).Step.Agent, 0
	forgotten := func(ev *evidence.Evidence) string {
		return at(ev.State, past).about(agent).facts(where(ev.Facts, func(f evidence.Fact) bool {
			return f.ChangedBy(t.states[crash]) && f.LastChange(ev.State) == t.states[crash]
		}))
	}
	for _, s := range t.states[crash+1:] {
		e := s.Event()
		if e.Step.Agent != agent || seen == mostCompared {
			continue
		}
		seen++
		if e.Move != nil {
			text := fmt.Sprintf("%s %s%s", agent, t.did(e), t.sent(e))
			if view := cmp.Or(forgotten(evidence.OfGuard(e)), forgotten(evidence.OfStatements(e))); view != "" {
				remarks = append(remarks, remark{text + ", because " + view, e.Number})
			} else if e.Step.Kind == world.Restart && len(e.Sent) > 0 {
				remarks = append(remarks, remark{text, e.Number})
			}
		} else if e.Unhandled {
			views := each(evidence.Blocked(s), func(o *world.Obstacle) string { return forgotten(evidence.OfObstacle(o)) })
			if view := cmp.Or(views...); view != "" && t.waitsForEnd() {
				remarks = append(remarks, t.dropped(e, view))
			}
		}
	}
	return remarks
}

// outdated words those of an agent's facts that are otherwise in another run.
func outdated(ev *evidence.Evidence, other *world.State, agent model.AgentID) string {
	facts := where(ev.Facts, func(f evidence.Fact) bool { return !f.Is(expr.Age) && f.In(ev.State) != f.In(other) })
	return at(ev.State, past).about(agent).facts(facts)
}

// copyEffects says what the tokens of a step did to the record of the agent that took it.
func copyEffects(s *world.State) (phrases []string) {
	for _, h := range hearings(s) {
		if h.Agent == s.Event().Step.Agent {
			h.acts = where(h.acts, func(a *act) bool { return a.applies(model.Adopt) || a.applies(model.Discharge) })
			phrases = append(phrases, h.effects()...)
		}
	}
	return each(phrases, func(phrase string) string {
		phrase, _, _ = strings.Cut(phrase, ", as proposed in") // steps have other numbers in a trial
		return phrase
	})
}

// pastOf puts the verb of an effect in the past tense.
func pastOf(effect string) string {
	verb, rest, _ := strings.Cut(effect, " ")
	irregular := map[string]string{"finds": "found", "keeps": "kept", "cancels": "cancelled"}
	if irregular[verb] != "" {
		return irregular[verb] + " " + rest
	}
	return strings.TrimSuffix(verb, "s") + "ed " + rest
}

// results says what a move's statements changed and sent.
func (t *teller) results(e world.Event) string {
	set := each(changes(e), func(c chart.Change) string { return c.Name + " = " + c.New })
	if len(set) == 0 {
		return t.sent(e)
	}
	return ", setting " + some(set) + t.sent(e)
}

// sent says what a move's statements sent, unless [run.did] does.
func (t *teller) sent(e world.Event) string {
	others := where(e.Sent, func(p world.Packet) bool { return p.Utterance.SpeechAct.Label != e.Move.Name })
	if len(others) == 0 || e.Step.Kind == world.Act {
		return ""
	}
	return " and sent " + some(distinct(each(others, t.label)))
}

// lastWrites tells of the last steps, from a culprit's on, that gave the deciding facts their values.
func (t *teller) lastWrites(c culprit.Culprit) (remarks []remark) {
	for _, f := range t.evidence.Facts {
		s := f.LastChange(t.evidence.State)
		named := s != nil && s.Len() == c.At && c.Kind != culprit.Overtaken
		if s == nil || s.Len() < c.At || named || s.Len() < t.end.Len() && f.In(t.end) == f.In(c.Without.End) {
			continue
		}
		switch e := t.event(s.Len()); {
		case f.Kind == evidence.Cell && e.Move != nil:
			v := f.Variable(s.Job())
			remarks = append(remarks, remark{fmt.Sprintf("%s %s, which changed %s from %s to %s", f.Holder, t.did(e),
				v.CellName(f.Index(s.Job())), v.Domain.Format(f.In(s.Previous())), v.Domain.Format(f.In(s))), e.Number})
		case f.Commitment(s.Job()) != nil && f.Holder == e.Step.Agent && len(copyEffects(t.states[e.Number])) > 0:
			remarks = append(remarks, t.recorded(e.Number))
		}
	}
	slices.SortStableFunc(remarks, func(a, b remark) int { return b.step - a.step })
	return remarks[:min(len(remarks), 1)]
}

// missed names the first move that the trial without a culprit makes, and the run never does. Unless the fault is that
// something never happens, it must be one that the trial makes in time to matter.
func (t *teller) missed(c culprit.Culprit) []remark {
	type made struct {
		agent model.AgentID
		move  string
	}
	seen := map[made]bool{{c.Pending.Agent, cmp.Or(c.Pending.Handler, c.Pending.Move)}: true}
	if c.Obstacle != nil {
		seen[made{c.Obstacle.Agent, c.Obstacle.Move.Name}] = true
	}
	for _, s := range t.states[1:] {
		if e := s.Event(); e.Move != nil {
			seen[made{e.Step.Agent, e.Move.Name}] = true
		}
	}
	trial := c.Without.End
	if !t.waitsForEnd() {
		trial = cmp.Or(c.Without.Before[t.end.Len()], t.states[0])
	}
	for _, s := range trial.History()[1:] {
		if e := s.Event(); e.Move != nil && !seen[made{e.Step.Agent, e.Move.Name}] {
			return []remark{{fmt.Sprintf("%s never %s %s", e.Step.Agent, verbFor(e.Move).past, t.object(e)), t.end.Len() + 1}}
		}
	}
	return nil
}
