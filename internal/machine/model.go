package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/world"
)

// model is a job in ground form: cells, and the steps that read and write them.
type model struct {
	*rule.Program
	cells
	sorts *sorts

	links    []*pair.Link // those with commitments
	pairs    []*agentPair
	channels []*channel

	free     []*way // of the moves that are no handlers
	probes   []*way // likewise
	crashes  []*way
	restarts []*arrival
	clocks   []*way // a tick is all of them at once, each with the effects and the guard of one home

	losses, duplicates *cell // that have happened; nil if none can
	atRest             *term // the state is final, unless a move is enabled that is not optional
	goals              []goal
	upkeep             []upkeep
	future             futures
	loose              bool // its clocks tick separately, so it has runs that the job has not
}

// agent is one agent of a role.
type agent struct{ role, number int }

// nobody is the peer of a move that has none.
var nobody = agent{role: -1}

// home is the one or two agents that a step, a packet or a clock belongs to. An agent that is alone in its role is left
// out if the other is not, so that all of a client's dealings with several servers have one home.
type home [2]agent

func (m *model) homeOf(a, b agent) home {
	alone := func(x agent) bool { return x == nobody || m.count(x.role) == 1 }
	switch {
	case alone(a) && !alone(b):
		return home{b, nobody}
	case alone(b) && !alone(a):
		return home{a, nobody}
	case a.role < b.role || a.role == b.role && a.number < b.number:
		return home{b, a}
	}
	return home{a, b}
}

// agentPair is two agents whose roles have a commitment. Their protocol state is a node.
type agentPair struct {
	link     *pair.Link
	agents   [2]agent
	facts    []*cell
	busy     *cell
	channels [2]*channel // from each side

	number     field   // of its node
	factFields []field // one for each word of the node's facts
	weight     uint64  // of the node in the hash of a state
}

// way is a move as one agent can make it toward one peer, with some values of its parameters. A crash and a clock
// are ways too, with no rule.
type way struct {
	kind        world.Kind
	rule        *rule.Rule
	agent, peer agent
	with        []int   // the parameters, unless they are inputs
	inputs      []digit // of the parameters, where there are too many combinations to give each a way
	turn        *turn

	guard   *term // apart from `times`
	effects []effect

	// probe is set in a way that only finds out whether `times` cuts a run off. It leads to no state.
	probe bool

	// waitsFor is set in a clock that ticks on its own. It lists the urgent turns that can hold it back.
	waitsFor []*turn

	compiledWay
}

// turn is all the ways of one move, agent and peer.
type turn struct {
	ways []*way
	used *cell // of the move's `times`; nil if that is no limit
}

// digit is a scratch cell that takes one digit of a number in a mixed radix.
type digit struct {
	cell   *cell
	stride int
}

func fill(s state, digits []digit, n int) {
	for _, d := range digits {
		d.cell.set(s, n/d.stride%d.cell.size)
	}
}

// arrival is what follows when a packet reaches an agent, or the agent restarts.
type arrival struct {
	agent    agent
	guard    *term   // of a restart
	inputs   []digit // of the fields, where there are too many packets to give each an arrival
	first    int     // the code at which the inputs are all 0
	reliable bool
	expected bool // it is a fault if no handler is enabled
	effects  []effect
	handlers []*way
	probes   []*way

	compiledArrival
}

// goal is what a search looks for, to decide a property. It is reached by a state, or by a step with a fault.
type goal struct {
	always  *term // reaches it in any state
	atEnd   *term // in a final state
	atEase  *term // in a state with no `immediate` move enabled
	trigger *term // of a `whenever`, for some binding
	fault   faults
}

// upkeep is effects that follow each step that changes one of the cells. Doing them twice is the same as once.
type upkeep struct {
	watched []*cell
	effects []effect
	monitor bool // it follows a `whenever`, and does not merely forget
}

// arrivals lists the restarts, and the arrivals on every channel.
func (m *model) arrivals() []*arrival {
	list := append([]*arrival(nil), m.restarts...)
	for _, ch := range m.channels {
		list = append(list, ch.arrivals...)
	}
	return list
}

// ways lists all of them, handlers and probes included.
func (m *model) ways() []*way {
	list := slices.Concat(m.clocks, m.free, m.probes, m.crashes)
	for _, a := range m.arrivals() {
		list = append(append(list, a.handlers...), a.probes...)
	}
	return list
}

// observed lists the terms that the search reads from any state.
func (m *model) observed() []*term {
	list := []*term{m.atRest}
	for _, g := range m.goals {
		list = append(list, g.always, g.atEnd, g.atEase, g.trigger)
	}
	return list
}
