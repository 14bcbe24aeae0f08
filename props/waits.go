package props

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// Long waits are taken to be why a search is big if it is stopped or has bigSearch states, some wait is of longWait
// ticks, and time can pass in minTickShare of the states.
const (
	bigSearch    = 500_000
	longWait     = 10
	minTickShare = 0.1
)

// hintOfWaits suggests a scale for the waits of a job, if they have made its search big.
func (c *checker) hintOfWaits() {
	r := &c.result
	if r.Stopped == nil && r.States < bigSearch || !c.timed {
		return
	}
	waits := c.waits()
	if len(waits) == 0 || waits[len(waits)-1] < longWait {
		return
	}
	var changes []string
	for i, short := range scaled(waits) {
		if short < waits[i] {
			changes = append(changes, fmt.Sprintf("%d in place of %d", short, waits[i]))
		}
	}
	hint := fmt.Sprintf("waits of up to %d ticks make this search big, because each tick is a new state", waits[len(waits)-1])
	if len(changes) > 0 {
		hint += fmt.Sprintf(": try %s. The verdicts are then those of the shorter waits", strings.Join(changes, ", "))
	}
	r.Hints = append(r.Hints, hint)
}

// scaled gives small numbers for some waits, which are positive and in ascending order. It keeps their ratios if that
// makes them short. Otherwise it keeps their order, and which of them are longer than twice the one before, as a
// timeout is longer than a round trip.
func scaled(waits []model.Tick) []model.Tick {
	unit := waits[0]
	for _, wait := range waits {
		for wait != 0 {
			unit, wait = wait, unit%wait
		}
	}
	keepRatios := waits[len(waits)-1]/unit < longWait
	short := []model.Tick{1}
	if keepRatios {
		short[0] = waits[0] / unit
	}
	for i, wait := range waits[1:] {
		switch before := short[i]; {
		case keepRatios:
			short = append(short, wait/unit)
		case wait > 2*waits[i]:
			short = append(short, 2*before+1)
		case wait == 2*waits[i]:
			short = append(short, 2*before)
		default:
			short = append(short, before+1)
		}
	}
	return short
}

// waits lists the positive numbers of ticks that the job names, in ascending order. It leaves out the windows of the
// moves that the search never made.
func (c *checker) waits() []model.Tick {
	j := c.result.Job
	waits := []model.Tick{j.Network.Delay}
	for _, r := range j.Roles {
		waits = append(waits, max(r.Clock, -r.Clock))
		if r.Crash != nil {
			waits = append(waits, r.Crash.Down)
		}
	}
	for _, commitment := range j.Commitments {
		waits = append(waits, commitment.Terms.Within)
	}
	for _, m := range j.Messages {
		if m.Move != nil && !c.enabled[slices.Index(j.Moves, m.Move)] {
			continue
		}
		for _, token := range m.Say {
			if p := token.Proposal; p != nil {
				waits = append(waits, p.From, p.Until)
			}
		}
	}
	for _, m := range j.Moves {
		waits = append(waits, agesIn(m.When)...)
	}
	for _, p := range j.Properties {
		waits = append(waits, p.Within)
	}
	slices.Sort(waits)
	return slices.DeleteFunc(slices.Compact(waits), func(wait model.Tick) bool { return wait <= 0 })
}

// agesIn lists the numbers that a guard compares an age with.
func agesIn(guard job.Expression) (ages []model.Tick) {
	expr.Walk(guard, func(e expr.Expr) {
		if b, ok := e.(*expr.Binary); ok {
			if q, ok := b.X.(*expr.Query); ok && q.Func == expr.Age { // an age is always on the left of a number
				ages = append(ages, model.Tick(b.Y.(*expr.Number).Value))
			}
		}
	})
	return ages
}
