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
}

func (f findings) final() bool { return f.flags&unsettled == 0 }

// ticking is the edge of a tick, which belongs to no pair.
var ticking = &edge{kind: world.Tick}

// w.next shares its nodes with w.now: a step puts its outcome in place while it is visited. Only a tick has its own.

// survey sums up the options of w.now, and lists the pairs that have other steps than plain ones.
func (w *worker) survey() (found findings) {
	busy, n := w.busy[:len(w.options)], 0
	for i, options := range w.options {
		found.flags, found.faults = found.flags|options.flags, found.faults|options.faults
		busy[n], n = i, n+truth(len(options.other) > 0)
	}
	w.busy = busy[:n]
	return found
}

// plainSuccessors visits the plain steps from w.now, with w.next as the outcome of each.
func (w *worker) plainSuccessors(visit func(pair int, e *edge)) {
	next := &w.next
	next.left, next.pending = w.now.left, w.now.pending
	for i, options := range w.options {
		from := next.nodes[i]
		for k := range options.plain {
			next.nodes[i] = options.plain[k].to
			visit(i, &options.plain[k])
		}
		next.nodes[i] = from
	}
}

// otherSuccessors likewise visits the rest, which depend on more than their own pair or change more. It adds to the
// findings of a survey.
func (w *worker) otherSuccessors(found findings, visit func(pair int, e *edge)) findings {
	now, next := &w.now, &w.next
	w.timely = w.timely[:0]
	for _, i := range w.busy {
		options, from := w.options[i], now.nodes[i]
		var last *move
		allowed := false
		for k := range options.other {
			e := &options.other[k]
			next.left = now.left
			if !e.guarded {
				allowed = next.left.spend(e.kind)
			} else if e.move != last {
				if last, allowed = e.move, w.guardHolds(now, turn{i, e.move}); allowed {
					found.flags |= w.enable(e.move)
					if e.move.Urgency == job.Timely {
						w.timely = append(w.timely, turn{i, e.move})
					}
				}
			}
			if !allowed {
				continue
			}
			if next.nodes[i], next.pending = e.to, now.pending; e.disturbs {
				next.truths = now.truths ^ (from.truths^e.to.truths)<<w.pairs[i].shift
				w.watch(now.pending)
			}
			found.faults |= e.faults
			visit(i, e)
			next.nodes[i] = from
		}
	}
	if found.flags&(blocking|ageing) == ageing {
		w.next.nodes = w.ticked
		w.tick(found, visit)
		w.next.nodes = w.now.nodes
	}
	return found
}

// enable notes that a move is enabled, and gives what its urgency makes of the state.
func (w *worker) enable(m *move) flags {
	if !w.everEnabled[m.number] {
		w.everEnabled[m.number], w.newlyEnabled = true, append(w.newlyEnabled, m.number)
	}
	switch m.Urgency {
	case job.Optional:
		return 0
	case job.Immediate:
		return unsettled | blocking
	}
	return unsettled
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
	agents := &w.pairs[t.pair].agents
	f.bound[1], f.bound[2] = agents[t.move.side], agents[1-t.move.side]
	return t.move.guard(f) != 0
}

func (w *worker) tick(found findings, visit func(int, *edge)) {
	next, truths := &w.next, uint64(0)
	nodes, places := next.nodes[:len(w.options)], w.places[:len(w.options)]
	for i, options := range w.options {
		nodes[i], truths = options.tick, truths|options.tick.truths<<(places[i].shift&63)
	}
	next.left, next.pending, next.truths = w.now.left, w.now.pending, truths
	for _, t := range w.timely {
		if !slices.Contains(nodes[t.pair].ready, t.move) || !w.guardHolds(next, t) {
			return
		}
	}
	if found.flags&stirs != 0 {
		w.watch(w.now.pending)
	}
	visit(-1, ticking)
}

// watch gives w.next its pending bits, from those of the state before it.
func (w *worker) watch(before []bool) {
	f := &w.next
	f.pending = w.waits
	for _, mon := range w.monitors {
		for i, binding := range mon.bindings {
			f.bind(binding)
			f.pending[mon.first+i] = (before[mon.first+i] || mon.trigger(f) != 0) && mon.response(f) == 0
		}
	}
}

func (mon *monitor) triggered(f *frame) bool {
	return slices.ContainsFunc(mon.bindings, func(binding []int) bool {
		f.bind(binding)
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
		return found.final() && w.bodies[goal](&w.now) == 0
	}
	return found.final() && slices.ContainsFunc(w.monitors, func(mon *monitor) bool {
		return mon.goal == goal && slices.Contains(w.now.pending[mon.first:][:len(mon.bindings)], true)
	})
}
