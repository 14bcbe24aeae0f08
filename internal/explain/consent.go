package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// disputedActs lists the handlings of replies in the pair that breaks the property.
func (t *teller) disputedActs() []*act {
	pair := evidence.Violating(t.property.Kind, t.end)
	return where(t.acts, func(a *act) bool { return a.commitment().Between(pair.Records[0].Self, pair.Records[1].Self) })
}

// unconsented tells of the first change to a copy that did not rest on fresh utterances by both agents.
func (t *teller) unconsented() (verdict string, why remark) {
	changes := where(t.disputedActs(), func(a *act) bool {
		return a.applies(model.Adopt) || a.applies(model.Discharge)
	})
	changes = append(where(changes, func(a *act) bool { return a.gain() != 0 }), where(changes, func(a *act) bool { return a.gain() == 0 })...)
	for i, a := range changes {
		proposal, verb := a.referent().proposal, "adopted"
		if a.applies(model.Discharge) {
			verb = "cancelled"
		}
		if speaker := a.Utterance.SpeechAct.Speaker; proposal.SpeechAct.Speaker == speaker {
			whose := string(a.Utterance.SpeechAct.Addressee) + "'s"
			if !a.speaking() {
				whose = "its own"
			}
			return fmt.Sprintf("%s has %s %s without %s consent", a.agent, verb, a.commitment().Action, whose),
				remark{fmt.Sprintf("%s took %s to accept %s%s, but that was %s's own proposal: under `admit: %s` a reply may answer either party's",
					a.agent, cite(a.Utterance), cite(proposal), when(a), speaker, a.before.Rules.Admit), a.step}
		}
		for _, b := range changes[:i] {
			if b.agent != a.agent || b.Reply.Answers() != a.Reply.Answers() {
				continue
			}
			twice, kind := proposal, "proposal"
			if b.Utterance == a.Utterance {
				twice, kind = a.Utterance, "acceptance"
			} else if b.referent().proposal != proposal {
				continue
			}
			return fmt.Sprintf("%s has %s %s twice (%s) on the strength of one %s", a.agent, verb, a.commitment().Action, steps(b.step, a.step), kind),
				remark{fmt.Sprintf("%s took the repeat of %s for a new %s", a.agent, cite(twice), kind), t.arrivals(twice)[1]}
		}
	}
	panic("explain: every copy has consent")
}

// firstUnsound is the first reply that an agent acted on although it was not sound.
func (t *teller) firstUnsound() *act {
	return first(t.disputedActs(), func(a *act) bool { return a.Outcome != pfp.Ignored && !a.Sound })
}

func unsoundly(a *act) string {
	if a.Outcome == pfp.Held {
		return fmt.Sprintf("%s held %s%s to ask what it answers, although that reply is not sound", a.agent, cite(a.Utterance), when(a))
	}
	return fmt.Sprintf("%s took %s to answer %s%s, although that reply is not sound", a.agent, cite(a.Utterance), cite(a.referent().proposal), when(a))
}

// unsound says why a reply was not sound.
func (t *teller) unsound(a *act) {
	t.remark(a.step, "%s's record shows that %s", a.agent, couldHaveAnswered(a))
	for _, h := range rivals(a) {
		// The last act is the one that counts, if the reply was held at first.
		acts := where(t.acts, func(b *act) bool {
			return b.agent == a.agent && b.At == h.At && b.Token == h.Token && b.step <= a.step
		})
		if fate := spared(acts[len(acts)-1], a.Scope); fate != "" {
			t.remark(0, "In fact %s had %s, but soundness counts only what a reply could have answered", a.agent, fate)
			return
		}
	}
}

// spared says what an agent did with a reply, if that was not to match it to a proposal of the scope.
func spared(a *act, scope pfp.Conversation) string {
	switch {
	case a.Outcome == pfp.Ignored:
		return "ignored " + cite(a.Utterance)
	case a.Outcome == pfp.Held:
		return "only held " + cite(a.Utterance)
	case slices.ContainsFunc(scope, func(w pfp.Witnessing) bool { return w.At.Step == a.Taken.Proposal }):
		return ""
	}
	return matched(a.Utterance, a.referent().proposal)
}

func matched(reply, proposal *model.Utterance) string {
	return "matched " + cite(reply) + " to " + cite(proposal)
}
