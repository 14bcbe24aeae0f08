package audit

import (
	"fmt"

	"github.com/sccheck/sccheck/model"
)

// figure2 is a state of the protocol for proposals. It is written without the schemas, to be compared with them.
type figure2 struct {
	proposer model.AgentID // empty if no proposal awaits a reply
	proposal model.Propose
}

// runFigure2 gives the state after a talk, and whether the protocol allows all of the talk.
func runFigure2(t talk) (figure2, bool) {
	var state figure2
	for _, u := range t {
		for _, token := range u.SpeechAct.Tokens {
			if r, replies := token.(model.Reply); replies && !state.allows(u, r) {
				return state, false
			}
			state = figure2{}
			if p, proposes := model.Proposal(token); proposes {
				state = figure2{u.SpeechAct.Speaker, p}
			}
		}
	}
	return state, true
}

func (f figure2) allows(u *model.Utterance, r model.Reply) bool {
	return f.proposer != "" && r.Answers() == f.proposal.Proposing && f.proposal.Reply.Contains(u.Time) && !f.selfAccepts(u, r)
}

func (f figure2) selfAccepts(u *model.Utterance, r model.Reply) bool {
	_, accepts := r.(model.Accept)
	return accepts && u.SpeechAct.Speaker == f.proposer
}

// negotiations start with a proposal. They go on with any reply or a silence, until one breaks the protocol.
func negotiations(t talk) []model.ToSpeak {
	if _, allowed := runFigure2(t); !allowed {
		return nil
	}
	now, operations := len(t)+1, []model.Operation{adoptTask, adoptPay}
	var proposals []model.Propose
	for _, op := range operations {
		proposals = append(proposals,
			model.Propose{Proposing: op, Reply: window(now, 1, 3)}, model.Propose{Proposing: op, Reply: window(now, 2, 2)})
	}
	if len(t) == 0 { // the other commitment, and bob, would mirror these
		return []model.ToSpeak{says(alice, bob, proposals[0]), says(alice, bob, proposals[1])}
	}
	var replies []model.Token
	for _, op := range operations {
		replies = append(replies, model.Accept{Replying: op}, model.Reject{Replying: op})
		for _, p := range proposals {
			replies = append(replies, model.Counter{Reject: model.Reject{Replying: op}, Propose: p})
		}
	}
	return append(byEither(replies...), silence)
}

func followFigure2(sound replySchema, withSelfAcceptance bool) Check {
	return talks(negotiations).upTo(5, func(t talk) string {
		state, _ := runFigure2(t[:len(t)-1])
		u := t.last()
		for _, token := range u.SpeechAct.Tokens {
			r, replies := token.(model.Reply)
			if !replies || state.selfAccepts(u, r) && !withSelfAcceptance {
				continue
			}
			if allowed := state.allows(u, r); allowed != sound(u, t.shared(), r) {
				return fmt.Sprintf("The last reply %s one that Figure 2 allows, but it %s sound.", isOrNot(allowed), isOrNot(!allowed))
			}
		}
		return ""
	})
}
