package audit

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

func (s schemas) imageClaims() []Claim {
	const steps, bounds = 6, "Every run of up to 6 steps in which a client adopts and discharges commitments with two workers."
	return []Claim{{
		Name: "image-invariants", Section: "3", Expect: job.Holds,
		Text:    "Agents that follow the protocol keep the invariants of Agent, ImageHolder, Image and UtteranceHolder.",
		Reading: "An agent's image of itself is the union of its images of others. No two utterances are simultaneous, as UtteranceHolder requires, and each has one token.",
		Bounds:  bounds,
		Check:   s.runsOf("three-agents").upTo(steps, s.brokenInvariant),
	}, {
		Name: "independent-utterances", Section: "3", Expect: job.Holds,
		Text:    "Identical commitments are adopted and discharged through different utterances, so each has a state of its own.",
		Reading: "In no record is one utterance the proposal, or the acceptance, behind two copies. Each party matches replies to proposals as it likes. No message proposes one operation twice: for that, see twin-proposals.",
		Bounds:  freeTalkBounds,
		Check:   s.runsOf("free-talk", twoUrgent).keep("consent"),
	}, {
		Name: "utterances-shared", Section: "3.1", Expect: job.Holds,
		Text:    "With reliable communication, every utterance is shared by its speaker and its addressee.",
		Reading: "Reliable means that both witness the utterance as it is made. No other pair of agents may share it.",
		Bounds:  bounds,
		Check:   s.runsOf("three-agents").upTo(steps, s.wronglyShared),
	}, {
		Name: "shared-commitments", Section: "3.1", Expect: job.Holds,
		Text:    "Two agents that share a commitment also share the utterances that adopted and discharged it.",
		Reading: "Where all utterances are shared this says nothing, so it is checked with messages that are late, out of order or lost.",
		Bounds:  "Every run of up to 9 steps in which two agents adopt one commitment up to twice and discharge it, with up to one message lost.",
		Check:   s.runsOf("three-agents", "roles.worker=1", "network={order: unordered, lose: 1}").upTo(9, s.unsharedGrounds),
	}}
}

func (s schemas) brokenInvariant(state *world.State) string {
	for _, id := range state.Agents() {
		if !s.agentInvariant(state.Agent(id)) {
			return fmt.Sprintf("The images that %s holds break an invariant.", id)
		}
	}
	return ""
}

func (s schemas) wronglyShared(state *world.State) string {
	ids := state.Agents()
	for i, id := range ids {
		a1 := state.Agent(id)
		for _, other := range ids[:i] {
			a2 := state.Agent(other)
			for _, earlier := range state.History() {
				u := lastUtterance(earlier)
				if u == nil {
					continue
				}
				if shared := s.sharedUtterance(u, a1, a2); shared != (u.SpeechAct.PerformedBy(id) && u.SpeechAct.PerformedBy(other)) {
					return fmt.Sprintf("The utterance of step %d %s shared by %s and %s.", u.Time.Step, isOrNot(shared), other, id)
				}
			}
		}
	}
	return ""
}

func (s schemas) unsharedGrounds(state *world.State) string {
	for _, pair := range state.Pairs() {
		a1, a2 := state.Agent(pair.Records[0].Self), state.Agent(pair.Records[1].Self)
		unshared := func(u *model.Utterance) bool { return u != nil && !s.sharedUtterance(u, a1, a2) }
		for _, sc := range slices.Concat(s.sharedSocialCommitments(a1, a2), s.sharedSocialCommitments(a2, a1)) {
			adopt, discharge := sc.State.Adopt, sc.State.Discharge
			if slices.ContainsFunc([]*model.Utterance{adopt.Proposal, adopt.Acceptance, discharge.Proposal, discharge.Acceptance}, unshared) {
				return fmt.Sprintf("That %s is shared, but one of the utterances behind it is not.", sc.Commitment)
			}
		}
	}
	return ""
}

// lastUtterance is what was said in the last step, or nil if that step was of another kind.
func lastUtterance(s *world.State) *model.Utterance {
	if event := s.Event(); event.Packet != nil && event.Step.Kind == world.Say {
		return event.Packet.Utterance
	}
	return nil
}
