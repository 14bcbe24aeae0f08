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
	for i := range w.caches {
		if c := &w.caches[i]; c.gate.passes(now) {
			w.takePart(c)
		}
	}
	for i := range w.scanned {
		word := &w.scanned[i]
		for rest := now[word.word] & word.mask; rest != 0; {
			p := &word.packets[bits.TrailingZeros64(rest)&63]
			rest &^= p.bits
			if p.part >= 0 {
				w.takePart(&w.packetCaches[p.part])
			} else {
				w.move(p.channel, 1+p.code, 0)
			}
		}
	}
	if w.hasRest {
		w.takeList(&w.rest)
	}
	if (len(w.clocks) > 0 || w.trace != nil) && w.found.urgency != job.Immediate && w.mayTick.holds(now) {
		w.takeTick()
	}
}

// takeList works out some steps from w.now, other than a tick.
func (w *worker) takeList(l *stepList) {
	now := w.now
	w.beginStep(transit{})
	for _, ways := range [...][]*way{l.free, l.crashes} {
		for _, way := range ways {
			if (way.check.passes(now) || way.inputs != nil) && !mirrored(way.elements, w.twins) {
				w.takeFree(way)
			}
		}
	}
	w.probe(l)
	for _, a := range l.restarts {
		if a.check.holds(now) && !mirrored(a.elements, w.twins) {
			w.beginStep(transit{kind: world.Restart, agent: a.agent})
			copyState(w.arrived, now[:w.copied])
			w.elements = a.elements
			w.arrive(a, 0, 0)
		}
	}
	for _, p := range l.packets {
		if p.channel.counters[p.code].get(now) > 0 {
			w.move(p.channel, 1+p.code, 0)
		}
	}
	for _, ch := range l.queues {
		w.moveQueued(ch)
	}
	for _, p := range l.pairs {
		if p.busy.get(now) != 0 {
			w.moveInPair(p)
		}
	}
}

func (w *worker) takeFree(way *way) {
	w.elements = way.elements
	if r := w.recording; r != nil && way.outerGuard != one {
		r.guarded = way
		w.take(way, w.now, 0)
		r.guarded = nil
	} else if way.outer.holds(w.now) && w.take(way, w.now, 0) {
		w.noteEnabled(way)
	}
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
				if way.kind != world.Tick || w.moved() && !w.heldBack(way) {
					w.finish()
				}
				possible = true
			case overflowed:
				w.overflow()
				possible = true
			case abandoned:
			}
		}
	}
	return possible
}

func (w *worker) moved() bool { return !slices.Equal(w.next[:w.stored], w.now[:w.stored]) }

// overflow ends a step that leads to no state.
func (w *worker) overflow() {
	if r := w.recording; r != nil && r.guarded != nil {
		r.steps = append(r.steps, unusualStep{guarded: r.guarded, faults: overflow})
		return
	}
	w.found.faults |= overflow
	if w.trace != nil {
		w.trace.record(nil, overflow)
	}
}

// enabled reports whether take would find a way possible.
func (w *worker) enabled(way *way, from state) (possible bool) {
	made := w.faults
	w.trying = true
	for n := 0; n < way.combinations && !possible; n++ {
		fill(from, way.inputs, n)
		holds := way.check.holds(from)
		possible = holds && !way.fallible
		for more := holds; more && !possible; more = w.choices.Next() {
			copyState(w.trial, from[:w.copied])
			possible = w.run(way.code, w.trial) != abandoned
		}
	}
	w.choices.Reset()
	w.faults, w.trying = made, false
	return possible
}

func (w *worker) turnEnabled(t *turn, s state) bool {
	return slices.ContainsFunc(t.ways, func(way *way) bool { return way.outer.holds(s) && w.enabled(way, s) })
}

// isSpent reports whether a probe can tell this worker no more. One whose trial can outgrow a cell is tried to the end,
// or else whether the search starts again would depend on which worker met which state.
func (w *worker) isSpent(probe *way) bool {
	return w.marked[probe.mark] && !(probe.fallible && probe.grows)
}

