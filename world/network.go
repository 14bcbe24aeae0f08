package world

import (
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/pfp"
)

// Quiet reports whether every pair is quiet.
func (s *State) Quiet() bool {
	return !slices.ContainsFunc(s.pairs, func(p *Pair) bool { return !p.Quiet() })
}

// askedPair finds the two agents that the step names.
func (t *transition) askedPair() (agent, peer *agent, obstacle *Obstacle) {
	agent, peer = t.to.cast.byID[t.asked.Agent], t.to.cast.byID[t.asked.Peer]
	switch {
	case agent == nil:
		obstacle = malformed("the job has no agent %q", t.asked.Agent)
	case peer == nil:
		obstacle = malformed("the job has no agent %q", t.asked.Peer)
	case t.to.cast.messages[t.asked.Move] == nil:
		obstacle = malformed("the job has no move %q", t.asked.Move)
	case !agent.knows(peer):
		obstacle = malformed("the two agents have no move or commitment between them")
	}
	return agent, peer, obstacle
}

// arrive delivers, duplicates or loses a message.
func (t *transition) arrive() *Obstacle {
	addressee, speaker, obstacle := t.askedPair()
	if obstacle != nil {
		return obstacle
	}
	step, index := t.asked, addressee.links[speaker].pair
	i := slices.IndexFunc(t.to.pairs[index].InFlight, func(p Packet) bool {
		return p.To == step.Agent && p.Utterance.SpeechAct.Label == step.Move &&
			(step.Message == 0 || p.Sent.Step == step.Message && p.Sent.Part == step.Part)
	})
	if i < 0 {
		return &Obstacle{Kind: NoSuchMessage}
	}
	packet := t.to.pairs[index].InFlight[i]
	if kind, blocked := t.to.blocked(t.to.pairs[index], i, step.Kind); blocked {
		return &Obstacle{Kind: kind, Agent: step.Agent, Peer: step.Peer, Packet: &packet, detail: "network." + step.Kind.String()}
	}
	t.to.event.Step, t.to.event.Packet = packet.step(step.Kind), &packet
	if step.Kind == Duplicate {
		t.to.duplicated++
	} else {
		t.pair(index).remove(i)
	}
	switch {
	case step.Kind == Lose:
		t.to.lost++
		return nil
	case t.to.locals[addressee.index].down:
		t.to.event.Vanished = true
		return nil
	}
	return t.receive(addressee, speaker, packet.Message)
}

// receive lets the addressee witness a message, and notes its handlers.
func (t *transition) receive(addressee, speaker *agent, m pfp.Message) *Obstacle {
	if m.Kind == pfp.Said && !t.to.record(addressee, speaker).Recognises(m) {
		t.incoming = m.Utterance.SpeechAct.Fields
		for _, handler := range t.to.cast.messages[m.Utterance.SpeechAct.Label].Handlers {
			t.handlers = append(t.handlers, turn{handler, addressee, speaker})
		}
	}
	obstacle := t.witness(addressee, speaker, m)
	t.utterances++
	return obstacle
}

func (p *Pair) remove(i int) {
	if i == 0 { // the usual case, which needs no copy
		p.InFlight = p.InFlight[1:]
		return
	}
	p.InFlight = slices.Concat(p.InFlight[:i], p.InFlight[i+1:])
}

// blocked reports whether the i-th message of a pair cannot be delivered, duplicated or lost, as the kind says.
func (s *State) blocked(pair *Pair, i int, kind Kind) (ObstacleKind, bool) {
	packet, network := &pair.InFlight[i], s.Job().Network
	addressee := s.cast.byID[packet.To]
	down := s.locals[addressee.index].down
	reliable := packet.Kind == pfp.Said && s.cast.messages[packet.Utterance.SpeechAct.Label].Reliable
	ahead := func(p Packet) bool { return p.From == packet.From }
	switch {
	case network.Order != job.Unordered && slices.ContainsFunc(pair.InFlight[:i], ahead):
		return NotNext, true
	case kind == Deliver:
		return AgentDown, down && reliable && !addressee.role.Crash.Forever
	case kind == Duplicate && s.duplicated >= network.Duplicate, kind == Lose && s.lost >= network.Lose:
		return BudgetUsedUp, true
	case reliable:
		return Reliable, true
	}
	return AgentDown, down && kind == Duplicate
}

func (s *State) networkSteps(pair *Pair) []Step {
	var steps []Step
	for i, packet := range pair.InFlight {
		for _, kind := range []Kind{Deliver, Duplicate, Lose} {
			if _, blocked := s.blocked(pair, i, kind); !blocked {
				steps = append(steps, packet.step(kind))
			}
		}
	}
	return steps
}

func (p Packet) step(kind Kind) Step {
	return Step{Kind: kind, Agent: p.To, Peer: p.From, Move: p.Utterance.SpeechAct.Label, Message: p.Sent.Step, Part: p.Sent.Part}
}
