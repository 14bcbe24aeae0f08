package explain

import (
	"fmt"
	"strings"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// effects says what came of each token that was handled in a step. It names the agents where two handled it.
func (r *run) effects(e world.Event) (notes []string) {
	all := r.hearings[e.Number]
	for _, h := range all {
		twin := first(all, func(other hearing) bool { return other.Utterance == h.Utterance && other.Agent != h.Agent })
		for i, phrase := range h.effects() {
			switch {
			case twin.Utterance == nil && e.Step.Agent == h.Agent:
			case twin.Utterance != nil && twin.effects()[i] == phrase:
				verb, rest, _ := strings.Cut(phrase, " ")
				phrase = "both " + strings.TrimSuffix(verb, "s") + " " + rest
			default:
				phrase = string(h.Agent) + " " + phrase
			}
			other := h.Peer
			if other == e.Step.Agent {
				other = h.Agent
			}
			if other != e.Step.Peer && r.end.Role(other).Count > 1 {
				phrase += " (with " + string(other) + ")"
			}
			notes = append(notes, phrase)
		}
	}
	return distinct(notes)
}

// effects has a phrase for each reply and each one-sided token, which starts with a verb whose subject is the agent.
func (h hearing) effects() []string {
	phrases := each(h.acts, (*act).effect)
	for _, token := range h.Utterance.SpeechAct.Tokens {
		if oneSided, ok := token.(model.OneSided); ok && len(h.after.History) > len(h.before.History) { // not by a tell
			phrases = append(phrases, h.declared(oneSided))
		}
	}
	return phrases
}

func (h hearing) declared(token model.OneSided) string {
	c, what := token.Commitment, string(token.Commitment.Action)
	did := func(part func(model.State) model.Agreement) []model.State {
		byIt := func(s model.State) bool { return part(s) == model.Agreement{Acceptance: h.Utterance} }
		return where(h.after.Copies(c), byIt)[len(where(h.before.Copies(c), byIt)):] // a repeat may have done as much
	}
	if token.Verb == model.Create {
		added := did(func(s model.State) model.Agreement { return s.Adopt })
		switch {
		case len(added) == 0:
			return "adds no " + what + ": it is held once"
		case held(h.before, c) > 0:
			what = "another " + what
		}
		if status := added[0].Status; status != model.Active && status.Accepted() {
			what += " as " + status.String()
		}
		return "adds " + what
	}
	switch ended := did(func(s model.State) model.Agreement { return s.Discharge }); {
	case len(ended) == 0:
		if h.Agent == h.Utterance.SpeechAct.Speaker {
			return "holds no " + what + " itself"
		}
		return "finds no " + what + " to cancel"
	case len(h.before.Copies(c)) == 0 && ended[0].Given:
		return "marks " + what + " as cancelled in advance"
	}
	return "cancels " + what
}

func (a *act) effect() string {
	it := "it"
	if len(pfp.ToReply(a.Utterance.SpeechAct)) > 1 || len(pfp.ToPropose(a.Utterance.SpeechAct)) > 0 {
		it = noun(a) + " of " + string(a.commitment().Action)
	} else if a.released {
		it = cite(a.Utterance)
	}
	switch a.Outcome {
	case pfp.Held:
		return fmt.Sprintf("holds %s, to ask what it answers", it)
	case pfp.Ignored:
		return fmt.Sprintf("ignores %s: %s", it, briefly(a))
	case pfp.Taken:
	}
	taken, what := a.referent(), string(a.commitment().Action)
	proposal, answering := taken.proposal.SpeechAct.Label, ""
	if len(a.proposals()) > 1 {
		proposal = cite(taken.proposal)
		answering = ", as proposed in " + steps(taken.proposal.Time.Step)
	}
	switch {
	case !a.accepts():
		return "marks " + proposal + " as refused"
	case a.adopts() && held(a.before, a.commitment()) > 0:
		return "adopts another " + what + answering
	case a.adopts():
		return "adopts " + what + answering
	case a.applies(model.Adopt):
		return "adopts no " + what + ": it is held once"
	case !a.cancels() && a.once() && len(a.before.Copies(a.commitment())) == 0:
		return "marks " + what + " as cancelled in advance"
	case !a.cancels() && held(a.before, a.commitment()) > 0:
		return "keeps its " + what + ", which is not the copy that was meant"
	case !a.cancels():
		return "finds no " + what + " to cancel"
	case len(a.before.Copies(a.commitment())) > 1 && taken.copy.Acceptance != nil:
		return fmt.Sprintf("cancels the %s agreed in %s%s", what, agreed(taken.copy), answering)
	}
	return "cancels " + what + answering
}

// proposals is those of the reply's operation that the agent had on record, and that the reply may be about.
func (a *act) proposals() []pfp.Proposal {
	return where(a.before.Proposals, func(p pfp.Proposal) bool {
		return p.Proposing == a.Reply.Answers() && a.knew(p.Witnessing) && mayAnswer(a.before, p, a.Utterance.SpeechAct.Addressee, a.accepts())
	})
}

// knew reports whether the agent had witnessed something in its record when it first witnessed the reply.
func (a *act) knew(w pfp.Witnessing) bool { return w.At.Before(a.At) }

// mayAnswer reports whether a record lets a reply to an addressee be about a proposal.
func mayAnswer(r pfp.Record, p pfp.Proposal, addressee model.AgentID, accepts bool) bool {
	return p.Utterance.SpeechAct.Speaker == addressee || r.Rules.Admit.OwnInScope(accepts)
}

// briefly says in a few words why a reply was ignored.
func briefly(a *act) string {
	meant := first(a.proposals(), func(p pfp.Proposal) bool { return p.Utterance == a.of.said.referent().proposal })
	switch {
	case meant.Utterance == nil:
		return "no such proposal"
	case a.Time > meant.Reply.Until.Tick:
		return "too late"
	case a.Time < meant.Reply.From.Tick:
		return "too early"
	case meant.Answer != pfp.Unanswered:
		return "already answered"
	}
	return "not sound"
}
