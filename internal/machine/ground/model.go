// Package ground writes out each rule of a job for each agent, peer and value, as a guard and effects over cells.
// Proposals and copies do not fit in cells, and are left to package pair.
package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/world"
)

// Model is a job in ground form: cells, and the steps that read and write them.
type Model struct {
	*rule.Program
	cell.Set
	Sorts *sorts.Sorts

	Homes  map[*cell.Cell]Home  // of the cells of records, and of facts
	FactOf map[*cell.Cell]*Pair // the pair that each fact is about

	PairLinks []*pair.Link // those with commitments
	Pairs     []*Pair
	Channels  []*Channel

	Free     []*Way // of the moves that are no handlers
	Probes   []*Way // likewise
	Crashes  []*Way
	Restarts []*Arrival
	Clocks   []*Way // a tick is all of them at once, each with the effects and the guard of one home

	Losses, Duplicates *cell.Cell // that have happened; nil if none can
	AtRest             *term.Term // the state is final, unless a move is enabled that is not optional
	Goals              []Goal
	Upkeep             []Upkeep
	Loose              bool // its clocks tick separately, so it has runs that the job has not
}

// Way is a move as one agent can make it toward one peer, with some values of its parameters. A crash and a clock
// are ways too, with no rule.
type Way struct {
	Kind        world.Kind
	Rule        *rule.Rule
	Agent, Peer Agent
	With        []int   // the parameters, unless they are inputs
	Inputs      []Digit // of the parameters, where there are too many combinations to give each a way
	Turn        *Turn

	Guard   *term.Term // apart from `times`
	Effects []Effect

	// Probe is set in a way that only finds out whether `times` cuts a run off. It leads to no state.
	Probe bool

	// WaitsFor is set in a clock that ticks on its own. It lists the urgent turns that can hold it back.
	WaitsFor []*Turn
}

// Turn is all the ways of one move, agent and peer.
type Turn struct {
	Ways []*Way
	Used *cell.Cell // of the move's `times`; nil if that is no limit
}

// Digit is a scratch cell that takes one digit of a number in a mixed radix.
type Digit struct {
	Cell   *cell.Cell
	Stride int
}

// Fill gives the digits their values for a number.
func Fill(s cell.State, digits []Digit, n int) {
	for _, d := range digits {
		d.Cell.Set(s, n/d.Stride%d.Cell.Size)
	}
}

// Arrival is what follows when a packet reaches an agent, or the agent restarts.
type Arrival struct {
	Agent    Agent
	Guard    *term.Term // of a restart
	Inputs   []Digit    // of the fields, where there are too many packets to give each an arrival
	First    int        // the code at which the inputs are all 0
	Reliable bool
	Expected bool // it is a fault if no handler is enabled
	Effects  []Effect
	Handlers []*Way
	Probes   []*Way
}

// Goal is what a search looks for, to decide a property. It is reached by a state, or by a step with a fault.
type Goal struct {
	Always  *term.Term // reaches it in any state
	AtEnd   *term.Term // in a final state
	AtEase  *term.Term // in a state with no `immediate` move enabled
	Trigger *term.Term // of a `whenever`, for some binding
	Fault   Faults
}

// Upkeep is effects that follow each step that changes one of the cells. Doing them twice is the same as once.
type Upkeep struct {
	Watched []*cell.Cell
	Effects []Effect
	Monitor bool // it follows a `whenever`, and does not merely forget
}

// Arrivals lists the restarts, and the arrivals on every channel.
func (m *Model) Arrivals() []*Arrival {
	list := append([]*Arrival(nil), m.Restarts...)
	for _, ch := range m.Channels {
		list = append(list, ch.Arrivals...)
	}
	return list
}

// Ways lists all of them, handlers and probes included.
func (m *Model) Ways() []*Way {
	list := slices.Concat(m.Clocks, m.Free, m.Probes, m.Crashes)
	for _, a := range m.Arrivals() {
		list = append(append(list, a.Handlers...), a.Probes...)
	}
	return list
}

// Observed lists the terms that the search reads from any state.
func (m *Model) Observed() []*term.Term {
	list := []*term.Term{m.AtRest}
	for _, g := range m.Goals {
		list = append(list, g.Always, g.AtEnd, g.AtEase, g.Trigger)
	}
	return list
}

// ElementsOfWay lists those among a way's agents and parameters, with -1 for a parameter that is none.
func (m *Model) ElementsOfWay(w *Way) []int {
	elements := m.ElementsOf(w.Agent, w.Peer)
	for i, value := range w.With {
		d := w.Rule.With[i].Domain
		position, _ := d.Find(value)
		elements = append(elements, m.Sorts.AxisAt(sorts.Site{Kind: sorts.MoveParameter, Subject: w.Rule.Index, Index: i}, d).Element(position))
	}
	return elements
}

// ElementsOfPacket likewise lists those of one of a channel's arrivals.
func (m *Model) ElementsOfPacket(ch *Channel, arrival int) []int {
	elements := m.ElementsOf(ch.From, ch.To)
	if !ch.byCode {
		return elements
	}
	k := ch.Kinds[ch.KindAt(arrival)]
	for i, position := range k.positions(arrival) {
		if k.strides[i] > 0 {
			elements = append(elements, k.axes[i].Element(position))
		}
	}
	return elements
}
