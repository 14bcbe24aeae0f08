package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// whyNot says why an agent could not take a reply to answer a proposal. It is empty if the agent could.
func (t *teller) whyNot(a *act, proposal *model.Utterance) string {
	entries := where(a.before.Proposals, func(p pfp.Proposal) bool {
		return p.Utterance == proposal && p.Proposing == a.Reply.Answers() && a.knew(p.Witnessing)
	})
	switch {
	case len(entries) == 0:
		return t.missing(a, proposal)
	case !entries[0].Reply.ContainsTick(a.Time):
		return t.outside(a, entries[0])
	case !slices.ContainsFunc(entries, func(p pfp.Proposal) bool { return p.Answer == pfp.Unanswered }):
		return t.answered(a, proposal)
	case !a.Sound && a.before.Rules.Admit != pfp.AdmitRecorded:
		return fmt.Sprintf("it was not sound in %s's record, where %s", a.agent, couldHaveAnswered(a))
	}
	return ""
}

// missing says why an utterance had not reached an agent when it handled a reply.
func (r *run) missing(a *act, u *model.Utterance) string {
	taken := a.referent().proposal
	switch lost := r.loss(u); {
	case lost > 0 && lost < a.step:
		return fmt.Sprintf("%s never reached %s, as it was lost in step %d", cite(u), a.agent, lost)
	case u.Time.Step > a.Utterance.Time.Step:
		return fmt.Sprintf("%s was said only while the reply was on its way", cite(u))
	case !a.speaking() && u.SpeechAct.Speaker == a.Utterance.SpeechAct.Speaker:
		return fmt.Sprintf("the reply had overtaken %s", cite(u))
	case taken != nil && taken.SpeechAct.Speaker == u.SpeechAct.Speaker && taken.Time.Step > u.Time.Step:
		return fmt.Sprintf("%s had overtaken %s, which had not yet reached %s", cite(taken), cite(u), a.agent)
	}
	return fmt.Sprintf("%s had not yet reached %s", cite(u), a.agent)
}

// outside says how a reply missed a window, and what the clocks had to do with it.
func (r *run) outside(a *act, p pfp.Proposal) string {
	fault, side := "too late", "after"
	if a.Time < p.Reply.From.Tick {
		fault, side = "too early", "before"
	}
	place := fmt.Sprintf("%s the window %s", side, window(p.Reply))
	if a.Outcome == pfp.Taken {
		place += " of " + cite(p.Utterance)
	}
	clock, peers := r.end.Role(a.agent).Clock, r.end.Role(a.before.Peer).Clock
	at := fmt.Sprintf("at tick %d", a.Time)
	if clock != 0 || peers != 0 {
		at = fmt.Sprintf("at %d by %s's clock", a.Time, a.agent)
	}
	verb := "arrived"
	if a.speaking() {
		verb = "was said"
	}
	why := fmt.Sprintf("it %s %s, %s, %s", verb, fault, at, place)
	// A skew is to blame only if the other agent's clock was within the window at that moment.
	if skew := clock - peers; p.Reply.ContainsTick(a.Time - skew) {
		way := "ahead of"
		if skew < 0 {
			way, skew = "behind", -skew
		}
		why += fmt.Sprintf("; that clock is %s %s %s's", english.Counted(int(skew), "tick"), way, a.before.Peer)
	}
	return why
}

// answered says which earlier reply had used a proposal up.
func (t *teller) answered(a *act, proposal *model.Utterance) string {
	earlier := first(t.acts, func(b *act) bool {
		return b.agent == a.agent && b.Reply.Answers() == a.Reply.Answers() && b.referent().proposal == proposal
	})
	by := cite(earlier.Utterance)
	switch {
	case earlier.of == a.of:
		by = "an earlier arrival of the same reply"
	case a.released && earlier.step > a.At.Step:
		by += ", which it took while this reply was held"
	case !a.speaking() && !earlier.speaking() && earlier.Utterance.Time.Step > a.Utterance.Time.Step:
		by += ", which had overtaken it"
	case !a.speaking() && earlier.speaking() && t.crossed(a.of, earlier.of):
		by += ", which had crossed it on the way"
	default:
		t.misfire(earlier.of)
	}
	why := fmt.Sprintf("%s already had %s as answered by %s", a.agent, cite(proposal), by)
	if proposal.SpeechAct.Speaker == a.agent && len(t.arrivals(proposal)) > 1 {
		t.remark(t.arrivals(proposal)[1], "%s took the repeat of %s for a new proposal", proposal.SpeechAct.Addressee, cite(proposal))
	}
	return why
}

