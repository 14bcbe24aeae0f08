package pfp

import (
	"slices"

	"github.com/sccheck/sccheck/model"
)

// Meaning is one thing that a token of an utterance amounts to.
type Meaning struct {
	Kind      MeaningKind
	Token     int             // the token's index among those of the utterance
	Operation model.Operation // that is answered, for the three kinds of reply; otherwise that is proposed
	Sound     bool            // see [SoundReply] and [SoundProposal]; if not, Kind rests on the token's form alone
}

// String gives a phrase such as "request" or "unsound acceptance".
func (m Meaning) String() string {
	if !m.Sound {
		return "unsound " + m.Kind.String()
	}
	return m.Kind.String()
}

// MeaningKind is a kind of message that §4 defines.
type MeaningKind uint8

// The kinds of meaning.
const (
	MeansOffer           MeaningKind = iota // the debtor proposes an adoption
	MeansRequest                            // the creditor proposes an adoption
	MeansAcceptance                         // see [ToAccept]
	MeansRejection                          // see [ToReject]
	MeansCounterproposal                    // see [ToCounter]
	MeansDischarge                          // a proposal to discharge that is neither of the next two
	MeansWithdrawal                         // see [Withdrawal]
	MeansRelease                            // see [Release]
	MeansCall                               // see [CallforProposals]
)

// String gives the kind's name in plain words.
func (k MeaningKind) String() string {
	return [...]string{
		"offer", "request", "acceptance", "rejection", "counterproposal",
		"proposal to discharge", "withdrawal", "release", "call for proposals",
	}[k]
}

// Meanings says what an utterance amounts to, token by token, at the highest of the four levels that applies.
//
// Most tokens have one meaning, and an ill-formed one has none. A counterproposal is followed by the meaning of what
// it proposes instead, and one proposal can be both a withdrawal and a release.
func Meanings(u *model.Utterance, g Ground) []Meaning {
	var meanings []Meaning
	wellFormed, sound := ToPropose(u.SpeechAct), Proposing(u, g)
	for i, token := range u.SpeechAct.Tokens {
		if r, ok := token.(model.Reply); ok && slices.Contains(ToReply(u.SpeechAct), r) {
			meanings = append(meanings, Meaning{replyKind(r, u), i, r.Answers(), slices.Contains(Replying(u, g), r)})
		}
		if p, ok := model.Proposal(token); ok && slices.Contains(wellFormed, p) {
			isSound := slices.Contains(sound, p)
			for _, kind := range proposalKinds(p.Proposing, isSound, u, g) {
				meanings = append(meanings, Meaning{kind, i, p.Proposing, isSound})
			}
		}
	}
	return meanings
}

func replyKind(r model.Reply, u *model.Utterance) MeaningKind {
	switch r := r.(type) {
	case model.Accept:
		return MeansAcceptance
	case model.Counter:
		if slices.Contains(ToCounter(u.SpeechAct), r) {
			return MeansCounterproposal
		}
	}
	return MeansRejection
}

func proposalKinds(op model.Operation, sound bool, u *model.Utterance, g Ground) []MeaningKind {
	in := func(states []model.SocialCommitmentState) bool {
		same := func(sc model.SocialCommitmentState) bool { return sc.Commitment == op.Commitment }
		return sound && slices.ContainsFunc(states, same)
	}
	if op.Kind == model.Adopt {
		switch {
		case op.Commitment.Debtor == u.SpeechAct.Speaker:
			return []MeaningKind{MeansOffer}
		case in(CallforProposals(u, g)):
			return []MeaningKind{MeansCall}
		}
		return []MeaningKind{MeansRequest}
	}
	var kinds []MeaningKind
	if in(Withdrawal(u, g)) {
		kinds = append(kinds, MeansWithdrawal)
	}
	if in(Release(u, g)) {
		kinds = append(kinds, MeansRelease)
	}
	if kinds == nil {
		return []MeaningKind{MeansDischarge}
	}
	return kinds
}
