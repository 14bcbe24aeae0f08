package explain

import (
	"slices"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

func (r *run) actsOf(pair *world.Pair) []*act {
	a, b := pair.Records[0].Self, pair.Records[1].Self
	return where(r.acts, func(x *act) bool { return x.commitment().Between(a, b) })
}

// consent explains the first change to a copy that did not rest on fresh utterances by both agents.
func (t *teller) consent(pair *world.Pair) {
	changes := where(t.actsOf(pair), func(a *act) bool { return a.gain() != 0 })
	for i, a := range changes {
		proposal, verb := a.referent().proposal, "adopted"
		if a.cancels() {
			verb = "cancelled"
		}
		if speaker := a.Utterance.SpeechAct.Speaker; proposal.SpeechAct.Speaker == speaker {
			whose := string(a.Utterance.SpeechAct.Addressee) + "'s"
			if !a.speaking() {
				whose = "its own"
			}
			t.say("%s has %s %s without %s consent.", a.agent, verb, a.commitment().Action, whose)
			t.say("%s took %s to accept %s%s, but that was %s's own proposal: under `admit: literal` a reply may answer "+
				"either party's.", a.agent, cite(a.Utterance), cite(proposal), when(a), speaker)
			t.mark(a.step)
			return
		}
		for _, b := range changes[:i] {
			if b.agent != a.agent || b.Reply != a.Reply {
				continue
			}
			twice, kind := proposal, "proposal"
			if b.Utterance == a.Utterance {
				twice, kind = a.Utterance, "acceptance"
			} else if b.referent().proposal != proposal {
				continue
			}
			t.say("%s has %s %s twice (%s) on the strength of one %s.",
				a.agent, verb, a.commitment().Action, steps(b.step, a.step), kind)
			t.say("%s, and %s took the repeat for a new %s.", t.repeated(twice), a.agent, kind)
			t.mark(t.arrivals(twice)[1])
			return
		}
	}
}

// unsound explains the first reply that an agent acted on although it was not sound.
func (t *teller) unsound(pair *world.Pair) {
	a := first(t.actsOf(pair), func(a *act) bool { return a.Outcome != pfp.Ignored && !a.Sound })
	t.mark(a.step)
	if a.Outcome == pfp.Held {
		t.say("%s held %s%s to ask what it answers, although that reply is not sound.", a.agent, cite(a.Utterance), when(a))
	} else {
		t.say("%s took %s to answer %s%s, although that reply is not sound.",
			a.agent, cite(a.Utterance), cite(a.referent().proposal), when(a))
	}
	t.say("In %s's record, %s.", a.agent, couldHaveAnswered(a))
	for _, h := range rivals(a) {
		// The last act is the one that counts, if the reply was held at first.
		acts := where(t.acts, func(b *act) bool {
			return b.agent == a.agent && b.At == h.At && b.Token == h.Token && b.step < a.step
		})
		if fate := spared(acts[len(acts)-1], a.Scope); fate != "" {
			t.say("In fact %s had %s, but soundness counts only what a reply could have answered.", a.agent, fate)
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
