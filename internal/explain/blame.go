package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// blame tells of the first culprit, names the others, and goes on to what came of it.
func (t *teller) blame(culprits []culprit.Culprit) (story []string, marked []int) {
	c, lead := culprits[0], t.lead(culprits[0])
	if c.Kind == culprit.Crossed && t.crosser(c).Utterance != nil {
		lead += ": each was sent before the other had arrived"
	}
	for _, a := range t.acts {
		if c.Kind == culprit.Mismatched && a.step == c.At && a.Utterance == c.Packet.Utterance {
			t.misfire(a.of)
		}
	}
	t.remarks = where(t.remarks, func(r remark) bool { return r.step >= c.At || slices.Contains(c.Steps, r.step) })
	// Where a reply went wrong in the culprit's own step, the account of that reply says more.
	i := slices.IndexFunc(t.remarks, func(r remark) bool { return slices.Contains(c.Steps, r.step) })
	if i >= 0 && slices.Contains([]culprit.Kind{culprit.Lost, culprit.Late, culprit.Mismatched}, c.Kind) {
		lead = t.remarks[i].text
		t.remarks = slices.Delete(t.remarks, i, i+1)
	}
	// A timeout and a crossing in one step are one race.
	others := where(culprits[1:], func(other culprit.Culprit) bool {
		return other.Kind != culprit.Crossed || other.At != c.At || c.Kind != culprit.Timeout
	})
	if len(others) < len(culprits)-1 {
		lead += ", so the two crossed"
	}
	// Those that follow from the first are told among its consequences.
	follows := func(other culprit.Culprit) bool {
		return other.At >= c.At && !other.Kind.IsMishap() && len(t.remarks) == 0
	}
	if earlier := where(others, func(other culprit.Culprit) bool { return !follows(other) }); len(earlier) > 0 {
		lead += "; the fault also needs " + english.And(each(earlier, t.name))
	}
	for _, c := range culprits {
		marked, t.cited = append(marked, c.Steps...), append(t.cited, c.At)
		if c.Packet != nil {
			t.cited = append(t.cited, c.Packet.Sent.Step)
		} else if c.Kind == culprit.Late || c.Kind == culprit.Timeout {
			t.cited = append(t.cited, t.possibleSince(c.Pending, c.At-1))
		}
	}
	if len(t.remarks) == 0 {
		t.consequences(c, where(others, follows))
	}
	if t.waitsForEnd() && (c.Kind == culprit.Lost || c.Kind == culprit.Crash) {
		t.notRepeated(c)
	}
	story = []string{lead}
	for _, r := range t.remarks[:min(len(t.remarks), mostLines-2)] {
		story, t.cited = append(story, r.text), append(t.cited, r.step)
	}
	return story, marked
}

// lead is a sentence that says what a culprit is.
func (t *teller) lead(c culprit.Culprit) string {
	switch c.Kind {
	case culprit.Lost:
		return fmt.Sprintf("%s to %s was lost in step %d", t.mention(*c.Packet), c.Packet.To, c.At)
	case culprit.Duplicated:
		again := t.arrivals(c.Packet.Utterance)
		t.cited = append(t.cited, again...)
		if c.Packet.Kind != pfp.Said {
			return fmt.Sprintf("%s to %s was duplicated in step %d", t.mention(*c.Packet), c.Packet.To, c.At)
		}
		return fmt.Sprintf("%s was duplicated, and reached %s %s (%s)", t.mention(*c.Packet), c.Packet.To, times(len(again)), steps(again...))
	case culprit.Crash:
		return t.crash(c)
	case culprit.Overtaken:
		later := *t.event(c.At).Packet
		earlier := t.mentionBy(later.From, *c.Packet)
		if c.Packet.To != later.To {
			earlier += fmt.Sprintf(", which went by %s,", c.Packet.To)
		}
		return fmt.Sprintf("%s overtook %s on the way to %s, and arrived first (step %d)", t.mention(later), earlier, later.To, c.At)
	case culprit.Crossed:
		return t.crossing(c)
	case culprit.Late:
		return t.lateness(c)
	case culprit.Timeout:
		return t.timeout(c)
	case culprit.Unhandled:
		return t.neglect(c)
	case culprit.Mismatched:
		return fmt.Sprintf("%s and %s took %s to be about different things (step %d)", c.Packet.From, c.Packet.To, cite(c.Packet.Utterance), c.At)
	case culprit.Silent:
		return t.silence(c)
	}
	panic(fmt.Sprintf("explain: no words for a culprit of kind %d", c.Kind))
}

// name is a few words for a culprit that is not the first.
func (t *teller) name(c culprit.Culprit) string {
	what := c.Pending.Move
	if c.Packet != nil {
		what = t.label(*c.Packet)
	}
	e := t.event(c.At)
	var name string
	switch c.Kind {
	case culprit.Lost:
		name = "the loss of " + what
	case culprit.Duplicated:
		name = "a duplicate of " + what
	case culprit.Crash:
		name = "a crash of " + string(e.Step.Agent)
	case culprit.Overtaken:
		name = t.label(*e.Packet) + " overtaking " + what
	case culprit.Crossed:
		name = e.Move.Name + " crossing " + what
	case culprit.Late:
		name = "a late " + cmp.Or(what, "restart")
	case culprit.Timeout:
		name = "a timeout of " + string(e.Step.Agent)
	case culprit.Unhandled:
		name = what + " going unhandled"
	case culprit.Mismatched:
		name = "a misreading of " + what
	case culprit.Silent:
		name = "the silence of " + string(c.Pending.Agent)
	}
	return fmt.Sprintf("%s (%s)", name, steps(c.Steps...))
}

