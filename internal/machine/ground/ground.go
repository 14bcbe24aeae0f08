package ground

import (
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/internal/machine/usage"
	"github.com/sccheck/sccheck/internal/rule"
)

// maxWork is the most expressions and statements that grounding a job may go through.
const maxWork = 4 << 20

var errWork = pair.TooBig("its rules and properties have more than 4 million parts, once agents and keys are filled in")

// grounder writes out the rules of a job for each agent, peer and value.
type grounder struct {
	*Model
	usage.Usage
	scope
	Options

	pairOf      map[[2]Agent]*Pair // in both orders
	channelOf   map[[2]Agent]*Channel
	turns       map[turnKey]*Turn
	facts       map[factKey]*cell.Cell
	quantifiers map[quantifierKey]*term.Term
	tables      map[tableKey][]*cell.Cell
	tableTerms  map[*cell.Cell][]*term.Term // by first cell, for all who read a table to share

	allQuiet *term.Term

	work int
	err  error
}

// scope is what the names in an expression stand for.
type scope struct {
	bound              []int // by slot
	parameters, fields []*term.Term
	inputs, saves      int // the scratch words that are in use
}

func (s *scope) bind(slot expr.Slot, value int) {
	for len(s.bound) <= int(slot) {
		s.bound = append(s.bound, 0)
	}
	s.bound[slot] = value
}

// Options say how to ground a job.
type Options struct {
	Symmetric bool             // interchangeable agents and values are looked for
	Roomy     bool             // counters and queues start so large that they need not grow
	Sizes     map[cell.Key]int // of those that an earlier search has outgrown
	UseInputs bool             // parameters and fields are not written out, however few their values: for tests
}

// Job gives the model of a job whose roles all have a count. Its `times` are yet to be applied.
func Job(p *rule.Program, o Options) (*Model, error) {
	u := usage.Of(p)
	g := &grounder{
		Model: &Model{
			Program: p, Sorts: sorts.Find(p, u, o.Symmetric), Homes: map[*cell.Cell]Home{}, FactOf: map[*cell.Cell]*Pair{},
		},
		Usage: u, Options: o,

		pairOf: map[[2]Agent]*Pair{}, channelOf: map[[2]Agent]*Channel{}, turns: map[turnKey]*Turn{},
		facts: map[factKey]*cell.Cell{}, quantifiers: map[quantifierKey]*term.Term{}, tables: map[tableKey][]*cell.Cell{},
		tableTerms: map[*cell.Cell][]*term.Term{},
	}
	for _, stage := range []func(){g.connect, g.addMoves, g.addArrivals, g.addCrashes, g.addGoals, g.addClocks} {
		stage()
		if g.err != nil {
			return nil, g.err
		}
	}
	return g.Model, nil
}

// spend counts work, and reports whether grounding may go on.
func (g *grounder) spend(work int) bool {
	g.work += work
	if g.work > maxWork && g.err == nil {
		g.err = errWork
	}
	return g.err == nil
}
