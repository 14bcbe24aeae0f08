package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// mostConsequences bounds those that one sentence lists.
const mostConsequences = 3

// consequences says what came of the first culprit: what each agent then went by, the later culprits, and the writes
// that decide the property.
func (t *teller) consequences(c culprit.Culprit, later []culprit.Culprit) {
	parts := t.sequel(c, later)
	caused := slices.Clone(parts)
	blocked := t.blockedBy(c, append(each(parts, func(r remark) int { return r.step }), c.Steps...))
	if c.Kind != culprit.Silent && (blocked.text == "" || len(parts) == 0) {
		parts = parts.with(t.outcome(c, len(parts) > 0 || t.belief(c) != "")...)
	}
	if blocked.text == "" && len(parts) == 0 && (c.Kind.IsMishap() || t.waitsForEnd() && (c.Packet != nil || c.Kind == culprit.Silent)) {
		parts = t.missed(c)
		caused = parts
	}
	slices.SortStableFunc(parts, func(a, b remark) int { return a.step - b.step })
	t.cited = append(t.cited, each(where(parts, func(r remark) bool { return r.step <= t.end.Len() }), func(r remark) int { return r.step })...)
	texts := each(parts, func(r remark) string { return r.text })
	switch belief := t.belief(c); {
	case belief != "" && len(parts) > 0 && parts[0].step > t.end.Len():
		t.remark(0, "%s, so %s", belief, texts[0])
	case belief != "":
		t.remark(0, "%s", strings.Join(append([]string{belief}, ends(texts)...), "; then "))
	case len(parts) > 0 && (!slices.Contains(caused, parts[0]) || t.regardless(c, parts[0].step)):
		t.remark(0, "Then %s", strings.Join(texts, "; then "))
	case len(parts) > 0:
		t.remark(0, "So %s", strings.Join(texts, "; then "))
	}
	if blocked.text != "" && len(t.remarks) == 0 {
		t.remark(blocked.step, "So %s", blocked.text)
	} else if blocked.text != "" {
		t.remark(blocked.step, "%s", blocked.text)
	}
}

// chain is remarks on different steps, few enough for one sentence.
type chain []remark

func (c chain) with(more ...remark) chain {
	for _, r := range more {
		if len(c) < mostConsequences && !slices.ContainsFunc(c, func(told remark) bool { return told.step == r.step || told.text == r.text }) {
			c = append(c, r)
		}
	}
	return c
}

// sequel tells of the later culprits, and of the steps that went otherwise because of the first.
func (t *teller) sequel(c culprit.Culprit, later []culprit.Culprit) chain {
	var parts chain = each(later, func(c culprit.Culprit) remark {
		if o := c.Obstacle; o != nil && o.Move.IsHandler() {
			return t.dropped(t.event(c.At), inTheWay(o))
		}
		if e := t.event(c.At); c.Kind == culprit.Unhandled && c.Obstacle == nil {
			return t.dropped(e, at(e.Judged, past).about(e.Step.Agent).evidence(evidence.OfStatements(e)))
		}
		return remark{t.lead(c), c.At}
	})
	if c.Kind == culprit.Crash {
		parts = parts.with(ends(t.comeback(c))...)
	}
	if c.Kind == culprit.Duplicated && len(t.arrivals(c.Packet.Utterance)) > 1 {
		parts = parts.with(t.repetition(t.arrivals(c.Packet.Utterance))...)
	}
	if c.Kind == culprit.Crossed || c.Kind == culprit.Timeout {
		parts = parts.with(t.afterRace(c)...)
	}
	decisions, results := t.departures(c)
	if len(later) == 0 && c.Kind != culprit.Unhandled && len(parts) < mostConsequences-1 { // the outcome needs room
		parts = parts.with(ends(decisions)...)
		parts = parts[:min(len(parts), mostConsequences-1)]
	}
	if t.waitsForEnd() && (c.Kind == culprit.Lost || c.Kind == culprit.Crash) {
		parts = parts.with(t.vainRetry(c.At)...)
	}
	if len(parts) == 0 {
		return results[:min(len(results), 1)]
	}
	return parts
}

// repetition tells what the second of a message's arrivals set off, and what its agent had lost sight of since the first.
func (t *teller) repetition(arrivals []int) []remark {
	e, once := t.event(arrivals[1]), t.states[arrivals[0]]
	if e.Move == nil {
		return nil
	}
	undone := func(ev *evidence.Evidence) string {
		ev.Facts = where(ev.Facts, func(f evidence.Fact) bool { return f.Kind == evidence.Cell && f.ChangedBy(once) })
		return outdated(ev, once, e.Step.Agent)
	}
	return []remark{cmp.Or(t.wentBy(t.states[e.Number], undone), remark{fmt.Sprintf("%s %s%s", e.Step.Agent, t.did(e), t.results(e)), e.Number})}
}

// outcome tells of the step that made the fault. It may leave that to the verdict if no other sentence comes between.
func (t *teller) outcome(c culprit.Culprit, needed bool) []remark {
	e := t.end.Event()
	isNew := !t.waitsForEnd() && e.Number > c.At && !slices.Contains(c.Steps, e.Number)
	if kind := t.property.Kind; kind == job.Assertions || kind == job.InRange {
		if needed && e.Number > c.At {
			return []remark{{fmt.Sprintf("%s %s", e.Step.Agent, t.did(e)), e.Number}}
		}
		return nil
	}
	if writes := t.lastWrites(c); len(writes) > 0 || needed || !isNew || len(copyEffects(t.end)) == 0 {
		return writes
	}
	return []remark{t.recorded(e.Number)}
}

// ends keeps the first remark, which shows how something began, and the last, which shows how it ended.
func ends[T any](remarks []T) []T {
	if len(remarks) <= 2 {
		return remarks
	}
	return []T{remarks[0], remarks[len(remarks)-1]}
}

// lastWrites tells of the last step, from a culprit's on, that gave a deciding fact its value. One that the run without
// the culprit takes all the same comes second.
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
		case e.Move != nil && e.Move.Do != nil:
			remarks = append(remarks, remark{fmt.Sprintf("%s %s", e.Step.Agent, t.did(e)), e.Number})
		}
	}
	slices.SortStableFunc(remarks, func(a, b remark) int { return b.step - a.step })
	if owed := where(remarks, func(r remark) bool { return !t.regardless(c, r.step) }); len(owed) > 0 || t.waitsForEnd() && c.Kind != culprit.Overtaken {
		remarks = owed
	}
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
			text := fmt.Sprintf("%s never %s %s", e.Step.Agent, verbFor(e.Move).past, t.object(e))
			if set := settings(e); set != "" {
				text += ", which would have set " + set
			}
			return []remark{{text, t.end.Len() + 1}}
		}
	}
	return nil
}
