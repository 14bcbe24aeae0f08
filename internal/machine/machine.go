// Package machine runs a job on packed states, for the search. It is trusted only because it is checked against
// package world. docs/architecture.md defines its terms, and walks one state through it and the packages below it.
package machine

import (
	"errors"
	"maps"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/forget"
	"github.com/sccheck/sccheck/internal/machine/future"
	"github.com/sccheck/sccheck/internal/machine/ground"
	"github.com/sccheck/sccheck/internal/machine/layout"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/symmetry"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// ErrTooBig is behind the error for each limit of the packed form.
var ErrTooBig = pair.ErrTooBig

// Machine is a job compiled for the search. Its goals are the job's properties.
type Machine struct {
	*ground.Model
	layout.Layout
	options
	symmetry  *symmetry.Symmetry // nil if there is none
	unordered bool
	carried   *ground.Pair // whose node a packed state has in full; nil if there is none
	futures   future.Table

	everything stepList // its ways and restarts
	onChannel  [][]*arrival
	parts      []*part
	rest       stepList // that no part has
	hasRest    bool

	initial            cell.State
	mayTick            term.Check
	scanned            []scannedWord
	watched            []watchedWord
	tasks              [][]instruction // of the upkeep
	tests              []goalTests
	resting            term.Check
	allGoals, anywhere []int // the latter can be reached by a state that is not final, and has no step with a fault
	growing            []*cell.Family
}

type options struct {
	ground.Options
	proof   bool // see ample.go
	literal bool // it forgets only what nothing ever reads, and has no parts: for tests to compare with
	carry   bool // the states of a job with one pair have its node in full: slower, but in less memory if nodes are many
	traced  bool // it is for cursors, which make many nodes

	known        Marks       // need not be looked for again
	numberWidths map[int]int // by link
}

func (o options) clone() options {
	o.Sizes, o.numberWidths = maps.Clone(o.Sizes), maps.Clone(o.numberWidths)
	return o
}

type goalTests struct{ always, atEnd, atEase, trigger term.Check }

// New compiles a job whose roles all have a count, for following runs with a [Cursor].
func New(j *job.Job, symmetric bool) (*Machine, error) {
	return compile(j, options{Options: ground.Options{Symmetric: symmetric, Roomy: true}, traced: true})
}

// errNoProof says that a proof machine cannot be made.
var errNoProof = errors.New("the job allows no short cuts")

// modelOf grounds a job, and takes from it what the options allow.
func modelOf(j *job.Job, o options) (*ground.Model, future.Table, error) {
	model, err := ground.Job(rule.Lower(j), o.Options)
	if err != nil {
		return nil, nil, err
	}
	futures := future.Of(model)
	if !o.literal {
		forget.IdleTimes(model, futures)
	}
	model.ApplyTimes()
	dropKnown(model, o.known)
	forget.Unread(model)
	if !o.literal {
		forget.Dead(model, futures)
	}
	if o.proof && !model.SeparateClocks() {
		return nil, nil, errNoProof
	}
	return model, futures, nil
}

func compile(j *job.Job, o options) (*Machine, error) {
	model, futures, err := modelOf(j, o)
	if err != nil {
		return nil, err
	}
	m := &Machine{Model: model, futures: futures, options: o, unordered: j.Network.Order == job.Unordered}
	if o.carry && len(m.Pairs) == 1 {
		m.carried = m.Pairs[0]
		m.carried.Link.Carried = true
	}
	blocks := layout.Blocks(model)
	m.Layout, err = layout.New(model, blocks, m.numberWidth)
	if err == nil && len(m.Sorts.List) > 0 {
		m.symmetry, err = symmetry.New(model, blocks, m.Layout)
	}
	if errors.Is(err, symmetry.ErrLopsided) {
		o.Symmetric = false
		return compile(j, o)
	}
	if err != nil {
		return nil, err
	}
	terms := term.NewCompiler(m.Words)
	m.compileSteps(terms)
	m.compileUpkeep(terms)
	m.compileGoals(terms)
	units := m.group()
	if o.proof {
		m.isolate(units, terms)
	}
	m.indexPackets()
	m.initial = make(cell.State, m.Words)
	for _, c := range m.Cells {
		if c.Live && c.Kind.Stored() {
			c.Set(m.initial, c.Start)
		}
		if c.Grows && !slices.Contains(m.growing, c.Family) {
			m.growing = append(m.growing, c.Family)
		}
	}
	return m, nil
}

func (m *Machine) compileGoals(c *term.Compiler) {
	m.resting = c.Check(m.AtRest)
	for i, g := range m.Goals {
		m.allGoals = append(m.allGoals, i)
		if g.Always != term.Zero || g.AtEase != term.Zero {
			m.anywhere = append(m.anywhere, i)
		}
		m.tests = append(m.tests, goalTests{c.Check(g.Always), c.Check(g.AtEnd), c.Check(g.AtEase), c.Check(g.Trigger)})
	}
}
