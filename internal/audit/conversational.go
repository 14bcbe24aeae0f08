package audit

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

func (s schemas) conversationalClaims() []Claim {
	const (
		windows = "with each end of a window from 1 before its proposal to 3 after"
		walked  = "Every run of up to 6 steps in which one agent makes up to two requests, the other may counter once, and each may propose a discharge once."
	)
	printed, lenient := s.soundReply(replyReading{}), s.soundReply(replyReading{keepEnded: true})
	byID := s.runsOf("free-talk", "replies.match=id")
	urgent := s.runsOf("free-talk", byDeadline, twoUrgent, "moves.postpone.when=false")
	return []Claim{{
		Name: "empty-window", Section: "4.2", Expect: job.Violated, Fault: OneReading,
		Text:    "A sound proposal can be replied to.",
		Reading: "The authors simplify this to a window that opens after the proposal. Interval is not printed; if its own invariant orders its ends, the claim holds.",
		Bounds:  "Every proposal, " + windows + ".",
		Check:   talks(anyWindows).upTo(1, unanswerable(s.soundProposal, printed)),
		Repair: &Repair{
			Text:  "Also require that the window does not end before it opens, as pfp.SoundProposal does.",
			Check: talks(anyWindows).upTo(1, unanswerable(pfp.SoundProposal, printed)),
		},
	}, {
		Name: "inclusive-within", Section: "4.2", Expect: job.Violated, Fault: OneReading,
		Text:    "The first reply to a lone proposal, within its window, is sound.",
		Reading: "The paper does not define within(from, t). Here it includes t, as an interval does in SharedProposals. The other reading is plainly the intended one, and all other claims use it.",
		Bounds:  "Every conversation of up to 4 steps with one proposal, " + windows + ".",
		Check:   talks(loneProposal).upTo(4, firstReplyRefused(s.soundReply(replyReading{inclusive: true}))),
		Repair: &Repair{
			Text:  "Let the interval end just before t, so that a reply does not count against itself.",
			Check: talks(loneProposal).upTo(4, firstReplyRefused(printed)),
		},
	}, {
		Name: "unsound-proposal-answered", Section: "4.2", Expect: job.Violated, Fault: Gap,
		Text:    "A sound reply answers a sound proposal.",
		Reading: "SoundReply draws on SharedProposals, which asks only that a proposal is well formed. The prose does not say what becomes of a reply to an unsound one.",
		Bounds:  "Every conversation of up to 3 steps, " + windows + ".",
		Check:   talks(anyWindows).upTo(3, s.answersUnsound(printed)),
		Repair: &Repair{
			Text:  "Count only sound proposals, as pfp.SoundReply does.",
			Check: talks(anyWindows).upTo(3, s.answersUnsound(s.soundReply(replyReading{soundOnly: true}))),
		},
	}, {
		Name: "self-acceptance", Section: "4.2", Expect: job.Violated, Fault: Slip,
		Text:    "Only the other party can accept a proposal, so no commitment arises without the consent of both.",
		Reading: "Figure 2 and §5 require this, but neither SharedProposals nor SoundReply asks who made the proposal.",
		Bounds:  "Every run of the example self-acceptance.",
		Check:   s.runsOf("self-acceptance").keep("consent"),
		Repair: &Repair{
			Text: "Let an acceptance answer only the other party's proposals. The sound replies are then exactly those of Figure 2, which lets a proposer reject or counter its own proposal; that is checked as for protocol-for-proposals. See also retraction.",
			Check: allOf(s.variantOf("self-acceptance", "other_party_only").keep("consent"),
				followFigure2(s.soundReply(replyReading{otherParty: true}), true)),
		},
	}, {
		Name: "twin-proposals", Section: "4.2", Expect: job.Violated, Fault: Gap,
		Text:    "One proposing utterance leads to at most one adoption of a commitment, as §3 requires.",
		Reading: "ToReply rules out two replies about one commitment in a message, but ToPropose has no such clause. SoundReply counts earlier replies only from the start of the window that is open.",
		Bounds:  "Every message that proposes one adoption once or twice, with windows that do not overlap and end up to 3 after it, and up to 3 further steps.",
		Check:   talks(twinProposals).upTo(4, adoptedTwice(printed)),
		Repair: &Repair{
			Text: "Call a proposal ill formed if its message proposes the same operation again, as a job does. Or charge an earlier reply to the utterance, whichever of its windows it fell in, as pfp.SoundReply does.",
			Check: allOf(talks(twinProposals).upTo(4, adoptedTwice(s.soundReply(replyReading{noTwins: true}))),
				talks(twinProposals).upTo(4, adoptedTwice(librarySoundReply(pfp.AdmitLiteral)))),
		},
	}, {
		Name: "sound-reply-is-safe", Section: "4.2", Expect: job.Holds,
		Text:    "A reply is sound only if a proposal is still open and unanswered.",
		Reading: "Replies carry identifiers, so there is one truth about which proposals are answered. After each step, a further acceptance by either party is judged.",
		Bounds:  walked,
		Check:   byID.upTo(6, answersNothing(printed)),
	}, {
		Name: "sound-reply-too-strict", Section: "4.2", Expect: job.Violated, Fault: Gap,
		Text:    "A reply is sound whenever a proposal is still open and unanswered.",
		Reading: "Replies carry identifiers, so there is one truth about which proposals are answered. Without them the schema's caution has a use: see sound-replies-suffice.",
		Bounds:  walked,
		Check:   byID.upTo(6, legitimateRefused(printed)),
		Repair: &Repair{
			Text: "Keep proposals whose windows have ended in the matching, and call a reply sound if it lets one more proposal be answered. This needs one of §4.5's remedies, since the utterances alone do not show which proposal is left. Where one party proposes and the earliest deadline wins, it is exact: nor is any reply sound that has nothing to answer.",
			Check: allOf(byID.upTo(6, legitimateRefused(lenient)), followFigure2(lenient, false),
				urgent.upTo(6, legitimateRefused(lenient)), urgent.upTo(6, answersNothing(lenient))),
		},
	}}
}

