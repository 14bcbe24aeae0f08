package culprit

import (
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// mismatches suspects the first reply that its two agents took to be about different things.
func (l *lab) mismatches(yield func(Culprit) bool) {
	type token struct {
		*model.Utterance
		index int
	}
	meant := map[token]referent{}
	for _, step := range l.acts {
		s, e := l.states[step], l.event(step)
		for _, receipt := range e.Receipts {
			for _, h := range receipt.Replies {
				if h.Outcome != pfp.Taken {
					continue
				}
				reply, taken := token{h.Utterance, h.Token}, referentOf(s.Record(receipt.Agent, receipt.Peer), h)
				said, heard := meant[reply]
				if !heard {
					meant[reply] = taken
				} else if said.proposal != taken.proposal || said.cancels && taken.cancels && said.copy != taken.copy {
					steps := inOrder(h.Utterance.Time.Step, e.Number)
					yield(Culprit{Kind: Mismatched, Steps: steps, At: e.Number, Packet: packetOf(e, h.Utterance), edits: []edit{{matchID: true}}})
					return
				}
			}
		}
	}
}

// referent is what a reply was taken to be about, in terms that do not depend on whose record it is.
type referent struct {
	proposal *model.Utterance
	cancels  bool
	copy     model.Agreement // the adoption of the copy that it cancels
}

func referentOf(r pfp.Record, h pfp.Handling) referent {
	ref := referent{proposal: evidence.Answered(h), cancels: h.Taken.Copy > 0}
	if ref.cancels {
		ref.copy = r.Copies(h.Reply.Answers().Commitment)[h.Taken.Copy-1].Adopt
	}
	return ref
}

// unhandled suspects each message that no handler took, or only one that did nothing: with each guard that was in the
// way, and then with the conditions in that handler's statements.
func (l *lab) unhandled(yield func(Culprit) bool) {
	for e := range l.latestFirst {
		if !evidence.Arrives(e) || !e.Unhandled && !Idle(e) {
			continue
		}
		suspect := func(o *world.Obstacle, edits []edit) bool {
			acts := func(_ *Culprit, t *Trial) bool {
				after := t.After[e.Number]
				return t.edit.keep.step == 0 || after != nil && after.Event().Step.Handler == t.edit.keep.handler && !Idle(after.Event())
			}
			return yield(Culprit{Kind: Unhandled, Steps: []int{e.Number}, At: e.Number, Packet: e.Packet, Obstacle: o, edits: edits, fits: acts})
		}
		for _, o := range evidence.Blocked(l.states[e.Number]) {
			// What a forced handler does may be overwritten, so it is also tried later.
			edits := []edit{{force: force{step: e.Number, move: o.Move.Name}}, {keep: keep{e.Number, o.Move.Name}}}
			if l.property.Kind == job.Handled && e.Number == l.end().Len() { // it is the fault itself, whatever would follow
				edits = []edit{{force: edits[0].force, unfinished: true}, {omit: []int{e.Number}, unfinished: true}}
			}
			if !suspect(o, edits) {
				return
			}
		}
		if Idle(e) && len(evidence.OfStatements(e).Facts) > 0 && !suspect(nil, []edit{{keep: keep{e.Number, e.Move.Name}}}) {
			return
		}
	}
}

// Idle reports whether a step made a move that had no effect.
func Idle(e world.Event) bool {
	return e.Move != nil && e.Move.Do == nil && len(e.Sent)+len(e.Changes)+len(e.Failed) == 0 && e.Overflow == nil
}

// unread suspects each message that nothing in the job reads, with each blocked move that might have answered it.
func (l *lab) unread(yield func(Culprit) bool) {
	if !l.waitsForEnd() {
		return
	}
	for e := range l.latestFirst {
		if e.Packet == nil || l.arrival(*e.Packet) != e.Number || isRead(l.program, e.Packet.Utterance.SpeechAct.Label) {
			continue
		}
		for _, m := range l.job().Moves {
			if m.IsHandler() || m.By != l.end().Role(e.Packet.To) || m.To != l.end().Role(e.Packet.From) {
				continue
			}
			o := l.states[e.Number].Obstacle(evidence.StepOf(m, e.Packet.To, e.Packet.From))
			answered := edit{force: force{e.Number + 1, m.Name, e.Packet.To, e.Packet.From}}
			if o != nil && !yield(Culprit{Kind: Unhandled, Steps: []int{e.Number}, At: e.Number, Packet: e.Packet, Obstacle: o, edits: []edit{answered}}) {
				return
			}
		}
	}
}

// isRead reports whether the arrival of a message can make any difference to a move or a property.
func isRead(program *rule.Program, name string) bool {
	m := program.Message(name)
	reads := func(places rule.Places) bool { return places.Has(rule.Received, m.Index) }
	return len(m.Say)+len(m.Handlers)+len(m.Sightings) > 0 ||
		slices.ContainsFunc(program.Rules, func(r *rule.Rule) bool {
			return reads(r.Reads) || r.Role == m.Receiver && r.Reads.Has(rule.Age, m.Index)
		}) ||
		slices.ContainsFunc(program.Job.Properties, func(p *job.Property) bool {
			return p.Body != nil && reads(program.Reads(p.Body)) || p.Eventually != nil && reads(program.Reads(p.Eventually))
		})
}

// silences suspects each optional handler that was passed over. Where the fault is that something never happens, it
// also suspects each optional move that is still possible at the end, or was until some tick.
func (l *lab) silences(yield func(Culprit) bool) {
	if l.waitsForEnd() && l.end().Final() && !l.unmadeAt(l.end().Len()+1, yield) {
		return
	}
	for tick := range l.latestTicks {
		if l.waitsForEnd() && !l.unmadeAt(tick, yield) {
			return
		}
	}
	for e := range l.latestFirst {
		if e.Move != nil || e.Unhandled || !evidence.Arrives(e) && e.Step.Kind != world.Restart {
			continue
		}
		for _, m := range l.job().Moves {
			step := e.Step
			step.Handler = m.Name
			if m.IsHandler() && m.Urgency == job.Optional && l.states[e.Number-1].Obstacle(step) == nil &&
				!yield(Culprit{Kind: Silent, Steps: []int{e.Number}, At: e.Number, Pending: step, edits: []edit{{force: force{step: e.Number, move: m.Name}}}}) {
				return
			}
		}
	}
}

// unmadeAt yields the optional moves whose last chance is just before a step.
func (l *lab) unmadeAt(before int, yield func(Culprit) bool) bool {
	l.spend(1)
	for _, step := range enabledMoves(l.states[before-1]) {
		lasts := before < len(l.states)-count(l.property.Timed) && l.states[before].Obstacle(step) == nil
		if !optional(l.job(), step) || lasts {
			continue
		}
		since := l.possibleSince(step, before-1)
		if !yield(Culprit{Kind: Silent, Steps: inOrder(since), At: since, Pending: step, edits: []edit{inserted(before, step)}, fits: l.delivers}) {
			return false
		}
	}
	return true
}

// delivers reports whether a trial brings about what the property asks for, and does not just take away its premise.
func (l *lab) delivers(_ *Culprit, t *Trial) bool {
	b, ok := t.End.Job().Property(l.property.Name).Body.(*expr.Binary)
	return !ok || l.property.Kind != job.Finally || b.Op != expr.Implies || t.End.Value(b.Y) != 0
}
