package culprit

import (
	"cmp"
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// timeout is a sort of move that the passing of time allowed while something was still coming.
type timeout struct {
	awaited    bool // that was a likely answer to what started the wait. If not, the move may just be work that takes time
	justBefore bool // an `age` allowed the move, and it is enough for the thing to come just before it
}

// timeouts suspects each move that the passing of time allowed.
func (l *lab) timeouts(sort timeout) iter.Seq[Culprit] {
	return func(yield func(Culprit) bool) {
		for e := range l.latestFirst {
			if e.Move == nil || l.states[e.Number].Tick() == 0 {
				continue
			}
			w := l.waitBefore(e)
			if w.ended == 0 || sort.justBefore && len(w.ages) == 0 {
				continue
			}
			before := w.ended
			if sort.justBefore {
				before = e.Number
			}
			for c := range l.pending(before, e.Step.Agent) {
				c.Kind, c.Steps, c.At = Timeout, []int{e.Number}, e.Number
				stillComing := c.Packet == nil || !l.journey(*c.Packet).arrivedBy(e.Number)
				if stillComing && l.awaits(e, w, c) == sort.awaited && !yield(c) {
					return
				}
			}
		}
	}
}

// wait is the passing of time that a guard rested on.
type wait struct {
	began, ended int   // the first step at the time when its oldest age was 0, and the last tick that mattered
	ages         []int // the moves and messages whose ages it read
}

// waitBefore is zero if the guard of a step's move rested on no such thing.
func (l *lab) waitBefore(e world.Event) (w wait) {
	for _, f := range evidence.OfGuard(e).Facts {
		if !f.Timed() || f.Is(expr.Age) && f.Lean == evidence.Low {
			continue
		}
		s := f.LastChange(l.states[e.Number-1])
		if s == nil || s.Event().Step.Kind != world.Tick {
			continue
		}
		w.ended = max(w.ended, s.Len())
		if f.Is(expr.Age) {
			w.ages = append(w.ages, f.Subject)
			for began := s.Tick() - model.Tick(f.In(s)); s.Len() > 1 && s.Previous().Tick() >= began; {
				s = s.Previous()
			}
			w.began = min(cmp.Or(w.began, s.Len()), s.Len())
		}
		l.spend((e.Number - s.Len()) / 16)
	}
	return w
}

// awaits reports whether what is pending comes from an agent that has heard from the waiter since the wait began, or
// is a message whose age or arrival the waiter's guard reads.
func (l *lab) awaits(e world.Event, w wait, c Culprit) bool {
	source, by := c.Pending.Agent, e.Number
	if c.Packet != nil {
		source, by = c.Packet.From, c.Packet.Sent.Step
		m := l.program.Message(c.Packet.Utterance.SpeechAct.Label)
		if slices.Contains(w.ages, m.Index) || l.program.Reads(e.Move.When).Has(rule.Received, m.Index) {
			return true
		}
	}
	return w.began == 0 || w.began <= by && l.leadsTo(e.Step.Agent, w.began, source, by)
}

// pending yields a suspect, still to be given its kind, for each thing that is yet to come just before a step: a
// message, or a move or the restart of any agent but one. The last is for all of them at once.
func (l *lab) pending(before int, waiter model.AgentID) iter.Seq[Culprit] {
	var all []Culprit
	for p := range l.coming(before) {
		all = append(all, Culprit{Packet: &p, edits: []edit{hurried(before, p)}})
	}
	// What comes straight to the waiter is likeliest to be what it waited for.
	slices.SortStableFunc(all, func(a, b Culprit) int { return count(b.Packet.To == waiter) - count(a.Packet.To == waiter) })
	s := l.states[before-1]
	for _, step := range s.Openings() {
		due := step.Kind == world.Restart ||
			isMove(step) && s.Obstacle(step) == nil && (!optional(l.job(), step) || (waiter == "" || step.Peer == waiter) && len(l.madeFrom(step, before)) > 0)
		if due && step.Agent != waiter {
			all = append(all, Culprit{Pending: step, edits: []edit{inserted(before, step)}})
		}
	}
	if l.spend(1) && len(all) > 1 {
		everything := all[0]
		for _, c := range all[1:] {
			everything.edits = []edit{everything.edits[0].and(c.edits[0])}
		}
		all = append(all, everything)
	}
	return slices.Values(all)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// missedDeadlines suspects what was still to come when a window, a commitment's deadline or the property's ended.
func (l *lab) missedDeadlines(yield func(Culprit) bool) {
	for e := range l.latestFirst {
		if e.Step.Kind != world.Tick {
			continue
		}
		overdue := l.property.Timed && e.Number == l.end().Len()
		pairs, unkept := ended(l.states[e.Number])
		if !overdue && !unkept && len(pairs) == 0 {
			continue
		}
		for c := range l.pending(e.Number, "") {
			if (overdue || unkept || l.repliesWithin(c, pairs)) && !yield(l.late(c, e.Number)) {
				return
			}
		}
	}
}

// ended gives the pairs in which a tick ended the window of an unanswered proposal, and whether it failed a commitment.
func ended(s *world.State) (pairs [][2]model.AgentID, unkept bool) {
	before := s.Previous().Pairs()
	for i, pair := range s.Pairs() {
		for side, record := range pair.Records {
			now := s.Clock(s.Role(record.Self))
			if slices.ContainsFunc(record.Proposals, func(p pfp.Proposal) bool { return p.Open(now-1) && !p.Open(now) }) {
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
	for e := range l.latestFirst {
		if e.Step.Kind != world.Tick || !l.spend(1) {
			continue
		}
		for c := range l.pending(e.Number, "") {
			lapses := c.Packet == nil && isMove(c.Pending) && l.states[e.Number].Obstacle(c.Pending) != nil
			if (lapses || c.Packet != nil && l.outlived(*c.Packet, e.Number)) && !yield(l.late(c, e.Number)) {
				return
			}
		}
	}
}

// outlived reports whether a tick made false a guard of a message's addressee that compares an age.
func (l *lab) outlived(p world.Packet, tick int) bool {
	before, after := l.states[tick-1], l.states[tick]
	frame := world.Frame{Bound: []int{after.Number(p.To), after.Number(p.From)}}
	for _, m := range l.job().Moves {
		if m.By != after.Role(p.To) || m.To != nil && m.To != after.Role(p.From) {
			continue
		}
		for _, part := range expr.Conjuncts(m.When) {
			if readsOnlyAges(part) && before.Eval(part, frame) != 0 && after.Eval(part, frame) == 0 {
				return true
			}
		}
	}
	return false
}

// readsOnlyAges reports whether an expression reads an age, and no parameter or field.
func readsOnlyAges(e expr.Expr) bool {
	ages, data := false, false
	expr.Walk(e, func(e expr.Expr) {
		switch e := e.(type) {
		case *expr.Query:
			ages = ages || e.Func == expr.Age
		case *expr.Parameter, *expr.Incoming:
			data = true
		}
	})
	return ages && !data
}
