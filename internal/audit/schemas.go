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
		s.upperLevelClaims(), ambiguityClaims(), networkClaims())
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

// replyReading is a form of §4.2's SoundReply. The zero value is the schema as printed, in its most favourable
// reading. Each field changes one thing, so that a repair is tested on its own.
type replyReading struct {
	inclusive  bool // within(from, t) takes in t, and so the reply that is being judged
	soundOnly  bool // only a sound proposal can be answered
	otherParty bool // only the other party's proposal can be accepted
	keepEnded  bool // a proposal whose window has ended can still account for an earlier reply
}

// soundReply is true unless `replied` can give each proposal in the domain of `proposed` a reply of its own.
func (x replyReading) soundReply(u *model.Utterance, c pfp.Conversation, r model.Reply) bool {
	var open, ended []pfp.Conversation // the values of `proposed`: for each proposal, the replies that could answer it
	_, accepts := r.(model.Accept)
	before := model.Interval{Until: justBefore(u.Time)}
	for _, w := range pfp.SharedProposals(before, c, r.Answers()) {
		if x.otherParty && accepts && w.Utterance.SpeechAct.Speaker == u.SpeechAct.Speaker {
			continue
		}
		for _, p := range pfp.ToPropose(w.Utterance.SpeechAct) {
			switch {
			case p.Proposing != r.Answers() || x.soundOnly && !pfp.SoundProposal(w.Utterance.Time, c, p):
			case p.Reply.Contains(u.Time):
				open = append(open, pfp.SharedReplies(x.within(p.Reply.From, u.Time), c, r.Answers()))
			case x.keepEnded && p.Reply.Until.Before(u.Time):
				ended = append(ended, pfp.SharedReplies(p.Reply, c, r.Answers()))
			}
		}
	}
	if !x.keepEnded {
		return mostAnswered(open, nil) < len(open)
	}
	earlier := mostAnswered(slices.Concat(open, ended), nil)
	for i := range open {
		open[i] = append(open[i], pfp.Witnessing{Utterance: u})
	}
	return mostAnswered(slices.Concat(open, ended), nil) > earlier
}

func (x replyReading) within(from, t model.Time) model.Interval {
	if !x.inclusive {
		t = justBefore(t)
	}
	return model.Interval{From: from, Until: t}
}

func justBefore(t model.Time) model.Time { return model.Time{Tick: t.Tick, Step: t.Step - 1} }

// mostAnswered is the size of the largest `replied`. It tries them all, as the schema's quantifier does.
func mostAnswered(proposed []pfp.Conversation, used []*model.Utterance) int {
	if len(proposed) == 0 {
		return 0
	}
	most := mostAnswered(proposed[1:], used)
	for _, reply := range proposed[0] {
		if !slices.Contains(used, reply.Utterance) {
			most = max(most, 1+mostAnswered(proposed[1:], append(used, reply.Utterance)))
		}
	}
	return most
}
