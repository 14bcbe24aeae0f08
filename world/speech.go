package world

import (
	"slices"

	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// say makes an utterance: the speaker witnesses it, and it sets out.
func (t *transition) say(m *rule.Message, fields []int, speaker, addressee *agent) *Obstacle {
	u := utterance(m.Message, fields, speaker, addressee, t.now(speaker))
	for _, p := range pfp.ToPropose(u.SpeechAct) {
		op := p.Proposing
		if op.Kind == model.Discharge && countCopies(t.to.record(speaker, addressee), op.Commitment, model.Status.Accepted) == 0 {
			return &Obstacle{Kind: NoAcceptedCopy, Commitment: op.Commitment}
		}
	}
	if obstacle := t.witness(speaker, addressee, pfp.Message{Utterance: u}); obstacle != nil {
		return obstacle
	}
	obstacle := t.transmit(speaker, addressee, t.to.record(speaker, addressee).Send(u))
	t.utterances++
	return obstacle
}

func (t *transition) transmit(from, to *agent, m pfp.Message) *Obstacle {
	packet := Packet{Message: m, From: from.id, To: to.id, Sent: model.Time{Tick: t.to.tick, Step: t.to.Len(), Part: t.utterances}}
	event := &t.to.event
	event.Sent = append(event.Sent, packet)
	if event.Packet == nil {
		event.Packet = &packet
	}
	if t.to.Job().Network.Order == job.Sync {
		return t.witness(to, from, m)
	}
	pair := t.pair(from.links[to].pair)
	pair.InFlight = pair.room.Append(pair.InFlight, packet)
	return nil
}

// witness lets an agent take in a message, which may be an utterance of its own.
func (t *transition) witness(witness, peer *agent, m pfp.Message) *Obstacle {
	before, now := *t.to.record(witness, peer), t.now(witness)
	speaking := m.Kind == pfp.Said && m.Utterance.SpeechAct.Speaker == witness.id
	handlings := before.Survey(m, now)
	unanswerable := slices.IndexFunc(handlings, func(h pfp.Handling) bool { return h.Outcome != pfp.Taken })
	if speaking && unanswerable >= 0 {
		return &Obstacle{Kind: NoReferent, Reply: &handlings[unanswerable]}
	}
	for i := range handlings {
		if obstacle := t.choose(witness, &handlings[i]); obstacle != nil {
			return obstacle
		}
	}
	receipt := Receipt{Agent: witness.id, Peer: peer.id, Utterance: m.Utterance, Recognised: before.Recognises(m), Replies: handlings}
	t.to.event.Receipts = append(t.to.event.Receipts, receipt)
	*t.record(witness, peer) = before.Witness(m, now, handlings)
	if m.Kind != pfp.Said || receipt.Recognised {
		return nil
	}
	tally := t.count(witness, peer, t.to.cast.messages[m.Utterance.SpeechAct.Label].Index)
	if speaking {
		tally.sent++
	} else {
		tally.received++
	}
	t.see(witness, peer, &m.Utterance.SpeechAct)
	return nil
}

// choose makes the agent take a referent, and notes the choice if there was one to make.
func (t *transition) choose(witness *agent, h *pfp.Handling) *Obstacle {
	choice := Choice{Agent: witness.id, Token: h.Token, Utterance: t.utterances}
	referent, chosen := t.chooser.referent(choice, h.Options)
	if chosen {
		t.recordedUsed++
		h.Taken = referent
		if !slices.Contains(h.Options, referent) {
			return &Obstacle{Kind: WrongReferent, Agent: witness.id, Reply: h}
		}
	}
	if len(h.Options) > 1 {
		choice.Referent = h.Taken
		t.to.event.Step.Choices = append(t.to.event.Step.Choices, choice)
	}
	return nil
}

// sendOwed sends an ask or a tell that the agent owes.
func (t *transition) sendOwed() *Obstacle {
	agent, peer, obstacle := t.askedPair()
	if obstacle != nil {
		return obstacle
	}
	for i, m := range t.to.record(agent, peer).Owed {
		owed := owedStep(agent.id, peer.id, m)
		if owed.Kind == t.asked.Kind && owed.Move == t.asked.Move && (t.asked.Message == 0 || sameReply(owed, t.asked)) {
			record := t.record(agent, peer)
			t.to.event.Step, *record = owed, record.Pay(i)
			return t.transmit(agent, peer, m)
		}
	}
	return &Obstacle{Kind: NotOwed, Agent: agent.id, Peer: peer.id, detail: t.asked.Kind.String()}
}

func owedSteps(record *pfp.Record) []Step {
	var steps []Step
	for _, m := range record.Owed {
		step := owedStep(record.Self, record.Peer, m)
		if !slices.ContainsFunc(steps, func(o Step) bool { return o.Kind == step.Kind && sameReply(o, step) }) {
			steps = append(steps, step)
		}
	}
	return steps
}

func owedStep(agent, peer model.AgentID, m pfp.Message) Step {
	step := Step{Kind: Ask, Agent: agent, Peer: peer, Move: m.Utterance.SpeechAct.Label}
	step.Message, step.Part, step.Token = m.Utterance.Time.Step, m.Utterance.Time.Part, m.Token
	if m.Kind == pfp.Tell {
		step.Kind = Tell
	}
	return step
}

func sameReply(a, b Step) bool {
	return a.Message == b.Message && a.Part == b.Part && a.Token == b.Token
}
