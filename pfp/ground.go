package pfp

import (
	"slices"

	"github.com/sccheck/sccheck/images"
	"github.com/sccheck/sccheck/model"
)

// Ground is what an utterance is understood against: the common ground of its speaker and addressee as it is made.
// Take it just before the utterance, from what the two share ([SharedGround]) or from what one of them has seen
// ([Record.Ground]). The zero value is that of two agents who have never spoken.
type Ground struct {
	Conversation Conversation // an utterance that is not in it counts as the next
	Commitments  []model.SocialCommitmentState
	Rules        Rules
	Activity     Activity // the joint activity that the two are engaged in, if any
}

// SharedGround is the ground of the paper's schemas: the utterances and the commitments that two agents share.
func SharedGround(a1, a2 images.Agent) Ground {
	return Ground{
		Conversation: Shared(images.SharedUtterances(a1, a2)),
		Commitments:  images.SharedSocialCommitments(a1, a2),
	}
}

// Ground is the common ground as the record's holder sees it. On a faulty network the peer may see it otherwise.
func (r Record) Ground() Ground {
	return Ground{Conversation: r.History, Commitments: r.Image.Commitments, Rules: r.Rules}
}

// witnessing gives the occasion on which u was first witnessed, and a conversation that has it.
func (g Ground) witnessing(u *model.Utterance) (Witnessing, Conversation) {
	if i := slices.IndexFunc(g.Conversation, func(w Witnessing) bool { return w.Utterance == u }); i >= 0 {
		return g.Conversation[i], g.Conversation
	}
	w := Witnessing{Utterance: u, At: u.Time}
	return w, with(g.Conversation, w)
}
