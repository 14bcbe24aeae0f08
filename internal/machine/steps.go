package machine

import (
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// takeSteps takes every step from w.now, and leaves in w.found what they say of it.
func (w *worker) takeSteps() {
	now := w.now
	w.found, w.timely = findings{}, w.timely[:0]
	w.beginStep(transit{})
	for _, way := range w.free {
		if !way.check.passes(now) && way.inputs == nil || mirrored(way.elements, w.twins) || !w.take(way, now, 0) {
			continue
		}
		w.mark(way.mark)
		w.found.urgency = max(w.found.urgency, way.urgency)
		if way.urgency == job.Timely && !slices.Contains(w.timely, way.turn) {
			w.timely = append(w.timely, way.turn)
		}
	}
	for _, way := range w.crashes {
		if way.check.passes(now) && !mirrored(way.elements, w.twins) {
			w.take(way, now, 0)
		}
	}
	if w.found.urgency != job.Immediate && (len(w.tick.code) > 0 || w.trace != nil) && w.tick.check.holds(now) {
		w.takeTick()
	}
	for _, a := range w.restarts {
		if a.check.holds(now) && !mirrored(a.elements, w.twins) {
			w.beginStep(transit{kind: world.Restart, agent: a.agent})
			copyState(w.arrived, now[:w.copied])
			w.arrive(a, 0, 0)
		}
	}
	w.moveCounted()
	w.moveQueued()
	w.moveInPairs()
}

// take takes a way from a state, with each value of its inputs and each choice. It reports whether any was possible.
func (w *worker) take(way *way, from state, before faults) (possible bool) {
	for n := range way.combinations {
		fill(from, way.inputs, n)
		if !way.check.holds(from) {
			continue
		}
		for more := true; more; more = w.choices.Next() {
			copyState(w.next, from[:w.copied])
			w.faults = before
			if w.trace != nil {
				w.trace.beginWay(way, n)
			}
			switch w.run(way.code, w.next) {
			case completed:
				w.finish()
				possible = true
			case overflowed:
				w.found.faults |= overflow
				if w.trace != nil {
					w.trace.record(nil, overflow)
				}
				possible = true
			case abandoned:
			}
		}
	}
	return possible
}

// enabled reports whether take would find a way possible.
func (w *worker) enabled(way *way, from state) bool {
	for n := range way.combinations {
		fill(from, way.inputs, n)
		for more := way.check.holds(from); more; more = w.choices.Next() {
			copyState(w.trial, from[:w.copied])
			if w.run(way.code, w.trial) != abandoned {
				w.choices.Reset()
				return true
			}
		}
	}
	return false
}

// probe marks the free moves that only their `times` forbids.
func (w *worker) probe() {
	for _, p := range w.probes {
		if (p.check.passes(w.now) || p.inputs != nil) && w.enabled(p, w.now) {
			w.mark(p.mark)
			w.probes = slices.DeleteFunc(w.probes, func(other *way) bool { return other.mark == p.mark })
			w.probe()
			return
		}
	}
}

func (w *worker) takeTick() {
	copyState(w.next, w.now[:w.copied])
	if w.run(w.tick.code, w.next) != completed {
		return
	}
	for _, t := range w.timely {
		if !slices.ContainsFunc(t.ways, func(way *way) bool { return w.enabled(way, w.next) }) {
			return
		}
	}
	w.faults = 0
	if w.trace != nil {
		w.trace.beginWay(w.tick, 0)
	} else if slices.Equal(w.next[:w.copied], w.now[:w.copied]) {
		return
	}
	w.finish()
}

// finish ends a step whose outcome is w.next.
func (w *worker) finish() {
	now, next := w.now, w.next
	for i := range w.watched {
		watched := &w.watched[i]
		changed := (now[watched.word] ^ next[watched.word]) & watched.mask
		if changed == 0 {
			continue
		}
		for _, t := range watched.tasks {
			if changed&t.mask != 0 {
				w.run(w.tasks[t.task], next)
			}
		}
	}
	w.found.faults |= w.faults
	if w.trace != nil {
		w.trace.record(next, w.faults)
		return
	}
	w.out.Add(w.pack(w.canonical(next)))
}

// finishAs ends a step that makes no move, and whose outcome is w.arrived.
func (w *worker) finishAs(made faults) {
	copyState(w.next, w.arrived[:w.copied])
	w.faults = made
	if w.trace != nil {
		w.trace.beginWay(nil, 0)
	}
	w.finish()
}

// arrive goes on from w.arrived with each handler that is enabled, and with none if that is allowed.
func (w *worker) arrive(a *arrival, code int, made faults) {
	if a == nil { // only the protocol takes notice of it
		w.finishAs(made)
		return
	}
	fill(w.arrived, a.inputs, code-a.first)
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
		if !w.marked[way.mark] && w.enabled(way, w.arrived) {
			w.mark(way.mark)
		}
	}
	if a.expected && !handled {
		made |= unhandled
	}
	if !obliged {
		w.finishAs(made)
	}
}

