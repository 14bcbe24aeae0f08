package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// neglect says which message nothing acted on, and what was in the way.
func (t *teller) neglect(c culprit.Culprit) string {
	o, nothing := c.Obstacle, "nothing acted on it"
	if o == nil {
		e := t.event(c.At)
		read := evidence.OfStatements(e)
		t.cited = append(t.cited, lastChange(e.Judged, read.Facts))
		return fmt.Sprintf("%s reached %s in step %d, and %s: %s ran %s to no effect, as %s", t.mention(*c.Packet), c.Packet.To, c.At, nothing,
			e.Step.Agent, e.Move.Name, at(e.Judged, past).about(e.Step.Agent).evidence(read))
	}
	if !o.Move.IsHandler() {
		nothing = "nothing in the job reads it"
	}
	text := fmt.Sprintf("%s reached %s in step %d, and %s", t.mention(*c.Packet), c.Packet.To, c.At, nothing)
	if t.property.Kind == job.Handled && c.At == t.end.Len() {
		if facts := at(o.During, past).evidence(evidence.OfObstacle(o)); facts != "" { // the verdict has the guards
			return text + ": " + facts
		}
		return text
	}
	t.cited = append(t.cited, lastChange(o.During, evidence.OfObstacle(o).Facts))
	verb := "run " + o.Move.Name
	if !o.Move.IsHandler() {
		verb = t.making(evidence.StepOf(o.Move, o.Agent, o.Peer))
	}
	return fmt.Sprintf("%s: %s could not %s, for %s", text, o.Agent, verb, obstacle(o, past, o.Agent))
}

// silence says which optional move was not made.
func (t *teller) silence(c culprit.Culprit) string {
	if c.Pending.Handler != "" {
		return fmt.Sprintf("%s chose not to run the optional handler %s%s (step %d)", c.Pending.Agent, c.Pending.Handler, t.trigger(t.event(c.At)), c.At)
	}
	chance := ""
	if c.At > 0 {
		chance = fmt.Sprintf(", although it could after step %d", c.At)
	}
	return fmt.Sprintf("%s chose not to %s%s: that move is optional, and would have helped", c.Pending.Agent, t.making(c.Pending), chance)
}

// sendsLike reports whether one of the steps before some states sent a message like this one, which was not lost.
func (r *run) sendsLike(states []*world.State, p world.Packet) bool {
	return slices.ContainsFunc(states, func(s *world.State) bool {
		return slices.ContainsFunc(s.Event().Sent, func(q world.Packet) bool {
			return q.From == p.From && q.To == p.To && r.label(q) == r.label(p) && r.loss(q.Utterance) == 0
		})
	})
}

// vainRetry tells of the first message that was sent again after a mishap, and found no handler enabled.
func (t *teller) vainRetry(mishap int) []remark {
	for _, s := range t.states[mishap+1:] {
		e := s.Event()
		if e.Unhandled && e.Packet.Sent.Step > mishap && t.sendsLike(t.states[:mishap], *e.Packet) {
			if blocked := evidence.Blocked(s); len(blocked) > 0 {
				return []remark{t.dropped(e, inTheWay(blocked[0]))}
			}
		}
	}
	return nil
}

// notRepeated says why a message that never arrived was not sent again, if the move that sent it is out of `times`.
func (t *teller) notRepeated(c culprit.Culprit) {
	packet := c.Packet
	if c.Kind == culprit.Crash {
		packet = t.event(first(culprit.OutageOf(t.states, c.At).Vanished, func(int) bool { return true })).Packet
	}
	if packet == nil || t.sendsLike(t.states[packet.Sent.Step+1:], *packet) {
		return
	}
	if e := t.event(packet.Sent.Step); e.Move != nil && !e.Move.IsHandler() {
		if o := t.end.Obstacle(evidence.StepOf(e.Move, e.Step.Agent, e.Step.Peer)); o != nil && o.Kind == world.TimesUsedUp {
			t.remark(0, "%s cannot %s again: it may do so only %s", e.Step.Agent, t.making(e.Step), times(e.Move.Times))
		}
	}
}
