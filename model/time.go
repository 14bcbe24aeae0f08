// Package model is §2 of Conversational Semantics with Social Commitments: time, commitments and their life cycle,
// operations, tokens and utterances. Each schema of the paper is one declaration under the paper's name.
package model

import (
	"cmp"
	"math"
)

// Tick is a reading of a clock. Clocks may disagree, so a reading can be negative.
type Tick int

// Time is a moment. Any number of steps fit in one tick, and the utterances of one step come one after another.
type Time struct {
	Tick Tick
	Step int // counts from 1 over a whole run
	Part int // which of the step's utterances, from 0; one that arrives comes before those that are said in answer
}

// Compare orders times by tick, then by step, then by part.
func (t Time) Compare(u Time) int {
	return cmp.Or(cmp.Compare(t.Tick, u.Tick), cmp.Compare(t.Step, u.Step), cmp.Compare(t.Part, u.Part))
}

// Before reports whether t is earlier than u.
func (t Time) Before(u Time) bool { return t.Compare(u) < 0 }

// Interval is a stretch of time that includes both its ends.
type Interval struct {
	From, Until Time
}

// Window is the interval from `from` to `until` ticks after t. It opens just after t at the earliest, and takes in
// the whole of its last tick.
func Window(t Time, from, until Tick) Interval {
	opens := Time{Tick: t.Tick + from}
	if from == 0 {
		opens.Step = t.Step + 1
	}
	return Interval{From: opens, Until: Time{Tick: t.Tick + until, Step: math.MaxInt}}
}

// Ever is the interval that contains every time: the window of a proposal with no deadline.
func Ever() Interval { return Interval{From: Time{Tick: math.MinInt}, Until: Time{Tick: math.MaxInt}} }

// At is the interval that contains only t.
func At(t Time) Interval { return Interval{From: t, Until: t} }

// Contains reports whether t lies in the interval.
func (i Interval) Contains(t Time) bool { return !t.Before(i.From) && !i.Until.Before(t) }

// ContainsTick reports whether a clock that reads t is within the interval. An agent judges windows this way, since
// clocks do not show steps.
func (i Interval) ContainsTick(t Tick) bool { return i.From.Tick <= t && t <= i.Until.Tick }