// transit is a step that begins with a packet or a restart, for a tracer to name.
type transit struct {
	kind    world.Kind // Say for any other step
	agent   agent
	channel *channel
	slot    int // the packet, as a slot would hold it
	pair    *agentPair
	edge    *pair.Edge
}

func (w *worker) beginStep(t transit) {
	if w.trace != nil {
		w.trace.transit = t
	}
}

// hasBudget reports whether the network can lose or duplicate one more packet.
func (w *worker) hasBudget(spent *cell) bool { return spent != nil && spent.get(w.now) < spent.size-1 }

// fates says whether a packet that is next can arrive, vanish, be lost and be duplicated.
func (w *worker) fates(ch *channel, a *arrival) (arrives, vanishes, lost, duplicated bool) {
	if a != nil && mirrored(a.elements, w.twins) {
		return false, false, false, false
	}
	up, reliable := ch.down == nil || ch.down.get(w.now) == 0, a != nil && a.reliable
	return up, !up && (!reliable || ch.forever), !reliable && w.hasBudget(w.losses), up && !reliable && w.hasBudget(w.duplicates)
}

func (w *worker) moveCounted() {
	for i := range w.counted {
		word := &w.counted[i]
		for rest := w.now[word.word] & word.mask; rest != 0; {
			p := word.packets[bits.TrailingZeros64(rest)&63]
			rest &^= p.channel.counters[p.code].bits()
			w.move(p.channel, 1+p.code, 0)
		}
	}
}

func (w *worker) moveQueued() {
	for _, ch := range w.queues {
		last := 0
		for i, c := range ch.slots {
			slot := c.get(w.now)
			if slot == 0 || i > 0 && !w.unordered {
				break
			}
			if slot != last {
				w.move(ch, slot, i)
			}
			last = slot
		}
	}
}

// move takes the steps of a packet that is not in a node. It is given as a slot holds it, with its place in the queue.
func (w *worker) move(ch *channel, slot, place int) {
	code := ch.codeOf(slot)
	a := ch.arrival(code)
	arrives, vanishes, lost, duplicated := w.fates(ch, a)
	remove := func(kind world.Kind) {
		w.beginStep(transit{kind: kind, channel: ch, slot: slot})
		copyState(w.arrived, w.now[:w.copied])
		if ch.slots != nil {
			ch.dequeue(w.arrived, place)
		} else {
			w.arrived[ch.counters[code].word] -= ch.counters[code].unit()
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
		w.arrived[w.losses.word] += w.losses.unit()
		w.finishAs(0)
	}
	if duplicated {
		w.beginStep(transit{kind: world.Duplicate, channel: ch, slot: slot})
		copyState(w.arrived, w.now[:w.copied])
		w.arrived[w.duplicates.word] += w.duplicates.unit()
		if a == nil || !w.recognisesRepeats() || w.leaveRepeat(ch, code, place) == completed {
			w.arrive(a, code, 0)
		}
	}
}

// leaveRepeat turns a packet of w.arrived into one that its addressee will recognise.
func (w *worker) leaveRepeat(ch *channel, code, place int) outcome {
	if ch.slots == nil {
		w.arrived[ch.counters[code].word] -= ch.counters[code].unit()
		return w.addOne(w.arrived, ch.counters[ch.codes])
	}
	ch.slots[place].set(w.arrived, ch.slots[place].get(w.arrived)-code+ch.codes)
	if w.unordered {
		ch.sortQueue(w.arrived)
	}
	return completed
}

// moveInPairs takes the steps of the packets that are in nodes, and of the asks and tells that are owed.
func (w *worker) moveInPairs() {
	for _, p := range w.pairs {
		if p.busy.get(w.now) == 0 {
			continue
		}
		w.moveInPair(p, pair.Deliver)
		if w.hasBudget(w.duplicates) {
			w.moveInPair(p, pair.Duplicate)
		}
		if w.hasBudget(w.losses) || len(w.crashes) > 0 {
			w.moveInPair(p, pair.Lose)
		}
	}
}

func (w *worker) moveInPair(p *agentPair, action pair.Action) {
	edges := w.edges(w.now, p, action)
	for i := range edges {
		e := &edges[i]
		ch := p.channels[e.Side]
		a := ch.arrival(int(e.Code))
		arrives, vanishes, lost, duplicated := w.fates(ch, a)
		follow := func(kind world.Kind, spent *cell) {
			w.beginStep(transit{kind: kind, pair: p, edge: e})
			copyState(w.arrived, w.now[:w.copied])
			copyState(w.arrived[p.word:], e.To.Words)
			if spent != nil {
				w.arrived[spent.word] += spent.unit()
			}
		}
		if action == pair.Deliver && arrives {
			follow(world.Deliver, nil)
			w.arrive(a, int(e.Code), faults(e.Faults))
		}
		if action == pair.Duplicate && duplicated {
			follow(world.Duplicate, w.duplicates)
			w.arrive(a, int(e.Code), faults(e.Faults))
		}
		if action == pair.Lose && vanishes {
			follow(world.Deliver, nil)
			w.finishAs(0)
		}
		if action == pair.Lose && lost {
			follow(world.Lose, w.losses)
			w.finishAs(0)
		}
	}
}
