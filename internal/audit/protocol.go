package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

func (s schemas) protocolClaims() []Claim {
	return []Claim{{
		Name: "life-cycle", Section: "2", Expect: job.Holds,
		Text:    "Conversation and performance take a commitment along every transition of Figure 1, and along no other.",
		Reading: "The figure is rebuilt from the text around it. A copy that is adopted after its condition is decided starts as fulfilled or violated.",
		Bounds:  oneCommitmentBounds,
		Check:   followFigure1(s.runsOf("one-commitment")),
	}, {
		Name: "protocol-for-proposals", Section: "2.2", Expect: job.Holds,
		Text:    "The sound replies are those that Figure 2 allows: one for each proposal, in its window, and only a counterproposal keeps the protocol going.",
		Reading: "The figure is rebuilt from the text around it: the addressee may accept, and either party may reject or counter. A proposer's own acceptance is left to the claim self-acceptance.",
		Bounds:  "Every conversation of up to 5 steps that starts with a proposal and has followed the figure so far, on two commitments, with two kinds of window.",
		Check:   followFigure2(s.soundReply(replyReading{}), false),
	}, {
		Name: "retraction", Section: "2.2", Expect: job.Holds,
		Text:    "Under Figure 2 exactly, where a proposer may reject or counter its own proposal but not accept it, both parties consent to each commitment and keep equal records.",
		Reading: "This is the setting `replies.admit: retractable`, whose sound replies are first compared with the figure's, a proposer's own acceptance included. Replies are matched by identifiers, and by earliest deadline.",
		Bounds:  retractionBounds + " The comparison is as for protocol-for-proposals.",
		Check: allOf(followFigure2(librarySoundReply(pfp.AdmitRetractable), true),
			s.runsOf("retraction").keep("consent"), s.runsOf("retraction").keep("shared_state"),
			s.runsOf("retraction", byDeadline).keep("consent"), s.runsOf("retraction", byDeadline).keep("shared_state")),
	}, {
		Name: "applied-together", Section: "2.2", Expect: job.Holds,
		Text:    "When one proposal leads to an acceptance, directly or through a counterproposal, both parties make the same change to their records.",
		Reading: "The records are equal after every step, down to the utterances behind each adoption and discharge.",
		Bounds:  "Every run of the example life-cycle.",
		Check:   s.runsOf("life-cycle").keep("shared_state"),
	}, {
		Name: "discharge-applies", Section: "2.2", Expect: job.Violated, Fault: Gap,
		Text:    "An accepted proposal to discharge always has a commitment to discharge.",
		Reading: "Figure 2 applies every accepted operation, and Figure 1 discharges only an accepted commitment. §4.3 checks the state when a discharge is proposed, but no schema checks it at the reply. The records still agree.",
		Bounds:  "Every run of up to 8 steps in which two agents adopt one commitment up to twice, and each may propose its discharge.",
		Check:   s.runsOf("one-commitment", byOldest).upTo(8, dischargesNothing),
		Repair: &Repair{
			Text: "Accept a discharge only while the commitment is in an accepted state.",
			Check: s.runsOf("one-commitment", byOldest,
				"moves.thank.when=accepted(task)", "moves.let_go.when=accepted(task)").upTo(8, dischargesNothing),
		},
	}}
}

const (
	byOldest            = "replies.match=oldest"
	byDeadline          = "replies.match=earliest-deadline"
	retractionBounds    = "Every run in which each party may propose one commitment once, and accept or reject at any time, and one may counter once."
	oneCommitmentSteps  = 6
	oneCommitmentBounds = "Every run of up to 6 steps in which two agents adopt, fulfil, violate and discharge one commitment."
)

func dischargesNothing(s *world.State) string {
	for _, receipt := range s.Event().Receipts {
		for _, h := range receipt.Replies {
			accept, accepts := h.Reply.(model.Accept)
			if accepts && accept.Replying.Kind == model.Discharge && h.Sound && h.Taken.Copy == 0 {
				return fmt.Sprintf("%s soundly accepts the discharge proposed in step %d, but no accepted copy of %s is left.",
					h.Utterance.SpeechAct.Speaker, h.Taken.Proposal, accept.Replying.Commitment.Action)
			}
		}
	}
	return ""
}

type transition struct{ from, to model.Status }

var figure1 = []transition{
	{model.Inactive, model.Active}, {model.Inactive, model.Fulfilled}, {model.Inactive, model.Violated},
	{model.Active, model.Fulfilled}, {model.Active, model.Violated},
	{model.Active, model.Cancelled}, {model.Fulfilled, model.Cancelled}, {model.Violated, model.Cancelled},
}

func followFigure1(r runs) Check {
	return func(ctx context.Context) (Evidence, error) {
		taken := map[transition]bool{}
		evidence, err := r.upTo(oneCommitmentSteps, func(s *world.State) string {
			for _, t := range lastTransitions(s) {
				taken[t] = true
				if !slices.Contains(figure1, t) {
					return fmt.Sprintf("A commitment goes from %s to %s, which Figure 1 does not allow.", t.from, t.to)
				}
			}
			return ""
		})(ctx)
		for _, t := range figure1 {
			if !taken[t] && evidence.Counterexample == nil {
				caption := fmt.Sprintf("No run takes a commitment from %s to %s.", t.from, t.to)
				evidence.Counterexample = &Counterexample{Chart: chart.Chart{Caption: caption}}
			}
		}
		return evidence, err
	}
}

// lastTransitions is how the last step changed the copies of commitments, in every record.
func lastTransitions(s *world.State) []transition {
	var changes []transition
	for _, pair := range s.Pairs() {
		for _, record := range pair.Records {
			before := s.Previous().Record(record.Self, record.Peer).Image.Commitments
			for i, sc := range record.Image.Commitments {
				t := transition{model.Inactive, sc.State.Status}
				if i < len(before) {
					t.from = before[i].State.Status
				}
				if t.from != t.to {
					changes = append(changes, t)
				}
			}
		}
	}
	return changes
}
