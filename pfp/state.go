package pfp

import (
	"slices"

	"github.com/sccheck/sccheck/model"
)

// ProposingStateDischarge is the accepted commitments of the ground whose discharge an utterance soundly proposes
// (§4.3). A proposal names no copy, so it has every accepted copy of the commitment.
func ProposingStateDischarge(u *model.Utterance, g Ground) []model.SocialCommitmentState {
	proposals := Proposing(u, g)
	return where(g.Commitments, func(sc model.SocialCommitmentState) bool {
		discharge := model.Operation{Kind: model.Discharge, Commitment: sc.Commitment}
		proposed := func(p model.Propose) bool { return p.Proposing == discharge }
		return sc.State.Status.Accepted() && slices.ContainsFunc(proposals, proposed)
	})
}

// Withdrawal is the part of [ProposingStateDischarge] that is active, and whose adoption the speaker proposed
// (§4.3). This follows the prose: the printed schema also takes in every commitment that is fulfilled or violated.
func Withdrawal(u *model.Utterance, g Ground) []model.SocialCommitmentState {
	return where(ProposingStateDischarge(u, g), func(sc model.SocialCommitmentState) bool {
		adoption := sc.State.Adopt.Proposal
		return sc.State.Status == model.Active && adoption != nil && adoption.SpeechAct.Speaker == u.SpeechAct.Speaker
	})
}

// Release is the part of [ProposingStateDischarge] whose creditor is the speaker, and so whose debtor is the
// addressee. Reconstructed from §4.3, which does not print it. The text can also be read as a refinement of
// [Withdrawal]; that reading is the intersection of the two.
func Release(u *model.Utterance, g Ground) []model.SocialCommitmentState {
	return where(ProposingStateDischarge(u, g), func(sc model.SocialCommitmentState) bool {
		return sc.Commitment.Creditor == u.SpeechAct.Speaker
	})
}

// RequestingAdoption is the commitments that an utterance soundly asks its addressee to take on. Each is inactive,
// since an adoption makes a new copy whatever copies there are. Reconstructed: §4.4 uses it undefined.
func RequestingAdoption(u *model.Utterance, g Ground) []model.SocialCommitmentState {
	var requested []model.SocialCommitmentState
	for _, p := range Requesting(u, g) {
		sc := model.SocialCommitmentState{Commitment: p.Proposing.Commitment}
		if p.Proposing.Kind == model.Adopt && !slices.Contains(requested, sc) {
			requested = append(requested, sc)
		}
	}
	return requested
}
