package audit

import "github.com/sccheck/sccheck/job"

// networkClaims is what becomes of the paper's results without its one clock and its instant, reliable messages.
func (s schemas) networkClaims() []Claim {
	const stamps, fifo = "replies.timed=sent", "network.order=fifo"
	remedies := func(variant, property string, settings ...string) Check {
		return s.variantOf("remedies", variant, settings...).keep(property)
	}
	bounds := func(variant string) string { return "Every run of the example remedies, variant " + variant + "." }
	claims := []Claim{{
		Name:    "clock-skew",
		Text:    "A common criterion keeps the records equal when clocks disagree.",
		Reading: "The paper has one time for all. Here bob's clock is a tick behind, and each judges a window by its own clock.",
		Bounds:  bounds("skewed_clocks"),
		Check:   remedies("skewed_clocks", "shared_state"),
		Repair:  &Repair{"Judge a reply by the time that its speaker stamps on it.", remedies("skewed_clocks", "shared_state", stamps)},
	}, {
		Name:    "delay",
		Text:    "A common criterion keeps the records equal when messages take time.",
		Reading: "The paper has both parties witness an utterance as it is made. Here a message takes up to a tick.",
		Bounds:  bounds("delay"),
		Check:   remedies("delay", "shared_state"),
		Repair:  &Repair{"Judge a reply by its stamp, not by its arrival. With discharges, see crossing-discharges.", remedies("delay_stamped", "shared_state")},
	}, {
		Name:    "reordering",
		Text:    "A common criterion keeps the records equal when messages overtake each other.",
		Reading: "The paper has one order of utterances for all. Here each party takes the proposal that it witnessed first; replies are stamped.",
		Bounds:  bounds("reorder"),
		Check:   remedies("reorder", "shared_state"),
		Repair:  &Repair{"Use identifiers as well as stamps.", remedies("reorder_ids", "shared_state")},
	}, {
		Name:    "duplication",
		Text:    "A common criterion keeps the records equal when a message arrives twice.",
		Reading: "The paper has each utterance witnessed once. Here one may be repeated, and is then taken for a new one; replies are stamped.",
		Bounds:  bounds("duplicate"),
		Check:   remedies("duplicate", "shared_state"),
		Repair:  &Repair{"Use identifiers, and ignore a message that has come before.", remedies("duplicate_ids", "shared_state")},
	}, {
		Name:    "duplicate-adoption",
		Text:    "Identical commitments rest on different utterances when a message arrives twice.",
		Reading: "As for duplication, but the question is §3's invariant within one record.",
		Bounds:  bounds("duplicate"),
		Check:   remedies("duplicate", "consent"),
		Repair:  &Repair{"Use identifiers, and ignore a message that has come before.", remedies("duplicate_ids", "consent")},
	}, {
		Name:    "loss",
		Text:    "Identifiers and stamps keep the records equal when a message is lost.",
		Reading: "The paper assumes reliable communication. Here one message may be lost.",
		Bounds:  bounds("loss_ids"),
		Check:   remedies("loss_ids", "shared_state"),
		Repair: &Repair{
			"No rule for matching can help. Resend each message until it arrives, which is checked as any delay, any order and up to two repeats.",
			remedies("duplicate_ids", "shared_state", "network.duplicate=2"),
		},
	}, {
		Name:    "crossing-discharges",
		Text:    "Identifiers and stamps keep the records equal when messages take time and either party may propose a discharge.",
		Reading: "In the paper messages cannot cross. Here they arrive in order, after any delay.",
		Bounds:  "Every run in which two agents adopt one commitment up to twice, and each may propose its discharge.",
		Check:   s.runsOf("one-commitment", "replies.match=id", stamps, fifo).keep("shared_state"),
		Repair: &Repair{
			"Let only one of the parties propose discharges.",
			s.runsOf("one-commitment", "replies.match=id", stamps, fifo, "moves.back_out.when=false").keep("shared_state"),
		},
	}, {
		Name:    "crossing-retraction",
		Text:    "Identifiers and stamps keep the records equal when messages take time and a proposer may take back its proposal, as Figure 2 allows.",
		Reading: "In the paper messages cannot cross. Here they arrive in order, after up to a tick.",
		Bounds:  retractionBounds,
		Check:   s.runsOf("retraction", stamps, fifo, "network.delay=1").keep("shared_state"),
		Repair: &Repair{
			"Let only the addressee answer a proposal, as jobs do by default.",
			s.runsOf("retraction", stamps, fifo, "network.delay=1", "replies.admit=recorded").keep("shared_state"),
		},
	}}
	for i := range claims {
		claims[i].Section, claims[i].Expect, claims[i].Outside = "3", job.Violated, true
	}
	return claims
}
