package machine

import (
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// turn is a move of one pair.
type turn struct {
	pair int
	move *move
}

// findings are what the steps of a state say about it.
type findings struct {
	flags  flags
	faults faults // of its steps
	final  bool
}

// The edges that stand for a tick, which belongs to no pair. An idle one changes nothing.
var (
	ticking = &edge{kind: world.Tick}
	idle    = &edge{kind: world.Tick}
)

// successors visits each step from w.now, with w.next as its outcome. It needs w.options.
func (w *worker) successors(visit func(pair int, e *edge)) findings {
	now, next := &w.now, &w.next
	copy(next.nodes, now.nodes)
	w.enabled = w.enabled[:0]
	found, urgency := findings{flags: now.flags()}, job.Optional
	for i, options := range w.options {
		var last *move
		allowed := false
		for k := range options.edges {
			e := &options.edges[k]
			next.left, next.pending = now.left, now.pending
			if e.move == nil {
				allowed = next.left.spend(e.kind)
			} else if e.move != last {
				if last, allowed = e.move, w.guardHolds(now, turn{i, e.move}); allowed {
					w.enabled, urgency = append(w.enabled, turn{i, e.move}), max(urgency, e.move.Urgency)
				}
			}
			if !allowed {
				continue
			}
			if next.nodes[i] = e.to; e.disturbs {
				w.watch(now.pending)
			}
			found.faults |= e.faults
			visit(i, e)
		}
		next.nodes[i] = now.nodes[i]
	}
	if found.flags&blocking == 0 && urgency != job.Immediate {
		w.tick(visit)
	}
	found.final = found.flags&unsettled == 0 && urgency == job.Optional
	return found
}

func (b *budget) spend(kind world.Kind) bool {
	switch {
	case kind == world.Lose && b.lose > 0:
		b.lose--
	case kind == world.Duplicate && b.duplicate > 0:
		b.duplicate--
	default:
		return kind != world.Lose && kind != world.Duplicate
	}
	return true
}

func (w *worker) guardHolds(f *frame, t turn) bool {
	if t.move.guard == nil {
		return true
	}
	agents := w.pairs[t.pair].agents
	f.bound[1], f.bound[2] = agents[t.move.side], agents[1-t.move.side]
	return t.move.guard(f) != 0
}

func (w *worker) tick(visit func(int, *edge)) {
	next, e := &w.next, idle
	next.left, next.pending = w.now.left, w.now.pending
	for i, options := range w.options {
		if next.nodes[i] = options.tick; options.tick != w.now.nodes[i] {
			e = ticking
		}
	}
	if e == ticking {
		for _, t := range w.enabled {
			if t.move.Urgency == job.Timely && !(slices.Contains(next.nodes[t.pair].ready, t.move) && w.guardHolds(next, t)) {
				return
			}
		}
		w.watch(w.now.pending)
	}
	visit(-1, e)
}

// watch gives w.next its pending bits, from those of the state before it.
func (w *worker) watch(before []bool) {
	f := &w.next
	f.pending = w.waits
	for _, mon := range w.monitors {
		for i, binding := range mon.bindings {
			copy(f.bound[1:], binding)
			f.pending[mon.first+i] = (before[mon.first+i] || mon.trigger(f) != 0) && mon.response(f) == 0
		}
	}
}

func (mon *monitor) triggered(f *frame) bool {
	return slices.ContainsFunc(mon.bindings, func(binding []int) bool {
		copy(f.bound[1:], binding)
		return mon.trigger(f) != 0
	})
}

// faultOf is the fault that breaks a property, for the two that a step breaks and not a state.
func faultOf(p *job.Property) faults {
	switch p.Kind {
	case job.Consent:
		return unconsented
	case job.SoundReplies:
		return unsound
	}
	return 0
}

// reaches reports whether w.now shows a property, or has a step that does.
func (w *worker) reaches(goal int, found findings) bool {
	switch p := w.job.Properties[goal]; p.Kind {
	case job.SharedState:
		return found.flags&unshared != 0
	case job.SameCommitments:
		return found.flags&unequal != 0
	case job.Consent, job.SoundReplies:
		return found.faults&faultOf(p) != 0
	case job.Always:
		return w.bodies[goal](&w.now) == 0
	case job.Never, job.Possible:
		return w.bodies[goal](&w.now) != 0
	case job.Finally:
		return found.final && w.bodies[goal](&w.now) == 0
	}
	return found.final && slices.ContainsFunc(w.monitors, func(mon *monitor) bool {
		return mon.goal == goal && slices.Contains(w.now.pending[mon.first:][:len(mon.bindings)], true)
	})
}
