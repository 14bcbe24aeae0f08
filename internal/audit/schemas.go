package audit

import (
	"slices"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// schemas is the definitions that the first paper's claims are about. They are values so that one check can be run
// on a schema as printed, on its repair, and on one that a test has broken.
type schemas struct {
	agentInvariant          func(images.Agent) bool
	sharedUtterance         func(u *model.Utterance, a1, a2 images.Agent) bool
	sharedSocialCommitments func(a1, a2 images.Agent) []model.SocialCommitmentState
	toPropose               func(model.ToSpeak) []model.Propose
	toReply                 func(model.ToSpeak) []model.Reply
	soundProposal           proposalSchema
	soundReply              func(replyReading) replySchema
	withdrawal              stateSchema
	callforProposals        stateSchema

	settings []string // applied to every job, for the claims that rest on rules that no schema states
}

type (
	proposalSchema func(t model.Time, c pfp.Conversation, p model.Propose) bool
	replySchema    func(u *model.Utterance, c pfp.Conversation, r model.Reply) bool // c includes u
	stateSchema    func(u *model.Utterance, g pfp.Ground) []model.SocialCommitmentState
)

// asPrinted has the library's declarations, except where those follow the prose against the printed schema.
func asPrinted() schemas {
	return schemas{
		agentInvariant:          images.Agent.Invariant,
		sharedUtterance:         images.SharedUtterance,
		sharedSocialCommitments: images.SharedSocialCommitments,
		toPropose:               pfp.ToPropose,
		toReply:                 pfp.ToReply,
		soundProposal:           printedSoundProposal,
		soundReply:              func(reading replyReading) replySchema { return reading.soundReply },
		withdrawal:              printedWithdrawal,
		callforProposals:        printedCallforProposals,
	}
}

// claims lists the claims of the first paper.
func (s schemas) claims() []Claim {
	claims := slices.Concat(s.protocolClaims(), s.imageClaims(), s.compositionalClaims(), s.conversationalClaims(),
		s.upperLevelClaims(), s.ambiguityClaims(), s.networkClaims())
	for i := range claims {
		claims[i].Paper = Semantics
	}
	return claims
}

func printedSoundProposal(t model.Time, c pfp.Conversation, p model.Propose) bool {
	return len(pfp.SharedProposals(model.At(t), c, p.Proposing)) > 0 && t.Before(p.Reply.From)
}

// printedWithdrawal has its condition under "for every Active state that is sc's", and there may be none.
func printedWithdrawal(u *model.Utterance, g pfp.Ground) []model.SocialCommitmentState {
	return slices.DeleteFunc(pfp.ProposingStateDischarge(u, g), func(sc model.SocialCommitmentState) bool {
		return sc.State.Status == model.Active && sc.State.Adopt.Proposal.SpeechAct.Speaker != u.SpeechAct.Speaker
	})
}

// printedCallforProposals has its condition under "for every ToOfferPerformance that is sc's action", and there may
// be none.
func printedCallforProposals(u *model.Utterance, g pfp.Ground) []model.SocialCommitmentState {
	speaker, addressee := g.Activity.Roles[u.SpeechAct.Speaker], g.Activity.Roles[u.SpeechAct.Addressee]
	if speaker != pfp.Manager || addressee != pfp.Bidder {
		return nil
	}
	return slices.DeleteFunc(pfp.RequestingAdoption(u, g), func(sc model.SocialCommitmentState) bool {
		act := g.Activity.Actions[sc.Commitment.Action]
		return act.Type == pfp.ToOfferPerformance && (act.Producer != addressee || act.Receiver != speaker)
	})
}
