package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/job"
	papers "github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// tracer listens while a worker takes the steps of a cursor, and names them.
type tracer struct {
	w     *worker
	from  *Cursor
	visit func(Transition)

	// The step that is being taken.
	transit transit
	way     *way
	input   int
	part    int32 // of its next utterance
	sent    []sending
	choices []world.Choice
}

// flight is a packet on a channel that is not in a node.
type flight struct {
	slot    int // as a slot would hold it
	message string
	sent    pair.Moment
}

type sending struct {
	channel *channel
	flight
}

func (t *tracer) now() pair.Moment { return pair.Moment{Step: t.from.depth + 1, Part: t.part} }

// momentOf gives that of the utterance that an action says or moves. One that arrives is the first of its step.
func (t *tracer) momentOf(a pair.Action) pair.Moment {
	if slices.Contains([]pair.Action{pair.Deliver, pair.Duplicate, pair.Lose}, a) {
		t.part = 0
	}
	return t.now()
}

// beginWay starts the part of a step that follows any arrival. There is no way if it makes no move.
func (t *tracer) beginWay(w *way, input int) {
	t.way, t.input, t.part, t.sent, t.choices = w, input, 0, t.sent[:0], nil
	if e := t.transit.edge; e != nil {
		t.choose(t.transit.pair, e.Label)
	}
	if t.transit.kind == world.Deliver || t.transit.kind == world.Duplicate {
		t.part = 1
	}
}

func (t *tracer) choose(p *agentPair, label *pair.Label) {
	for _, c := range label.Choices {
		t.choices = append(t.choices, world.Choice{Agent: t.name(p.agents[c.Side]), Token: c.Token, Referent: c.Taken, Utterance: int(t.part)})
	}
}

func (t *tracer) post(ch *channel, code int) {
	if ch.counters != nil || ch.slots != nil {
		t.sent = append(t.sent, sending{ch, flight{1 + code, ch.kinds[ch.kindAt(code)].message.Name, t.now()}})
	}
	t.part++
}

func (t *tracer) name(a agent) papers.AgentID {
	if a == nobody {
		return ""
	}
	return t.w.Job.Roles[a.role].Agent(a.number)
}

// record ends a step. Packets that the machine cannot tell apart make a step each.
func (t *tracer) record(next state, made faults) {
	step, ch := t.step(), t.transit.channel
	if ch == nil {
		t.visit(Transition{step, t.advance(next, made, 0)})
		return
	}
	for i, f := range t.from.flights[ch.number] {
		if f.slot == t.transit.slot && (i == 0 || t.w.unordered) {
			step.Move, step.Message, step.Part = f.message, int(f.sent.Step), int(f.sent.Part)
			t.visit(Transition{step, t.advance(next, made, i)})
		}
	}
}

func (t *tracer) step() world.Step {
	step := world.Step{Kind: t.transit.kind, Choices: t.choices}
	switch ch, e := t.transit.channel, t.transit.edge; {
	case ch != nil:
		step.Agent, step.Peer = t.name(ch.to), t.name(ch.from)
	case e != nil:
		ends := t.transit.pair.agents
		step.Agent, step.Peer = t.name(ends[1-e.Side]), t.name(ends[e.Side])
		step.Move, step.Message, step.Part = e.Label.Message, int(e.Label.Moment.Step), int(e.Label.Moment.Part)
		if e.Label.Ask || e.Label.Tell {
			step.Kind, step.Agent, step.Peer, step.Token = world.Tell, step.Peer, step.Agent, e.Label.Token
		}
		if e.Label.Ask {
			step.Kind = world.Ask
		}
	case step.Kind == world.Restart || step.Kind == world.Tick:
		step.Agent = t.name(t.transit.agent)
	default:
		step.Kind, step.Agent, step.Peer = t.way.kind, t.name(t.way.agent), t.name(t.way.peer)
	}
	if t.way == nil || t.way.rule == nil {
		return step
	}
	if t.way.rule.IsHandler() {
		step.Handler = t.way.rule.Name
	} else {
		step.Move = t.way.rule.Name
	}
	step.With = append(step.With, t.way.with...)
	for i, d := range t.way.inputs {
		step.With = append(step.With, t.way.rule.With[i].Domain.At(t.input/d.stride%d.cell.size))
	}
	return step
}

// advance makes a cursor of a step's outcome. If the step moves a flight, that is the one at the index.
func (t *tracer) advance(next state, made faults, index int) *Cursor {
	from := t.from
	c := &Cursor{w: t.w, depth: from.depth + 1, key: Key{faults: overflow}}
	if next == nil {
		return c
	}
	c.state, c.key = slices.Clone(next), Key{t.w.hash(next), from.key.faults | made}
	c.flights = slices.Clone(from.flights)
	if ch := t.transit.channel; ch != nil {
		flights := slices.Clone(c.flights[ch.number])
		if t.transit.kind != world.Duplicate {
			flights = slices.Delete(flights, index, index+1)
		} else if t.w.recognisesRepeats() {
			flights[index].slot += ch.codes - ch.codeOf(flights[index].slot)
		}
		c.flights[ch.number] = flights
	}
	for _, s := range t.sent {
		c.flights[s.channel.number] = append(slices.Clip(c.flights[s.channel.number]), s.flight)
	}
	if delay := t.w.Job.Network.Delay; t.transit.kind == world.Tick && delay != job.Unlimited {
		for _, ch := range t.w.everything.queues {
			c.flights[ch.number] = each(c.flights[ch.number], func(f flight) flight {
				f.slot += truth(f.slot>>ch.ageShift < int(delay)) << ch.ageShift
				return f
			})
		}
	}
	return c
}
