package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

func (s schemas) protocolClaims() []Claim {
	return []Claim{{
		Name: "life-cycle", Section: "2", Expect: job.Holds,
		Text:    "Conversation and performance take a commitment along every transition of Figure 1, and along no other.",
		Reading: "The figure is rebuilt from the text around it. A copy that is adopted after its condition is decided starts as fulfilled or violated.",
		Bounds:  oneCommitmentBounds,
		Check:   followFigure1(runsOf("one-commitment")),
	}, {
		Name: "protocol-for-proposals", Section: "2.2", Expect: job.Holds,
		Text:    "The sound replies are those that Figure 2 allows: one for each proposal, in its window, and only a counterproposal keeps the protocol going.",
		Reading: "The figure is rebuilt from the text around it: the addressee may accept, and either party may reject or counter. A proposer's own acceptance is left to the claim self-acceptance.",
		Bounds:  "Every conversation of up to 5 steps that starts with a proposal and has followed the figure so far, on two commitments, with two kinds of window.",
		Check:   followFigure2(s.soundReply(replyReading{}), false),
	}, {
		Name: "applied-together", Section: "2.2", Expect: job.Holds,
		Text:    "When one proposal leads to an acceptance, directly or through a counterproposal, both parties make the same change to their records.",
		Reading: "The records are equal after every step, down to the utterances behind each adoption and discharge.",
		Bounds:  "Every run of the example life-cycle.",
		Check:   runsOf("life-cycle").keep("shared_state"),
	}, {
		Name: "discharge-applies", Section: "2.2", Expect: job.Violated, Fault: Gap,
		Text:    "An accepted proposal to discharge always has a commitment to discharge.",
		Reading: "Figure 2 applies every accepted operation, and Figure 1 discharges only an accepted commitment. §4.3 checks the state when a discharge is proposed, but no schema checks it at the reply. The records still agree.",
		Bounds:  "Every run in which two agents adopt one commitment up to twice, and each may propose its discharge.",
		Check:   runsOf("one-commitment", byOldest).keep("discharges_apply"),
		Repair: &Repair{
			Text: "Accept a discharge only while the commitment is in an accepted state.",
			Check: runsOf("one-commitment", byOldest,
				"moves.thank.when=accepted(task)", "moves.let_go.when=accepted(task)").keep("discharges_apply"),
		},
	}}
}

const (
	byOldest            = "replies.match=oldest"
	oneCommitmentSteps  = 6
	oneCommitmentBounds = "Every run of up to 6 steps in which two agents adopt, fulfil, violate and discharge one commitment."
)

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
				if taken[t] = true; !slices.Contains(figure1, t) {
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
