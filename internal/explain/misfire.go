package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// mostMisfires bounds a chain of replies of which each went wrong because of the one before.
const mostMisfires = 3

// misunderstandings remarks on the replies that went wrong, among those that bear on the property.
func (t *teller) misunderstandings() {
	switch t.property.Kind {
	case job.SharedState, job.SameCommitments, job.Aligned:
		c := evidence.Disputed(t.property.Kind, evidence.Violating(t.property.Kind, t.end))
		surplus := func(a, b model.AgentID) int { return held(t.end.Record(a, b), c) - held(t.end.Record(b, a), c) }
		guilty := first(t.replies, func(p *reply) bool {
			ahead := surplus(p.said.agent, p.said.before.Peer)
			return p.said.commitment() == c && (ahead*p.surplus() > 0 || ahead == 0 && p.splits())
		})
		if guilty != nil {
			t.misfire(guilty)
		}
	case job.Consent:
		_, why := t.unconsented()
		t.remark(why.step, "%s", why.text)
	case job.SoundReplies:
		t.unsound(t.firstUnsound())
	case job.Always, job.Never, job.Possible, job.Finally, job.Whenever, job.Handled, job.Assertions, job.InRange:
		for _, p := range t.replies {
			if len(t.told) < mostMisfires && !p.understood() && slices.ContainsFunc(t.evidence.Facts, func(f evidence.Fact) bool { return t.bears(p, f) }) {
				t.misfire(p)
			}
		}
	}
}

// bears reports whether a fact would be otherwise had a reply been understood.
func (r *run) bears(p *reply, f evidence.Fact) bool {
	push := evidence.Lean(r.push(p, f.Reading))
	missed := f.Holder != p.said.agent && len(p.takes()) == 0
	return push != evidence.Exact && !(missed && push == f.Lean) // had that one been taken, it would have been no better
}

// push is the way in which a reply, if it is taken as it was meant, moves a reading: 1, -1 or 0. A discharge counts even
// if only its addressee had a copy to cancel.
func (r *run) push(p *reply, q evidence.Reading) int {
	said, gain := p.said, p.said.gain()
	if slices.ContainsFunc(p.heard, (*act).cancels) {
		gain = -1
	}
	switch {
	case q.Kind != evidence.Query || !said.commitment().Between(q.Holder, q.Other):
	case !q.Func.OfMove() && (q.Instance(r.end) != said.commitment() || q.Is(expr.Performed, expr.Failed)):
	case q.Is(expr.Cancelled):
		return max(-gain, 0)
	case !q.Func.OfMove():
		return gain
	case said.referent().proposal.SpeechAct.Label != subject(r.end, q):
	case q.Is(expr.Open, expr.Expired):
		return -1
	case q.Is(expr.Agreed) && said.accepts(), q.Is(expr.Refused) && !said.accepts():
		return 1
	}
	return 0
}

// misfire says how a reply failed to do for its addressee what it did for its speaker. Where that goes back to an
// earlier reply, it says so first. It says nothing of a reply that was understood or is still on its way.
func (t *teller) misfire(p *reply) {
	if p.understood() || slices.Contains(t.told, p) || len(t.told) >= mostMisfires {
		return
	}
	t.told = append(t.told, p)
	takes, meant := p.takes(), p.said.referent()
	addressee := p.said.Utterance.SpeechAct.Addressee
	switch held := p.stillHeld(t.end.Len() + 1); {
	case len(takes) > 0:
		if !slices.ContainsFunc(takes, func(a *act) bool { return a.referent() == meant }) {
			t.mistaken(p.said, takes[0])
		}
		if len(takes) > 1 {
			t.remark(takes[1].step, "%s, but %s arrived %s (%s), and %s acted on it %s", t.replied(p.said), noun(p.said),
				times(len(t.arrivals(p.said.Utterance))), steps(t.arrivals(p.said.Utterance)...), addressee, times(len(takes)))
		}
	case held != nil:
		t.heldForEver(held)
	case len(p.heard) > 0:
		ignored := first(p.heard, func(a *act) bool { return a.Outcome == pfp.Ignored })
		why := t.whyNot(ignored, meant.proposal)
		t.remark(ignored.step, "%s, but %s ignored %s%s: %s", t.replied(p.said), addressee, noun(p.said), when(ignored), why)
	case t.loss(p.said.Utterance) > 0:
		t.remark(t.loss(p.said.Utterance), "%s, but %s was lost in step %d", t.replied(p.said), noun(p.said), t.loss(p.said.Utterance))
	default:
		t.told = t.told[:len(t.told)-1]
	}
}

// replied opens a sentence: "bob accepted request at tick 2 (agree, step 5)".
func (r *run) replied(said *act) string {
	verb, u, proposal := "rejected", said.Utterance, said.referent().proposal
	if said.accepts() {
		verb = "accepted"
	}
	what := proposal.SpeechAct.Label
	namesake := func(p pfp.Proposal) bool { return p.Utterance != proposal && p.Utterance.SpeechAct.Label == what }
	if slices.ContainsFunc(r.end.Record(proposal.SpeechAct.Speaker, proposal.SpeechAct.Addressee).Proposals, namesake) {
		what = fmt.Sprintf("the %s of step %d", what, proposal.Time.Step)
	}
	if r.end.Tick() > 0 {
		what += fmt.Sprintf(" at tick %d", r.states[said.step].Tick())
	}
	return fmt.Sprintf("%s %s %s (%s, step %d)", said.agent, verb, what, u.SpeechAct.Label, said.step)
}

func noun(a *act) string {
	if a.accepts() {
		return "the acceptance"
	}
	return "the rejection"
}

