package machine

import (
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/symmetry"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// finishAs ends a step that makes no move, and whose outcome is w.arrived.
func (w *worker) finishAs(made ground.Faults) {
	cell.Copy(w.next, w.arrived[:w.Copied])
	w.faults = made
	if w.trace != nil {
		w.trace.beginWay(nil, 0)
	}
	w.finish()
}

// arrive goes on from w.arrived with each handler that is enabled, and with none if that is allowed.
func (w *worker) arrive(a *arrival, code int, made ground.Faults) {
	if a == nil { // only the protocol takes notice of it
		w.finishAs(made)
		return
	}
	ground.Fill(w.arrived, a.Inputs, code-a.First)
	if len(a.code) > 0 && w.run(a.code, w.arrived) != completed {
		return
	}
	handled, obliged := false, false
	for _, way := range a.handlers {
		if w.take(way, w.arrived, made) {
			w.mark(way.mark)
			handled, obliged = true, obliged || way.urgency != job.Optional
		}
	}
	for _, way := range a.probes {
		if !w.isSpent(way) && w.enabled(way, w.arrived) {
			w.mark(way.mark)
		}
	}
	if a.Expected && !handled {
		made |= ground.Unhandled
	}
	if !obliged {
		w.finishAs(made)
	}
}

// transit is a step that begins with a packet or a restart, for a tracer to name.
type transit struct {
	kind    world.Kind // Say for any other step
	agent   ground.Agent
	channel *ground.Channel
	slot    int // the packet, as a slot would hold it
	pair    *ground.Pair
	edge    *pair.Edge
}

func (w *worker) beginStep(t transit) {
	if w.trace != nil {
		w.trace.transit = t
	}
}

// hasBudget reports whether the network can lose or duplicate one more packet.
func (w *worker) hasBudget(spent *cell.Cell) bool {
	return spent != nil && spent.Get(w.now) < spent.Size-1
}

// fates says whether a packet that is next can arrive, vanish, be lost and be duplicated.
func (w *worker) fates(ch *ground.Channel, a *arrival) (arrives, vanishes, lost, duplicated bool) {
	w.elements = 0
	if a != nil {
		w.elements = a.elements
	}
	if symmetry.Mirrored(w.elements, w.twins) {
		return false, false, false, false
	}
	up, reliable := ch.Down == nil || ch.Down.Get(w.now) == 0, a != nil && a.Reliable
	return up, !up && (!reliable || ch.Forever), !reliable && w.hasBudget(w.Losses), up && !reliable && w.hasBudget(w.Duplicates)
}

func (w *worker) moveQueued(ch *ground.Channel) {
	last := 0
	for i, c := range ch.Slots {
		slot := c.Get(w.now)
		if slot == 0 || i > 0 && !w.unordered {
			break
		}
		if slot != last {
			w.move(ch, slot, i)
		}
		last = slot
	}
}

// move takes the steps of a packet that is not in a node. It is given as a slot holds it, with its place in the queue.
func (w *worker) move(ch *ground.Channel, slot, place int) {
	code := ch.CodeOf(slot)
	a := w.arrivalOf(ch, code)
	arrives, vanishes, lost, duplicated := w.fates(ch, a)
	remove := func(kind world.Kind) {
		w.beginStep(transit{kind: kind, channel: ch, slot: slot})
		cell.Copy(w.arrived, w.now[:w.Copied])
		if ch.Slots != nil {
			ch.Dequeue(w.arrived, place)
		} else {
			w.arrived[ch.Counters[code].Word] -= ch.Counters[code].Unit()
		}
	}
	if arrives {
		remove(world.Deliver)
		w.arrive(a, code, 0)
	}
	if vanishes {
		remove(world.Deliver)
		w.finishAs(0)
	}
	if lost {
		remove(world.Lose)
		w.arrived[w.Losses.Word] += w.Losses.Unit()
		w.finishAs(0)
	}
	if duplicated {
		w.beginStep(transit{kind: world.Duplicate, channel: ch, slot: slot})
		cell.Copy(w.arrived, w.now[:w.Copied])
		w.arrived[w.Duplicates.Word] += w.Duplicates.Unit()
		if a == nil || !w.RecognisesRepeats() || w.leaveRepeat(ch, code, place) == completed {
			w.arrive(a, code, 0)
		}
	}
}

// leaveRepeat turns a packet of w.arrived into one that its addressee will recognise.
func (w *worker) leaveRepeat(ch *ground.Channel, code, place int) outcome {
	if ch.Slots == nil {
		w.arrived[ch.Counters[code].Word] -= ch.Counters[code].Unit()
		return w.addOne(w.arrived, ch.Counters[ch.Codes])
	}
	ch.Slots[place].Set(w.arrived, ch.Slots[place].Get(w.arrived)-code+ch.Codes)
	if w.unordered {
		ch.SortQueue(w.arrived)
	}
	return completed
}

// moveInPair takes the steps of the packets that are in a node, and of the asks and tells that are owed.
func (w *worker) moveInPair(p *ground.Pair) {
	n := p.Node(w.now)
	w.followEdges(p, n, pair.Deliver)
	if w.hasBudget(w.Duplicates) {
		w.followEdges(p, n, pair.Duplicate)
	}
	if w.hasBudget(w.Losses) || len(w.Crashes) > 0 {
		w.followEdges(p, n, pair.Lose)
	}
}

func (w *worker) followEdges(p *ground.Pair, n *pair.Node, action pair.Action) {
	edges := w.edges(p, n, action)
	for i := range edges {
		e := &edges[i]
		ch := p.Channels[e.Side]
		a := w.arrivalOf(ch, int(e.Code))
		arrives, vanishes, lost, duplicated := w.fates(ch, a)
		follow := func(kind world.Kind, spent *cell.Cell) {
			w.beginStep(transit{kind: kind, pair: p, edge: e})
			cell.Copy(w.arrived, w.now[:w.Copied])
			w.setNode(w.arrived, p, n, &e.To)
			if spent != nil {
				w.arrived[spent.Word] += spent.Unit()
			}
		}
		if action == pair.Deliver && arrives {
			follow(world.Deliver, nil)
			w.arrive(a, int(e.Code), ground.Faults(e.Faults))
		}
		if action == pair.Duplicate && duplicated {
			follow(world.Duplicate, w.Duplicates)
			w.arrive(a, int(e.Code), ground.Faults(e.Faults))
		}
		if action == pair.Lose && vanishes {
			follow(world.Deliver, nil)
			w.finishAs(0)
		}
		if action == pair.Lose && lost {
			follow(world.Lose, w.Losses)
			w.finishAs(0)
		}
	}
}
