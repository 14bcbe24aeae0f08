package world

import (
	"iter"
	"slices"

	"github.com/sccheck/sccheck/pfp"
)

// chooser picks the referent of a reply, which the choice identifies. If it picks none, the agent takes the first.
type chooser interface {
	referent(reply Choice, options []pfp.Referent) (r pfp.Referent, chosen bool)
}

// recorded picks the referents that a step records.
type recorded struct{ choices []Choice }

func (r *recorded) referent(reply Choice, _ []pfp.Referent) (pfp.Referent, bool) {
	i := slices.IndexFunc(r.choices, func(c Choice) bool {
		return c.Agent == reply.Agent && c.Token == reply.Token && c.Utterance == reply.Utterance
	})
	if i < 0 {
		return pfp.Referent{}, false
	}
	return r.choices[i].Referent, true
}

// odometer goes through every way to choose referents. It has a wheel for each choice that the last attempt met, since
// which choices come later can depend on the earlier ones.
type odometer struct {
	first  starter
	wheels []wheel
	next   int // the wheel for the next choice of this attempt
}

type wheel struct{ start, tried, size int }

func (o *odometer) referent(_ Choice, options []pfp.Referent) (pfp.Referent, bool) {
	if len(options) < 2 {
		return pfp.Referent{}, false
	}
	if o.next == len(o.wheels) {
		o.wheels = append(o.wheels, wheel{start: o.first.among(len(options)), size: len(options)})
	}
	w := o.wheels[o.next]
	o.next++
	return options[(w.start+w.tried)%w.size], true
}

// turn prepares the next attempt, and reports false if all have been made.
func (o *odometer) turn() bool {
	o.next = 0
	for len(o.wheels) > 0 {
		last := &o.wheels[len(o.wheels)-1]
		last.tried++
		if last.tried < last.size {
			return true
		}
		o.wheels = o.wheels[:len(o.wheels)-1]
	}
	return false
}

// starter says which of n alternatives to try first. Nil starts at the first.
type starter func(n int) int

func (s starter) among(n int) int {
	if s == nil || n < 2 {
		return 0
	}
	return s(n)
}

// positions yields each number below n, going round from the one to start at.
func (s starter) positions(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		start := s.among(n)
		for i := range n {
			if !yield((start + i) % n) {
				return
			}
		}
	}
}
