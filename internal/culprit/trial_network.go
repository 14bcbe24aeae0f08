package culprit

import (
	"slices"

	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// pairUp takes the messages of the trial's last step for those that the run's step sent. Any others are new.
func (p *player) pairUp(sent []world.Packet) {
	sent = slices.Clone(sent)
	for _, packet := range p.End.Event().Sent {
		i := slices.IndexFunc(sent, func(real world.Packet) bool {
			return real.To == packet.To && real.Kind == packet.Kind && real.Utterance.SpeechAct.Label == packet.Utterance.SpeechAct.Label
		})
		if i < 0 {
			p.prompt = append(p.prompt, packet)
			continue
		}
		p.copies[sent[i].Sent], p.originals[packet.Sent] = packet.Sent, sent[i].Sent
		sent = slices.Delete(sent, i, i+1)
	}
}

// copyOf finds the message in flight that stands for one of the run's.
func (p *player) copyOf(real world.Packet) (world.Packet, bool) {
	sent := real.Sent
	if sent.Step >= p.from {
		sent = p.copies[sent]
	}
	packets := p.channel(real)
	i := slices.IndexFunc(packets, func(packet world.Packet) bool { return packet.Sent == sent })
	if i < 0 {
		return world.Packet{}, false
	}
	return packets[i], true
}

// original is what became in the run of the message that one of the trial's stands for, or nil if that one is new.
func (p *player) original(packet world.Packet) *journey {
	if packet.Sent.Step < p.from {
		return p.journey(packet)
	}
	return p.journeys[p.originals[packet.Sent]]
}

// channel lists what is in flight between the two agents of a message, oldest first.
func (p *player) channel(packet world.Packet) []world.Packet {
	for _, pair := range p.End.Pairs() {
		if ends := []model.AgentID{pair.Records[0].Self, pair.Records[1].Self}; slices.Contains(ends, packet.From) && slices.Contains(ends, packet.To) {
			p.spend(len(pair.InFlight) / 64)
			return pair.InFlight
		}
	}
	return nil
}

func delivery(packet world.Packet) world.Step {
	return world.Step{
		Kind: world.Deliver, Agent: packet.To, Peer: packet.From, Move: packet.Utterance.SpeechAct.Label,
		Message: packet.Sent.Step, Part: packet.Sent.Part,
	}
}

// clearAhead delivers the older messages from the same sender, so that one does not overtake them.
func (p *player) clearAhead(packet world.Packet) {
	for _, older := range p.channel(packet) {
		if older.From == packet.From && older.Sent.Before(packet.Sent) {
			p.dispose(older)
		}
	}
}

// dispose takes a message off the network before its turn. One that the run loses is still lost.
func (p *player) dispose(packet world.Packet) bool {
	if j := p.original(packet); j != nil && j.loss > 0 && !slices.Contains(p.edit.omit, j.loss) && p.event(j.loss).Step.Kind == world.Lose &&
		(j.doomed() || p.After[j.arrivals[0]] != nil || j.arrivals[0] < p.from) {
		step := delivery(packet)
		step.Kind = world.Lose
		if next, err := p.End.Apply(step); err == nil {
			return p.advance(next, j.loss)
		}
	}
	return p.deliver(packet)
}

// deliver hands a message over before its turn, if it has one. The answers to it are then prompt.
func (p *player) deliver(packet world.Packet) bool {
	j := p.original(packet)
	if j == nil || len(j.arrivals) == 0 || j.arrivals[0] < p.from || p.After[j.arrivals[0]] != nil {
		return p.add(p.habitually(delivery(packet)))
	}
	e, step := p.event(j.arrivals[0]), delivery(packet)
	step.Handler, step.With = e.Step.Handler, e.Step.With
	ok := p.advance(p.asInRun(step, e), e.Number)
	if ok {
		p.prompt = append(p.prompt, p.End.Event().Sent...)
	}
	return ok
}

// add takes a step that the run does not have.
func (p *player) add(next *world.State) bool {
	if !p.advance(next, 0) {
		return false
	}
	e := next.Event()
	if isMove(e.Step) {
		p.early[habitOf(e.Step)]++
	}
	p.prompt = append(p.prompt, e.Sent...)
	return true
}

// kept reports whether a message is the one that the edit holds back, and its handler would not yet act on it.
func (p *player) kept(packet world.Packet) bool {
	k := p.edit.keep
	if k.step == 0 || p.original(packet) != p.journey(*p.event(k.step).Packet) {
		return false
	}
	step := delivery(packet)
	step.Handler = k.handler
	next, err := p.End.Apply(step)
	return err != nil || Idle(next.Event())
}

// deliverPrompt delivers the new messages, and the answers to those. One waits if its addressee is down, if it is kept
// back, or if it would overtake another.
func (p *player) deliverPrompt() {
	var waiting []world.Packet
	for len(p.prompt) > 0 && !p.failed {
		packet := p.prompt[0]
		p.prompt = p.prompt[1:]
		channel := p.channel(packet)
		place := slices.IndexFunc(channel, func(other world.Packet) bool { return other.Sent == packet.Sent })
		sameWay := func(older world.Packet) bool { return older.From == packet.From }
		switch {
		case place < 0:
		case p.End.Down(packet.To) || p.kept(packet) || slices.ContainsFunc(channel[:place], sameWay):
			waiting = append(waiting, packet)
		default:
			p.deliver(packet)
		}
	}
	p.prompt = waiting
}
