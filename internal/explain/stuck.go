package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/world"
)

const (
	mostTurns  = 50 // that are followed in search of why a run is stuck
	mostForced = 8  // of those, to see whether they would help
)

// stuck says why a run may end with the facts as they are: a turn is blocked which would have helped.
func (t *teller) stuck() {
	blocks := t.blocks()
	slices.SortStableFunc(blocks, func(a, b blocked) int { return b.weight() - a.weight() })
	var helpful []blocked
	for i, b := range blocks {
		if len(b.waiting) == 0 || i < mostForced && len(t.freed(b, nil)) == len(b.waiting) {
			helpful = append(helpful, b)
		}
	}
	if len(helpful) == 0 {
		return
	}
	best := helpful[0]
	for _, b := range helpful {
		if b.since > best.since && slices.Contains(b.waiting, best.turn) { // until that step, the other could still be mended
			best = b
		}
	}
	t.remark(best.since, "%s", t.blockage(best, best.waiting))
	if other := first(helpful, func(b blocked) bool { return b.since > 0 && b.since != best.since && b.Rule != best.Rule }); other.since > 0 {
		t.remark(0, "Also, %s", t.blockage(other, other.waiting))
		t.cited = append(t.cited, other.since)
	}
}

// blockedBy tells of a move that one of some steps has blocked, and that the run without a culprit does make, unless it
// is a crash or a crossing that blocked it. It is zero if there is none.
func (t *teller) blockedBy(c culprit.Culprit, steps []int) remark {
	for _, b := range t.blocks() {
		byCulprit := (c.Kind == culprit.Crash || c.Kind == culprit.Crossed) && slices.Contains(c.Steps, b.since) && b.madeIn(t.end) == 0
		if (byCulprit || b.madeIn(c.Without.End) > b.madeIn(t.end)) && slices.Contains(steps, b.since) && !b.IsHandler() {
			return remark{t.blockage(b, t.freed(b, c.Without.End)), b.since}
		}
	}
	return remark{}
}

// blocked is a turn that cannot be taken.
type blocked struct {
	turn
	reason  string
	since   int    // the step that settled it, if one did
	waiting []turn // each seems to wait for the next, and the last for this one
}

// weight is greatest for a reason that some step settled, and next for the one at the end of the longest wait.
func (b blocked) weight() int {
	if b.since > 0 {
		return mostTurns
	}
	return len(b.waiting)
}

// freed gives the last of the waiting turns that are in fact taken once a blocked one is: in a given trial if there is
// one, or when the blocked one is forced. Only these are said to wait for it.
func (t *teller) freed(b blocked, trial *world.State) (most []turn) {
	try := func(end *world.State) {
		taken := func(u turn) bool { return u.madeIn(end) > u.madeIn(t.end) }
		from := len(b.waiting)
		for from > 0 && taken(b.turn) && taken(b.waiting[from-1]) {
			from--
		}
		if len(b.waiting)-from > len(most) {
			most = b.waiting[from:]
		}
	}
	if trial != nil {
		try(trial)
	}
	move, chances := evidence.StepOf(b.Move, b.agent, b.peer), []int{t.end.Len() + 1, b.since + 1}
	if b.IsHandler() {
		move, chances = world.Step{Handler: b.Name}, []int{b.since}
	}
	for _, step := range chances {
		if len(most) < len(b.waiting) && step > 0 {
			try(culprit.Forcing(t.ctx, t.property, t.end, move, step))
		}
	}
	return most
}

// blockage says why a turn is blocked, and which wait for it.
func (t *teller) blockage(b blocked, waiting []turn) string {
	if len(waiting) == 0 {
		return b.reason
	}
	names := each(append(slices.Clip(waiting), b.turn), func(u turn) string { return fmt.Sprintf("%s's %s", u.agent, t.naming(u.Move, u.Name, u.peer)) })
	if n := len(names); n > 4 {
		return fmt.Sprintf("%s; %s waits, by way of %d other moves, for %s", b.reason, names[0], n-2, names[n-1])
	}
	return fmt.Sprintf("%s; %s waits for %s", b.reason, names[0], strings.Join(names[1:], ", which waits for "))
}