// possibleSince is the step since which a move has been possible in the state after another, or 0.
func (r *run) possibleSince(move world.Step, step int) int {
	if move.Move == "" || r.states[step].Obstacle(move) != nil {
		return 0
	}
	for step > 0 && r.states[step-1].Obstacle(move) == nil {
		step--
	}
	return step
}

func (t *teller) timeout(c culprit.Culprit) string {
	e := t.event(c.At)
	text := fmt.Sprintf("%s timed out at tick %d and %s", e.Step.Agent, t.states[c.At].Tick(), t.did(e))
	if c.Behind != "" {
		skew := int(t.end.Role(e.Step.Agent).Clock - t.end.Role(c.Behind).Clock)
		return fmt.Sprintf("%s, too early for %s, whose clock is %s behind", text, c.Behind, english.Counted(skew, "tick"))
	}
	return text + ", while " + t.stillToCome(c, e.Step.Agent)
}

func (t *teller) crossing(c culprit.Culprit) string {
	if out := t.crosser(c); out.Utterance != nil {
		return fmt.Sprintf("%s crossed %s", t.mention(out), t.mention(*c.Packet))
	}
	e := t.event(c.At)
	if c.Packet == nil {
		return fmt.Sprintf("%s %s without knowing that %s %s, for %s", e.Step.Agent, t.did(e), c.Pending.Agent, t.did(t.event(c.Steps[0])), t.stillToCome(c, e.Step.Agent))
	}
	return fmt.Sprintf("%s %s while %s", e.Step.Agent, t.did(e), t.stillToCome(c, e.Step.Agent))
}

// crosser is the message that went the other way from the news of a crossing. It is zero if none did.
func (r *run) crosser(c culprit.Culprit) world.Packet {
	return first(r.event(c.At).Sent, func(p world.Packet) bool { return c.Packet != nil && p.From == c.Packet.To && p.To == c.Packet.From })
}

// stillToCome says what an agent did not wait for.
func (t *teller) stillToCome(c culprit.Culprit, waiter model.AgentID) string {
	switch {
	case c.Packet == nil && c.Pending.Kind == world.Restart:
		return fmt.Sprintf("%s had yet to restart", c.Pending.Agent)
	case c.Packet == nil:
		return fmt.Sprintf("%s had yet to %s", c.Pending.Agent, t.making(c.Pending))
	case c.Packet.To == waiter:
		return t.mention(*c.Packet) + " was still on its way to it"
	}
	return fmt.Sprintf("%s was still on its way to %s", t.mentionBy(waiter, *c.Packet), c.Packet.To)
}

func (t *teller) lateness(c culprit.Culprit) string {
	if t.event(c.At).Step.Kind != world.Tick {
		return fmt.Sprintf("%s missed its window by the clock of %s (step %d), which differs from %s's", t.mention(*c.Packet), c.Packet.To, c.At, c.Packet.From)
	}
	deadline := fmt.Sprintf("%s (step %d)", t.deadline(c.At), c.At)
	if c.Lapsed != nil {
		deadline = fmt.Sprintf("%s's guard %s became false at tick %d (step %d)", c.Packet.To, code(c.Lapsed), t.states[c.At].Tick(), c.At)
	}
	switch {
	case c.Packet != nil && c.Steps[0] != c.At:
		return fmt.Sprintf("%s reached %s too late, in step %d, after %s", t.mention(*c.Packet), c.Packet.To, c.Steps[0], deadline)
	case c.Packet != nil:
		return fmt.Sprintf("%s was late: it was still on its way to %s when %s", t.mention(*c.Packet), c.Packet.To, deadline)
	case c.Pending.Kind == world.Restart:
		return fmt.Sprintf("%s was still down when %s", c.Pending.Agent, deadline)
	}
	text := fmt.Sprintf("%s was late: it could %s, but put that off until %s", c.Pending.Agent, t.making(c.Pending), deadline)
	if t.end.Job().Move(c.Pending.Move).Urgency == job.Eventual && t.states[c.At].Obstacle(c.Pending) != nil {
		text += ", as a move may unless it is timely"
	}
	return text
}

// deadline says what ended with a tick.
func (t *teller) deadline(tick int) string {
	s, before := t.states[tick], t.states[tick-1].Pairs()
	var windows []string
	for i, pair := range s.Pairs() {
		for side, record := range pair.Records {
			windows = append(windows, expiring(s, &record)...)
			for k, sc := range record.Image.Commitments {
				if sc != before[i].Records[side].Image.Commitments[k] {
					return fmt.Sprintf("%s's deadline for %s passed", record.Self, instanceName(s, sc.Commitment, record.Self))
				}
			}
		}
	}
	windows = distinct(windows)
	switch {
	case t.property.Timed && s == t.end:
		return "the time allowed was over"
	case len(windows) > 0:
		return number(len(windows), "the window of ", "the windows of ") + some(windows) + " ended"
	}
	return fmt.Sprintf("its chance passed at tick %d", s.Tick())
}
