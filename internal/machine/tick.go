package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// heldBack reports whether urgency forbids a clock's tick from w.now to w.next.
func (w *worker) heldBack(clock *way) bool {
	// The clock's own effects make no choices, so the odometer is free for the trials.
	return slices.ContainsFunc(clock.waitsFor, func(t *turn) bool {
		return w.turnEnabled(t, w.now) && (t.ways[0].Rule.Urgency == job.Immediate || !w.turnEnabled(t, w.next))
	})
}

func (w *worker) takeTick() {
	next := w.next
	cell.Copy(next, w.now[:w.Copied])
	w.runClocks(w.rest.clocks)
	for i := range w.caches {
		if c := &w.caches[i]; c.current == nil {
			w.runClocks(c.clocks)
		} else if c.current.tick != 0 {
			cell.Flip(next, next, c.changes[c.current.tick+1:][:w.Lasting])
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
		w.trace.transit = transit{kind: world.Tick, agent: ground.Nobody}
		w.trace.beginWay(nil, 0)
	}
	w.finish()
	if w.scout != nil {
		w.scout.offerTick(next)
	} else if w.out != nil {
		w.out.Count(ticks)
	}
}

// runClocks has the effects of some clocks on w.next.
func (w *worker) runClocks(clocks []*way) {
	for _, clock := range clocks {
		w.run(clock.code, w.next)
	}
}
