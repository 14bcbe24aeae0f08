package audit

import (
	"slices"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// replyReading is a form of §4.2's SoundReply. The zero value is the schema as printed, in its most favourable
// reading. Each field changes one thing, so that a repair is tested on its own.
type replyReading struct {
	inclusive  bool // within(from, t) takes in t, and so the reply that is being judged
	soundOnly  bool // only a sound proposal can be answered
	otherParty bool // only the other party's proposal can be accepted
	noTwins    bool // two proposals of one operation in one utterance are ill formed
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
		tokens := slices.DeleteFunc(pfp.ToPropose(w.Utterance.SpeechAct), func(p model.Propose) bool {
			return p.Proposing != r.Answers() || x.soundOnly && !pfp.SoundProposal(w.Utterance.Time, c, p)
		})
		if len(tokens) == 0 || x.noTwins && len(tokens) > 1 {
			continue
		}
		// `proposed` has one entry for an utterance, however many of its tokens fit.
		if i := slices.IndexFunc(tokens, func(p model.Propose) bool { return p.Reply.Contains(u.Time) }); i >= 0 {
			open = append(open, pfp.SharedReplies(x.within(tokens[i].Reply.From, u.Time), c, r.Answers()))
		} else if window := tokens[0].Reply; x.keepEnded && window.Until.Before(u.Time) {
			ended = append(ended, pfp.SharedReplies(window, c, r.Answers()))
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

// librarySoundReply is the declaration that jobs run on.
func librarySoundReply(admit pfp.Admit) replySchema {
	return func(u *model.Utterance, c pfp.Conversation, r model.Reply) bool {
		return pfp.SoundReply(pfp.Witnessing{Utterance: u, At: u.Time}, c, r.Answers(), pfp.Rules{Admit: admit})
	}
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
