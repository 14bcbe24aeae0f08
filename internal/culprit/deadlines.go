package culprit

import (
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// missedDeadlines suspects what was still to come when a window, a commitment's deadline or the property's ended.
func (l *lab) missedDeadlines(yield func(Culprit) bool) {
	for tick := range l.latestTicks {
		overdue := l.property.Timed && tick == l.end().Len()
		pairs, unkept := ended(l.states[tick])
		if !overdue && !unkept && len(pairs) == 0 {
			continue
		}
		for c := range l.pending(tick, "") {
			if (overdue || unkept || l.repliesWithin(c, pairs)) && !yield(l.late(c, tick)) {
				return
			}
		}
	}
}

// ended gives the pairs in which a tick ended the window of an unanswered proposal, and whether it failed a commitment.
func ended(s *world.State) (pairs [][2]model.AgentID, unkept bool) {
	before := s.Previous().Pairs()
	for i, pair := range s.Pairs() {
		for side := range pair.Records {
			record := &pair.Records[side]
			if len(evidence.Expiring(s, record)) > 0 {
				pairs = append(pairs, [2]model.AgentID{record.Self, record.Peer})
			}
			unkept = unkept || pair != before[i] && !slices.Equal(record.Image.Commitments, before[i].Records[side].Image.Commitments)
		}
	}
	return pairs, unkept
}

// repliesWithin reports whether what is pending is a proposal or a reply between one of these pairs.
func (l *lab) repliesWithin(c Culprit, pairs [][2]model.AgentID) bool {
	from, to, name := c.Pending.Agent, c.Pending.Peer, c.Pending.Move
	if c.Packet != nil {
		from, to, name = c.Packet.From, c.Packet.To, c.Packet.Utterance.SpeechAct.Label
	}
	m := l.job().Message(name)
	if c.Packet != nil && l.end().Role(to).Rules.Timed == pfp.TimedSent && len(pfp.ToPropose(c.Packet.Utterance.SpeechAct)) == 0 {
		return false // it was said in time, and that is what counts
	}
	return m != nil && len(m.Say) > 0 && (slices.Contains(pairs, [2]model.AgentID{from, to}) || slices.Contains(pairs, [2]model.AgentID{to, from}))
}

func (l *lab) late(c Culprit, tick int) Culprit {
	c.Kind, c.At, c.Steps = Late, tick, []int{tick}
	if c.Packet != nil && l.arrival(*c.Packet) > 0 {
		c.Steps = []int{l.arrival(*c.Packet)}
	}
	return c
}

// skews suspects each reply that its addressee ignored as outside every window, if their clocks differ.
func (l *lab) skews(yield func(Culprit) bool) {
	for e := range l.latestFirst {
		for _, receipt := range e.Receipts {
			outside := func(h pfp.Handling) bool { return h.Outcome == pfp.Ignored && len(h.Scope) == 0 }
			if l.end().Role(receipt.Agent).Clock == l.end().Role(receipt.Peer).Clock || !slices.ContainsFunc(receipt.Replies, outside) {
				continue
			}
			if !yield(Culprit{Kind: Late, Steps: []int{e.Number}, At: e.Number, Packet: packetOf(e, receipt.Utterance), edits: []edit{{oneClock: true}}}) {
				return
			}
		}
	}
}

// packetOf is the message of a step that carries an utterance.
func packetOf(e world.Event, u *model.Utterance) *world.Packet {
	if i := slices.IndexFunc(e.Sent, func(p world.Packet) bool { return p.Utterance == u }); i >= 0 {
		return &e.Sent[i]
	}
	return e.Packet
}

// delays suspects each move that was put off until a tick disabled it, and each message that came when time had
// disabled a handler or a move that it was needed for.
func (l *lab) delays(yield func(Culprit) bool) {
	for tick := range l.latestTicks {
		for c := range l.pending(tick, "") {
			if c.Packet != nil {
				c.Lapsed = l.outlived(*c.Packet, tick)
			}
			putOff := c.Packet == nil && isMove(c.Pending) && l.states[tick].Obstacle(c.Pending) != nil
			if (putOff || c.Lapsed != nil) && !yield(l.late(c, tick)) {
				return
			}
		}
	}
}

// outlived is the comparison of an age that a tick made false in a guard of a message's addressee, or nil.
func (l *lab) outlived(p world.Packet, tick int) expr.Expr {
	before, after := l.states[tick-1], l.states[tick]
	frame := world.Frame{Bound: []int{after.Number(p.To), after.Number(p.From)}}
	for _, m := range l.job().Moves {
		if m.By != after.Role(p.To) || m.To != nil && m.To != after.Role(p.From) {
			continue
		}
		for _, part := range expr.Conjuncts(m.When) {
			if readsAge(part) && !readsData(part) && before.Eval(part, frame) != 0 && after.Eval(part, frame) == 0 {
				return part
			}
		}
	}
	return nil
}

func readsAge(e expr.Expr) (found bool) {
	expr.Walk(e, func(e expr.Expr) {
		q, ok := e.(*expr.Query)
		found = found || ok && q.Func == expr.Age
	})
	return found
}

// readsData reports whether an expression reads a parameter or a field.
func readsData(e expr.Expr) (found bool) {
	expr.Walk(e, func(e expr.Expr) {
		switch e.(type) {
		case *expr.Parameter, *expr.Incoming:
			found = true
		}
	})
	return found
}