// when gives the step in which the addressee handled a reply, unless that is the step that said it.
func when(a *act) string {
	switch {
	case a.released:
		return fmt.Sprintf(" when the tell came in step %d", a.step)
	case a.step != a.Utterance.Time.Step:
		return fmt.Sprintf(" in step %d", a.step)
	}
	return ""
}

func (t *teller) heldForEver(held *act) {
	lost := first(each(t.states[1:], (*world.State).Event), func(e world.Event) bool {
		return e.Step.Kind == world.Lose && e.Packet.Kind != pfp.Said &&
			e.Packet.Utterance == held.Utterance && e.Packet.Token == held.Token
	})
	opening := fmt.Sprintf("%s, but %s could not tell what was meant, and held the reply%s to ask",
		t.replied(held.of.said), held.agent, when(held))
	if lost.Packet == nil || t.asking(held) {
		t.remark(held.step, "%s; it is still waiting for the answer", opening)
		return
	}
	t.remark(lost.Number, "%s; the %s was lost in step %d, so the reply is held for ever", opening, lost.Packet.Kind, lost.Number)
}

// asking reports whether an ask or a tell about a held reply is still owed or in flight at the end.
func (r *run) asking(held *act) bool {
	about := func(m pfp.Message) bool { return m.Utterance == held.Utterance && m.Token == held.Token }
	return slices.ContainsFunc(r.end.Pairs(), func(p *world.Pair) bool {
		return slices.ContainsFunc(slices.Concat(p.Records[0].Owed, p.Records[1].Owed), about) ||
			slices.ContainsFunc(p.InFlight, func(p world.Packet) bool { return about(p.Message) })
	})
}

// mistaken explains an addressee that took another referent than the speaker.
func (t *teller) mistaken(said, heard *act) {
	meant, taken := said.referent(), heard.referent()
	if meant.proposal != taken.proposal {
		why := t.whyNot(heard, meant.proposal)
		if why == "" {
			why = t.whyNot(said, taken.proposal)
		}
		if why == "" {
			why = t.byRule(said, heard, meant.proposal, taken.proposal)
		}
		t.remark(heard.step, "%s meant %s to answer %s, but %s matched it to %s%s: %s",
			said.agent, cite(said.Utterance), cite(meant.proposal), heard.agent, cite(taken.proposal), when(heard), why)
	}
	if meant.copy != taken.copy {
		t.otherCopy(said, heard)
	}
}

// byRule explains how two agents came to pick differently among proposals that both could take.
func (t *teller) byRule(said, heard *act, meant, taken *model.Utterance) string {
	mine, theirs := said.before.Rules.Match, heard.before.Rules.Match
	switch {
	case !mine.Ordered() || !theirs.Ordered():
		return "both were open, and the reply does not say which it answers"
	case mine != theirs:
		return fmt.Sprintf("both were open, and %s takes %s but %s %s", said.agent, preference(mine), heard.agent, preference(theirs))
	}
	why := "their records list the two in different orders"
	if meant.Time.Step > taken.Time.Step {
		meant, taken = taken, meant
	}
	x, y := t.arrivals(meant), t.arrivals(taken)
	switch {
	case meant.SpeechAct.Speaker != taken.SpeechAct.Speaker:
		why = "the two crossed on the way"
	case len(x) > 0 && len(y) > 0 && y[0] < x[0]:
		why = fmt.Sprintf("the later proposal overtook the earlier on the way (step %d)", y[0])
	case len(x) > 1:
		why = t.repeated(meant)
	case len(y) > 1:
		why = t.repeated(taken)
	}
	return fmt.Sprintf("each takes %s, but %s", preference(mine), why)
}

func preference(m pfp.Match) string {
	if m == pfp.MatchEarliestDeadline {
		return "the one that ends first"
	}
	return "the " + m.String()
}

func (r *run) repeated(u *model.Utterance) string {
	at := r.arrivals(u)
	return fmt.Sprintf("%s reached %s %s (%s)", cite(u), u.SpeechAct.Addressee, times(len(at)), steps(at...))
}

func (t *teller) otherCopy(said, heard *act) {
	mine, theirs, what := said.referent().copy, heard.referent().copy, said.commitment().Action
	switch {
	case !said.cancels():
		t.remark(heard.step, "%s with no copy of %s to cancel, while %s cancelled its own%s: %s",
			t.replied(said), what, heard.agent, when(heard), t.whyNoCopy(said, theirs))
	case !heard.cancels():
		t.remark(heard.step, "%s and cancelled %s, but %s cancelled nothing%s: %s",
			t.replied(said), what, heard.agent, when(heard), t.whyNoCopy(heard, mine))
	default:
		why := t.whyNoCopy(heard, mine)
		if why == "" {
			why = t.whyNoCopy(said, theirs)
		}
		if why == "" {
			why = copyByRule(said, heard)
		}
		t.remark(heard.step, "%s and cancelled %s, but %s cancelled %s%s: %s",
			t.replied(said), copyName(mine), heard.agent, copyName(theirs), when(heard), why)
	}
}

func copyByRule(said, heard *act) string {
	mine, theirs := said.before.Rules.Match, heard.before.Rules.Match
	end := func(m pfp.Match) string {
		if m == pfp.MatchNewest {
			return "newest"
		}
		return "oldest"
	}
	switch {
	case !mine.Ordered() || !theirs.Ordered():
		return "the copies are identical, and the reply does not say which it ends"
	case end(mine) != end(theirs):
		return fmt.Sprintf("%s ends its %s copy and %s its %s", said.agent, end(mine), heard.agent, end(theirs))
	}
	return fmt.Sprintf("each ends its %s copy, but they adopted the two in different orders", end(mine))
}

func copyName(adoption model.Agreement) string {
	if adoption.Acceptance == nil {
		return "the copy held from the start"
	}
	return "the copy agreed in " + agreed(adoption)
}