// crossed reports whether each of two replies, by different agents, was said before the other arrived.
func (r *run) crossed(p, q *reply) bool {
	before := func(p, q *reply) bool {
		at := r.arrivals(q.said.Utterance)
		return len(at) > 0 && p.said.step < at[0]
	}
	return before(p, q) && before(q, p)
}

// rivals is the earlier replies that had a proposal of this one's scope in theirs.
func rivals(a *act) []pfp.Handling {
	return where(a.before.Replies, func(h pfp.Handling) bool {
		return a.knew(h.Witnessing) && h.Reply.Answers() == a.Reply.Answers() &&
			slices.ContainsFunc(h.Scope, func(w pfp.Witnessing) bool { return slices.Contains(a.Scope, w) })
	})
}

// couldHaveAnswered says why a reply was not sound.
func couldHaveAnswered(a *act) string {
	var earlier, scope []*model.Utterance
	for _, h := range rivals(a) {
		earlier = append(earlier, h.Utterance)
	}
	for _, w := range a.Scope {
		scope = append(scope, w.Utterance)
	}
	rival := func(u *model.Utterance) string {
		if u == a.Utterance {
			return "its own earlier arrival"
		}
		return "the earlier " + cite(u)
	}
	return fmt.Sprintf("%s could have answered %s, %s whose window it fits", tally(earlier, rival), tally(scope, cite),
		number(len(scope), "the only proposal", "every proposal"))
}

// whyNoCopy says why an agent could not cancel the copy with the given adoption. It is empty if the agent could.
func (t *teller) whyNoCopy(a *act, adoption model.Agreement) string {
	copies := where(a.before.Copies(a.commitment()), func(s model.State) bool { return s.Adopt == adoption })
	if slices.ContainsFunc(copies, func(s model.State) bool { return s.Status.Accepted() }) {
		return ""
	}
	if adoption.Proposal == nil || t.end.Role(a.agent).Crash != nil && len(copies) == 0 || len(copies) > 0 && copies[0].Discharge.Proposal == nil {
		return fmt.Sprintf("%s did not hold that copy", a.agent) // no reply is to blame
	}
	source := func(u *model.Utterance) *reply {
		return first(t.replies, func(p *reply) bool { return p.said.Utterance == u && p.said.commitment() == a.commitment() })
	}
	adopting := source(adoption.Acceptance)
	if len(copies) > 0 {
		t.misfire(adopting)
		t.misfire(source(copies[0].Discharge.Acceptance))
		return fmt.Sprintf("%s had already cancelled that copy, on %s", a.agent, cite(copies[0].Discharge.Acceptance))
	}
	afterwards := ""
	if later := first(adopting.takes(), func(b *act) bool { return b.agent == a.agent && b.step > a.step }); later != nil {
		afterwards = fmt.Sprintf(", and adopted %s only in step %d", a.commitment().Action, later.step)
	}
	switch {
	case adopting.said.agent != a.agent && adopting.stillHeld(a.step) != nil:
		return fmt.Sprintf("%s was still holding %s to ask what it answered%s", a.agent, cite(adoption.Acceptance), afterwards)
	case adoption.Acceptance.Time.Step > a.step:
		return fmt.Sprintf("that copy was adopted only later, by %s", cite(adoption.Acceptance))
	case !a.before.Image.Has(adoption.Acceptance):
		return t.missing(a, adoption.Acceptance)
	}
	t.misfire(adopting)
	return fmt.Sprintf("%s had never adopted that copy", a.agent)
}