var acceptTask = model.Accept{Replying: adoptTask}

// anyWindows lets alice request the task with any window nearby, and bob accept it.
func anyWindows(t talk) []model.ToSpeak {
	acts := []model.ToSpeak{says(bob, alice, acceptTask), silence}
	for from := 3; from >= -1; from-- {
		for until := 3; until >= -1; until-- {
			acts = append(acts, says(alice, bob, model.Propose{Proposing: adoptTask, Reply: window(len(t)+1, from, until)}))
		}
	}
	return acts
}

// loneProposal is a request, any number of silences, and an acceptance.
func loneProposal(t talk) []model.ToSpeak {
	if len(t) > 0 && t.last().SpeechAct.Speaker == bob {
		return nil
	}
	return slices.DeleteFunc(anyWindows(t), func(act model.ToSpeak) bool { return (act.Speaker == alice) != (len(t) == 0) })
}

// twinProposals is one message that requests the task once or twice, and then acceptances and silences.
func twinProposals(t talk) []model.ToSpeak {
	if len(t) > 0 {
		return []model.ToSpeak{says(bob, alice, acceptTask), silence}
	}
	var requests []model.Propose
	for from := 1; from <= 3; from++ {
		for until := from; until <= 3; until++ {
			requests = append(requests, model.Propose{Proposing: adoptTask, Reply: window(1, from, until)})
		}
	}
	var acts []model.ToSpeak
	for _, first := range requests {
		acts = append(acts, says(alice, bob, first))
		for _, second := range requests {
			if first.Reply.Until.Before(second.Reply.From) {
				acts = append(acts, says(alice, bob, first, second))
			}
		}
	}
	return acts
}

func adoptedTwice(sound replySchema) func(talk) string {
	return func(t talk) string {
		adoptions := 0
		for i, u := range t {
			if u.SpeechAct.Speaker == bob && sound(u, t[:i+1].shared(), acceptTask) {
				adoptions++
			}
		}
		if adoptions > 1 {
			return "Both acceptances are sound, so two identical commitments rest on the one utterance of step 1."
		}
		return ""
	}
}

func unanswerable(proposal proposalSchema, reply replySchema) func(talk) string {
	return func(t talk) string {
		for _, p := range pfp.ToPropose(t.last().SpeechAct) {
			answerable := false
			for waited := t; len(waited) < p.Reply.Until.Step; waited = waited.then(silence) {
				answered := waited.then(says(bob, alice, acceptTask))
				answerable = answerable || reply(answered.last(), answered.shared(), acceptTask)
			}
			if proposal(t.last().Time, t.shared(), p) && !answerable {
				return fmt.Sprintf("The proposal is sound, but no reply to it ever is: its window opens at %d and ends at %d.",
					p.Reply.From.Tick, p.Reply.Until.Tick)
			}
		}
		return ""
	}
}

func firstReplyRefused(sound replySchema) func(talk) string {
	return func(t talk) string {
		u, p := t.last(), pfp.ToPropose(t[0].SpeechAct)[0]
		awaited := pfp.SoundProposal(t[0].Time, t.shared(), p) && p.Reply.Contains(u.Time)
		if u.SpeechAct.Speaker == bob && awaited && !sound(u, t.shared(), acceptTask) {
			return "bob's acceptance is the only reply and is in time, yet it is not sound."
		}
		return ""
	}
}

func (s schemas) answersUnsound(sound replySchema) func(talk) string {
	return func(t talk) string {
		u, c := t.last(), t.shared()
		if u.SpeechAct.Speaker != bob || !sound(u, c, acceptTask) {
			return ""
		}
		for _, earlier := range t {
			for _, p := range pfp.ToPropose(earlier.SpeechAct) {
				if p.Reply.Contains(u.Time) && s.soundProposal(earlier.Time, c, p) {
					return ""
				}
			}
		}
		return "bob's acceptance is sound, though no sound proposal is open: a sound one's window opens after it is made."
	}
}

func answersNothing(sound replySchema) func(*world.State) string {
	return func(s *world.State) string {
		now, record := model.Time{Tick: s.Tick(), Step: s.Len() + 1}, s.Record(bob, alice)
		for _, act := range byEither(acceptTask) {
			u := &model.Utterance{Time: now, SpeechAct: act}
			awaits := func(p pfp.Proposal) bool {
				return p.Proposing == adoptTask && p.Answer == pfp.Unanswered && p.Reply.Contains(now)
			}
			c := append(slices.Clip(record.History), pfp.Witnessing{Utterance: u, At: now})
			if sound(u, c, acceptTask) && !slices.ContainsFunc(record.Proposals, awaits) {
				return fmt.Sprintf("A further acceptance by %s would be sound, though no proposal awaits one.", act.Speaker)
			}
		}
		return ""
	}
}

func legitimateRefused(sound replySchema) func(*world.State) string {
	return func(s *world.State) string {
		for _, receipt := range s.Event().Receipts {
			for _, h := range receipt.Replies {
				if h.Outcome == pfp.Taken && !sound(h.Utterance, s.Record(bob, alice).History, h.Reply) {
					return fmt.Sprintf("The last reply answers the proposal of step %d, which is open and unanswered, yet it is not sound.\n"+
						"The schema sees open proposals only, and so charges an earlier reply to this one.", h.Taken.Proposal)
				}
			}
		}
		return ""
	}
}
