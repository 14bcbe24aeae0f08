package audit

import (
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

const (
	byDialogue     = "replies.match=dialogue"
	twoUrgent      = "moves.urgent.times=2"
	freeTalkBounds = "Every run in which one agent requests a commitment up to three times, with two lengths of window, the other may counter once, and each may propose its discharge once."
)

// ambiguityClaims is the claims of §4.5.
func (s schemas) ambiguityClaims() []Claim {
	const ambiguity = "Every run of the example ambiguity"
	cured := func(variant, setting, property string) Check {
		return allOf(s.variantOf("ambiguity", variant).keep(property), s.runsOf("free-talk", twoUrgent, setting).keep(property))
	}
	byID := cured("identifiers", "replies.match=id", "shared_state")
	byCriterion := cured("common_criterion", byDeadline, "shared_state")
	soundOnly := cured("only_sound_replies", "replies.admit=sound", "same_commitments")
	return []Claim{{
		Name: "which-proposal", Section: "4.5", Expect: job.Violated, Fault: Acknowledged,
		Text:    "With no remedy, both parties take a reply to answer the same proposal.",
		Reading: "The authors point this fault out themselves, as their first case; the run confirms it. Each party may pick any open, unanswered proposal.",
		Bounds:  ambiguity + ".",
		Check:   s.runsOf("ambiguity").keep("shared_state"),
		Repair:  &Repair{Text: "Adopt one of the paper's remedies, such as identifiers.", Check: byID},
	}, {
		Name: "one-sided-commitment", Section: "4.5", Expect: job.Violated, Fault: Acknowledged,
		Text:    "With no remedy, neither party holds a commitment that the other lacks.",
		Reading: "The authors point this fault out themselves, as their second case; the run confirms it. Each party acts on any reply that its own record has a proposal for, as that passage has it, even one that §4.2 would not call sound.",
		Bounds:  ambiguity + ".",
		Check:   s.runsOf("ambiguity").keep("same_commitments"),
		Repair:  &Repair{Text: "Act only on replies that are sound by §4.2.", Check: soundOnly},
	}, {
		Name: "sound-replies-suffice", Section: "4.5", Expect: job.Holds,
		Text:    "If only sound replies count, the second case cannot arise.",
		Reading: "The paper does not draw this consequence of §4.2. A reply answers the other party only. Both hold as many copies, though they may still differ on the proposal behind one.",
		Bounds:  freeTalkBounds,
		Check:   soundOnly,
	}, {
		Name: "remedy-identifiers", Section: "4.5", Expect: job.Holds,
		Text:    "Identifiers prevent both cases.",
		Reading: "A reply names its proposal and, if it accepts a discharge, the copy.",
		Bounds:  freeTalkBounds,
		Check:   byID,
	}, {
		Name: "remedy-criterion", Section: "4.5", Expect: job.Holds,
		Text:    "A common criterion prevents both cases.",
		Reading: "Both take the proposal whose window ends first, the oldest on a tie, and discharge the oldest copy.",
		Bounds:  freeTalkBounds,
		Check:   byCriterion,
	}, {
		Name: "remedy-dialogue", Section: "4.5", Expect: job.Holds,
		Text:    "A clarifying dialogue prevents both cases, as long as no discharge is proposed.",
		Reading: "The paper sketches it only. An addressee with several candidates holds the reply and asks, and the speaker tells. Records are compared when no question is pending. For discharges, see dialogue-race.",
		Bounds:  "Every run in which one agent requests a commitment up to three times, with two lengths of window, and the other may counter once.",
		Check: allOf(s.variantOf("ambiguity", "dialogue").keep("shared_state"),
			s.runsOf("free-talk", byDialogue, twoUrgent, "moves.release.when=false", "moves.withdraw.when=false").keep("shared_state")),
	}, {
		Name: "dialogue-race", Section: "4.5", Expect: job.Violated, Fault: Unmodelled,
		Text:    "A clarifying dialogue keeps the records equal while the conversation goes on.",
		Reading: "The paper favours this remedy without modelling it, and does not say that the parties must wait for the dialogue to end. Here they need not. The commitment is not yet shared, so §4.3 would not class the proposal as one to discharge it; but §2.2 applies it all the same.",
		Bounds:  "Every run of the example dialogue-race.",
		Check:   s.runsOf("dialogue-race").keep("shared_state"),
		Repair: &Repair{
			Text: "Say nothing else until the dialogue is over. This is checked on that example's runs of up to 14 steps, and on runs of up to 8 steps that also have counterproposals.",
			Check: allOf(s.runsOf("dialogue-race").keepUpTo(14, "shared_state", waitsForDialogue),
				s.runsOf("free-talk", byDialogue).keepUpTo(8, "shared_state", waitsForDialogue)),
		},
	}, {
		Name: "equal-deadlines", Section: "4.5", Expect: job.Violated, Fault: Unmodelled,
		Text:    "The criterion given as an example, that the earliest deadline wins, always singles out a proposal.",
		Reading: "The paper offers it in passing, says that it does not model it, and does not mention ties. Here each party breaks a tie as it likes.",
		Bounds:  "Every run of up to 6 steps in which two requests are made and accepted, at any times.",
		Check:   s.runsOf("ambiguity").keepUpTo(6, "shared_state", takesEarliestDeadline),
		Repair:  &Repair{Text: "On a tie take the oldest proposal. Utterances have different times, so there is one.", Check: byCriterion},
	}, {
		Name: "which-copy", Section: "4.5", Expect: job.Violated, Fault: Gap,
		Text:    "While only one proposal is open at a time, a conversational transition is unambiguous.",
		Reading: "The paper's two cases both need several open proposals. But a discharge names a commitment, not one of its copies.",
		Bounds:  "Every run of the example which-copy.",
		Check:   s.runsOf("which-copy").keep("shared_state"),
		Repair: &Repair{
			Text: "Extend any of the three remedies to the copy: name it, ask for it, or discharge the oldest.",
			Check: allOf(s.variantOf("which-copy", "identifiers").keep("shared_state"),
				s.variantOf("which-copy", "dialogue").keep("shared_state"), s.runsOf("which-copy", byOldest).keep("shared_state")),
		},
	}}
}

func waitsForDialogue(next *world.State) bool {
	return lastUtterance(next) == nil || next.Previous().Quiet()
}

func takesEarliestDeadline(next *world.State) bool {
	for _, receipt := range next.Event().Receipts {
		for _, h := range receipt.Replies {
			for _, p := range h.Candidates {
				earlier := func(rival pfp.Proposal) bool { return rival.Reply.Until.Before(p.Reply.Until) }
				if p.At.Step == h.Taken.Proposal && slices.ContainsFunc(h.Candidates, earlier) {
					return false
				}
			}
		}
	}
	return true
}