// probe marks the free moves that only their `times` forbids.
func (w *worker) probe(l *stepList) {
	done := false
	for _, p := range l.probes {
		switch r := w.recording; {
		case !p.check.passes(w.now) && p.inputs == nil:
		case r != nil && p.outerGuard != one:
			if (w.proof || !w.isSpent(p)) && w.enabled(p, w.now) {
				r.steps = append(r.steps, unusualStep{guarded: p})
			}
		case w.isSpent(p) || p.outer.holds(w.now) && w.enabled(p, w.now):
			w.mark(p.mark)
			done = true
		}
	}
	if done && l == &w.rest {
		l.probes = slices.DeleteFunc(l.probes, w.isSpent)
	}
}

func (w *worker) takeTick() {
	next := w.next
	copyState(next, w.now[:w.copied])
	w.runClocks(w.rest.clocks)
	for i := range w.caches {
		if c := &w.caches[i]; c.current == nil {
			w.runClocks(c.clocks)
		} else if c.current.tick != 0 {
			flip(next, next, c.changes[c.current.tick+1:][:w.lasting])
		}
	}
	if w.trace == nil && !w.moved() {
		return
	}
	for _, t := range w.timely {
		if !w.turnEnabled(t, next) {
			return
		}
	}
	w.faults = 0
	if w.trace != nil {
		w.trace.transit = transit{kind: world.Tick, agent: nobody}
		w.trace.beginWay(nil, 0)
	} else {
		w.out.Count(ticks)
	}
	w.finish()
}

// runClocks has the effects of some clocks on w.next.
func (w *worker) runClocks(clocks []*way) {
	for _, clock := range clocks {
		w.run(clock.code, w.next)
	}
}

// finish ends a step whose outcome is w.next.
func (w *worker) finish() {
	if w.recording != nil {
		w.record(w.recording)
		return
	}
	w.keepUp(nil)
	w.found.faults |= w.faults
	if w.trace != nil {
		w.trace.record(w.next, w.faults)
	} else {
		w.add(w.next)
	}
}

// keepUp does the upkeep that the step to w.next calls for: all of it, or only some. It reports whether that was all.
func (w *worker) keepUp(only []bool) (complete bool) {
	now, next, complete := w.now, w.next, true
	for i := range w.watched {
		watched := &w.watched[i]
		changed := (now[watched.word] ^ next[watched.word]) & watched.mask
		if changed == 0 {
			continue
		}
		for _, t := range watched.tasks {
			switch {
			case changed&t.mask == 0:
			case only == nil || only[t.task]:
				w.run(w.tasks[t.task], next)
			default:
				complete = false
			}
		}
	}
	return complete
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
		if !w.isSpent(way) && w.enabled(way, w.arrived) {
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
	w.elements = 0
	if a != nil {
		w.elements = a.elements
	}
	if mirrored(w.elements, w.twins) {
		return false, false, false, false
	}
	up, reliable := ch.down == nil || ch.down.get(w.now) == 0, a != nil && a.reliable
	return up, !up && (!reliable || ch.forever), !reliable && w.hasBudget(w.losses), up && !reliable && w.hasBudget(w.duplicates)
}

func (w *worker) moveQueued(ch *channel) {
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

// moveInPair takes the steps of the packets that are in a node, and of the asks and tells that are owed.
func (w *worker) moveInPair(p *agentPair) {
	n := p.node(w.now)
	w.followEdges(p, n, pair.Deliver)
	if w.hasBudget(w.duplicates) {
		w.followEdges(p, n, pair.Duplicate)
	}
	if w.hasBudget(w.losses) || len(w.crashes) > 0 {
		w.followEdges(p, n, pair.Lose)
	}
}

func (w *worker) followEdges(p *agentPair, n *pair.Node, action pair.Action) {
	edges := w.edges(p, n, action)
	for i := range edges {
		e := &edges[i]
		ch := p.channels[e.Side]
		a := ch.arrival(int(e.Code))
		arrives, vanishes, lost, duplicated := w.fates(ch, a)
		follow := func(kind world.Kind, spent *cell) {
			w.beginStep(transit{kind: kind, pair: p, edge: e})
			copyState(w.arrived, w.now[:w.copied])
			w.setNode(w.arrived, p, n, e.To)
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
