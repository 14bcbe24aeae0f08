// Package machine is a job as packed states, for the search. It is trusted only because it is checked against
// package world.
//
// All protocol state belongs to a pair of agents, and a stepper takes the steps of one pair. With several pairs,
// each pair state is interned as a node that memoises its steps and the values that expressions read, so that a
// state is a short list of numbers and a step is a lookup. With one pair the memo would never hit, and the state is
// the packed pair itself.
package machine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

const (
	maxPairs    = 1 << 12 // a state has a successor for each pair, so the cost of one grows with the square
	maxOutcomes = 1 << 16
)

// ErrTooBig is behind the error for each limit of the packed form.
var ErrTooBig = errors.New("the job is too big to explore")

// The limits of the packed form. Those that depend on the run are met during the search.
var (
	errProposals  = tooBig("two agents can have more than 62 proposals in play at once")
	errReplies    = tooBig("two agents can have more than 64 replies that bear on the soundness of the next")
	errUtterances = tooBig("two agents can have commitments that rest on more than 32,000 utterances")
	errOutcomes   = tooBig("two agents can have more than 65,536 ways to take their next step")
)

func tooBig(limit string) error {
	return fmt.Errorf("%w: %s; lower a count, or use simulate", ErrTooBig, limit)
}

// Machine is a job compiled for the search. Its goals are the job's properties. Its marks are the job's moves,
// marked when enabled, and then its properties, of which a `whenever` is marked when triggered.
type Machine struct {
	job      *job.Job
	budget   budget
	links    []*link
	pairs    []pairing
	weights  []uint64 // of each pair, in the hash of a state
	symmetry []orbit
	star     *star // nil if the job is not one
	memo     *memo // nil with one pair

	budgetSize, headSize int // in a packed state

	bodies     []func(*frame) int // for each property that has a body
	allGoals   []int
	stateGoals []int // those that a state can reach though it is not final, and no pair or step is at fault

	monitors     []*monitor
	bindings     int  // of all monitors
	watchesQuiet bool // some monitor reads `quiet`

	reach map[expr.Expr]reach
	slots int // for bound agents
	lanes int // the bits that those of all links take
}

// pairing says who is in a pair.
type pairing struct {
	link   *link
	agents [2]int
	shift  uint8 // its bit in each lane of the link
}

// monitor follows a `whenever`. Each of its bindings has a bit in the state, set while it waits.
type monitor struct {
	goal              int
	trigger, response func(*frame) int
	roles             []int
	bindings          [][]int // in lexical order
	first             int     // bit
}

// New compiles a job whose roles all have a count. With symmetric set, states that differ only in the numbering of
// agents are explored once.
func New(j *job.Job, symmetric bool) (*Machine, error) {
	m := &Machine{job: j, slots: 3, reach: map[expr.Expr]reach{}, budget: budget{uint16(j.Network.Lose), uint16(j.Network.Duplicate)}}
	for _, c := range j.Commitments {
		m.connect(c.Debtor, c.Creditor)
	}
	for _, mv := range j.Moves {
		m.connect(mv.By, mv.To)
	}
	if len(m.pairs) > maxPairs {
		return nil, tooBig(fmt.Sprintf("it has %d pairs of agents, and the limit is %d", len(m.pairs), maxPairs))
	}
	for _, l := range m.links {
		for _, mv := range l.moves {
			m.compileGuard(l, mv)
		}
	}
	for goal, p := range j.Properties {
		var body func(*frame) int
		if p.Kind == job.Whenever {
			m.addMonitor(goal, p)
		} else if !p.Kind.BuiltIn() {
			body = m.compile(p.Body, false)
		}
		m.bodies, m.allGoals = append(m.bodies, body), append(m.allGoals, goal)
		if body != nil && p.Kind != job.Finally {
			m.stateGoals = append(m.stateGoals, goal)
		}
	}
	if symmetric {
		m.symmetry = m.orbits()
		m.star = m.findStar()
	}
	m.budgetSize = 4 * truth(m.budget != budget{})
	m.headSize = m.budgetSize + (m.bindings+7)/8
	if len(m.pairs) != 1 {
		m.memo = newMemo(m)
	}
	return m, nil
}

// Goals and Marks size a search of the machine.
func (m *Machine) Goals() int { return len(m.job.Properties) }
func (m *Machine) Marks() int { return len(m.job.Moves) + len(m.job.Properties) }

func (m *Machine) triggerMark(mon *monitor) int { return len(m.job.Moves) + mon.goal }

func (m *Machine) count(role int) int { return m.job.Roles[role].Count }

func (m *Machine) connect(r1, r2 *job.Role) {
	a, b := slices.Index(m.job.Roles, r1), slices.Index(m.job.Roles, r2)
	if m.link(a, b) != nil {
		return
	}
	l := newLink(m.job, len(m.links), [2]int{min(a, b), max(a, b)})
	l.first, l.cols = len(m.pairs), m.count(l.roles[1])
	m.links = append(m.links, l)
	for i := range m.count(l.roles[0]) {
		for k := range l.cols {
			m.weights = append(m.weights, weight(len(m.pairs)))
			m.pairs = append(m.pairs, pairing{link: l, agents: [2]int{i, k}, shift: uint8(i*l.cols+k) % 64})
		}
	}
}

// weight is an odd number that looks random.
func weight(seed int) uint64 { return search.Mix(uint64(seed)) | 1 }

func (m *Machine) link(a, b int) *link {
	for _, l := range m.links {
		if l.roles == [2]int{min(a, b), max(a, b)} {
			return l
		}
	}
	return nil
}

func (m *Machine) addMonitor(goal int, p *job.Property) {
	mon := &monitor{
		goal: goal, trigger: m.compile(p.Body, true), response: m.compile(p.Eventually, true),
		bindings: [][]int{nil}, first: m.bindings,
	}
	for _, name := range p.For {
		var longer [][]int
		for _, binding := range mon.bindings {
			for agent := range m.count(name.Role) {
				longer = append(longer, append(slices.Clip(binding), agent))
			}
		}
		mon.roles, mon.bindings = append(mon.roles, name.Role), longer
	}
	m.slots = max(m.slots, len(p.For)+1)
	m.monitors, m.bindings = append(m.monitors, mon), m.bindings+len(mon.bindings)
}
