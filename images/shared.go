package images

import (
	"slices"

	"github.com/sccheck/sccheck/model"
)

// SharedUtterance reports whether a1 and a2 are the performers of u, and each has u in its images of both (§3.1).
func SharedUtterance(u *model.Utterance, a1, a2 Agent) bool {
	if a1.Self == a2.Self {
		return false
	}
	for _, agent := range []Agent{a1, a2} {
		speaker, addressee := agent.AwareOf[u.SpeechAct.Speaker], agent.AwareOf[u.SpeechAct.Addressee]
		if !u.SpeechAct.PerformedBy(agent.Self) || !speaker.Has(u) || !addressee.Has(u) {
			return false
		}
	}
	return true
}

// SharedUtterances is the utterances that two agents share, in the order that a1 witnessed them.
func SharedUtterances(a1, a2 Agent) []*model.Utterance {
	var shared []*model.Utterance
	for _, u := range a1.AwareOf[a2.Self].Witnessed {
		if SharedUtterance(u, a1, a2) {
			shared = append(shared, u)
		}
	}
	return shared
}

// SharedSocialCommitments is the commitments that each of two agents has, in the same state, in its images of both
// (§3.1). An [Agent] is a snapshot, so the paper's time is that of the arguments.
//
// The paper's result is a set. This is a multiset, so that a message that arrives twice cannot hide in it.
func SharedSocialCommitments(a1, a2 Agent) []model.SocialCommitmentState {
	shared := a1.AwareOf[a2.Self].Commitments
	for _, agent := range []Agent{a1, a2} {
		shared = intersect(shared, agent.AwareOf[a1.Self].Commitments)
		shared = intersect(shared, agent.AwareOf[a2.Self].Commitments)
	}
	return shared
}

func intersect(a, b []model.SocialCommitmentState) []model.SocialCommitmentState {
	var both []model.SocialCommitmentState
	b = slices.Clone(b)
	for _, sc := range a {
		if i := slices.Index(b, sc); i >= 0 {
			both = append(both, sc)
			b = slices.Delete(b, i, i+1)
		}
	}
	return both
}
