package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/term"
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
	channel *ground.Channel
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
		t.choose(t.transit.pair, e)
	}
	if t.transit.kind == world.Deliver || t.transit.kind == world.Duplicate {
		t.part = 1
	}
}

func (t *tracer) choose(p *ground.Pair, e *pair.Edge) {
	for _, c := range p.Link.Label(e).Choices {
		t.choices = append(t.choices, world.Choice{Agent: t.name(p.Agents[c.Side]), Token: c.Token, Referent: c.Taken, Utterance: int(t.part)})
	}
}

func (t *tracer) post(ch *ground.Channel, code int) {
	if ch.Counters != nil || ch.Slots != nil {
		t.sent = append(t.sent, sending{ch, flight{1 + code, ch.Kinds[ch.KindAt(code)].Message.Name, t.now()}})
	}
	t.part++
}

func (t *tracer) name(a ground.Agent) papers.AgentID {
	if a == ground.Nobody {
		return ""
	}
	return t.w.Job.Roles[a.Role].Agent(a.Number)
}

// record ends a step. Packets that the machine cannot tell apart make a step each.
func (t *tracer) record(next cell.State, made ground.Faults) {
	step, ch := t.step(), t.transit.channel
	if ch == nil {
		t.visit(Transition{step, t.advance(next, made, 0)})
		return
	}
	for i, f := range t.from.flights[ch.Number] {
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
		step.Agent, step.Peer = t.name(ch.To), t.name(ch.From)
	case e != nil:
		ends, label := t.transit.pair.Agents, t.transit.pair.Link.Label(e)
		step.Agent, step.Peer = t.name(ends[1-e.Side]), t.name(ends[e.Side])
		step.Move, step.Message, step.Part = label.Message, int(label.Moment.Step), int(label.Moment.Part)
		if label.Ask || label.Tell {
			step.Kind, step.Agent, step.Peer, step.Token = world.Tell, step.Peer, step.Agent, label.Token
		}
		if label.Ask {
			step.Kind = world.Ask
		}
	case step.Kind == world.Restart || step.Kind == world.Tick:
		step.Agent = t.name(t.transit.agent)
	default:
		step.Kind, step.Agent, step.Peer = t.way.Kind, t.name(t.way.Agent), t.name(t.way.Peer)
	}
	if t.way == nil || t.way.Rule == nil {
		return step
	}
	if t.way.Rule.IsHandler() {
		step.Handler = t.way.Rule.Name
	} else {
		step.Move = t.way.Rule.Name
	}
	step.With = append(step.With, t.way.With...)
	for i, d := range t.way.Inputs {
		step.With = append(step.With, t.way.Rule.With[i].Domain.At(t.input/d.Stride%d.Cell.Size))
	}
	return step
}

// advance makes a cursor of a step's outcome. If the step moves a flight, that is the one at the index.
func (t *tracer) advance(next cell.State, made ground.Faults, index int) *Cursor {
	from := t.from
	c := &Cursor{w: t.w, depth: from.depth + 1, key: Key{faults: ground.Overflow}}
	if next == nil {
		return c
	}
	c.state, c.key = slices.Clone(next), Key{t.w.hash(next), from.key.faults | made}
	c.flights = slices.Clone(from.flights)
	if ch := t.transit.channel; ch != nil {
		flights := slices.Clone(c.flights[ch.Number])
		if t.transit.kind != world.Duplicate {
			flights = slices.Delete(flights, index, index+1)
		} else if t.w.RecognisesRepeats() {
			flights[index].slot += ch.Codes - ch.CodeOf(flights[index].slot)
		}
		c.flights[ch.Number] = flights
	}
	for _, s := range t.sent {
		c.flights[s.channel.Number] = append(slices.Clip(c.flights[s.channel.Number]), s.flight)
	}
	if delay := t.w.Job.Network.Delay; t.transit.kind == world.Tick && delay != job.Unlimited {
		for _, ch := range t.w.rest.queues {
			c.flights[ch.Number] = lists.Map(c.flights[ch.Number], func(f flight) flight {
				f.slot += term.Truth(f.slot>>ch.AgeShift < int(delay)) << ch.AgeShift
				return f
			})
		}
	}
	return c
}
