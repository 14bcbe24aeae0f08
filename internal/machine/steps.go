package machine

import (
	"math/bits"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/symmetry"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// noteEnabled notes that a free way or a probe is enabled in w.now.
func (w *worker) noteEnabled(way *way) {
	if way.Rule == nil {
		return
	}
	w.mark(way.mark)
	if way.Probe {
		return
	}
	w.found.urgency = max(w.found.urgency, way.urgency)
	if way.urgency == job.Timely {
		w.noteTimely(way.turn)
	}
}

func (w *worker) noteTimely(t *turn) {
	if w.recording != nil || !slices.Contains(w.timely, t) {
		w.timely = append(w.timely, t)
	}
}

// takeSteps takes every step from w.now, and leaves in w.found what they say of it.
func (w *worker) takeSteps() {
	now := w.now
	w.found, w.timely = findings{}, w.timely[:0]
	for i := range w.caches {
		if c := &w.caches[i]; c.gate.Passes(now) {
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
	if (len(w.Clocks) > 0 || w.trace != nil) && w.found.urgency != job.Immediate && w.mayTick.Holds(now) {
		w.takeTick()
	}
}

// takeList works out some steps from w.now, other than a tick.
func (w *worker) takeList(l *stepList) {
	now := w.now
	w.beginStep(transit{})
	for _, ways := range [...][]*way{l.free, l.crashes} {
		for _, way := range ways {
			if (way.check.Passes(now) || way.Inputs != nil) && !symmetry.Mirrored(way.elements, w.twins) {
				w.takeFree(way)
			}
		}
	}
	w.probe(l)
	for _, a := range l.restarts {
		if a.check.Holds(now) && !symmetry.Mirrored(a.elements, w.twins) {
			w.beginStep(transit{kind: world.Restart, agent: a.Agent})
			cell.Copy(w.arrived, now[:w.Copied])
			w.elements = a.elements
			w.arrive(a, 0, 0)
		}
	}
	for _, p := range l.packets {
		if p.channel.Counters[p.code].Get(now) > 0 {
			w.move(p.channel, 1+p.code, 0)
		}
	}
	for _, ch := range l.queues {
		w.moveQueued(ch)
	}
	for _, p := range l.pairs {
		if p.Busy.Get(now) != 0 {
			w.moveInPair(p)
		}
	}
}

func (w *worker) takeFree(way *way) {
	w.elements = way.elements
	if r := w.recording; r != nil && way.outerGuard != term.One {
		r.guarded = way
		w.take(way, w.now, 0)
		r.guarded = nil
	} else if way.outer.Holds(w.now) && w.take(way, w.now, 0) {
		w.noteEnabled(way)
	}
}

// take takes a way from a state, with each value of its inputs and each choice. It reports whether any was possible.
func (w *worker) take(way *way, from cell.State, before ground.Faults) (possible bool) {
	for n := range way.combinations {
		ground.Fill(from, way.Inputs, n)
		if !way.check.Holds(from) {
			continue
		}
		for more := true; more; more = w.choices.Next() {
			cell.Copy(w.next, from[:w.Copied])
			w.faults = before
			if w.trace != nil {
				w.trace.beginWay(way, n)
			}
			switch w.run(way.code, w.next) {
			case completed:
				if way.Kind != world.Tick || w.moved() && !w.heldBack(way) {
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

func (w *worker) moved() bool { return !slices.Equal(w.next[:w.Stored], w.now[:w.Stored]) }

// overflow ends a step that leads to no state.
func (w *worker) overflow() {
	if r := w.recording; r != nil && r.guarded != nil {
		r.steps = append(r.steps, unusualStep{guarded: r.guarded, faults: ground.Overflow})
		return
	}
	w.found.faults |= ground.Overflow
	if w.trace != nil {
		w.trace.record(nil, ground.Overflow)
	}
}

// enabled reports whether take would find a way possible.
func (w *worker) enabled(way *way, from cell.State) (possible bool) {
	made := w.faults
	w.trying = true
	for n := 0; n < way.combinations && !possible; n++ {
		ground.Fill(from, way.Inputs, n)
		holds := way.check.Holds(from)
		possible = holds && !way.fallible
		for more := holds; more && !possible; more = w.choices.Next() {
			cell.Copy(w.trial, from[:w.Copied])
			possible = w.run(way.code, w.trial) != abandoned
		}
	}
	w.choices.Reset()
	w.faults, w.trying = made, false
	return possible
}

func (w *worker) turnEnabled(t *turn, s cell.State) bool {
	return slices.ContainsFunc(t.ways, func(way *way) bool { return way.outer.Holds(s) && w.enabled(way, s) })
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
		case !p.check.Passes(w.now) && p.Inputs == nil:
		case r != nil && p.outerGuard != term.One:
			if (w.proof || !w.isSpent(p)) && w.enabled(p, w.now) {
				r.steps = append(r.steps, unusualStep{guarded: p})
			}
		case w.isSpent(p) || p.outer.Holds(w.now) && w.enabled(p, w.now):
			w.mark(p.mark)
			done = true
		}
	}
	if done && l == &w.rest {
		l.probes = slices.DeleteFunc(l.probes, w.isSpent)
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
