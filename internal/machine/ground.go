package machine

import (
	"fmt"
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// maxWork is the most expressions and statements that grounding a job may go through.
const maxWork = 4 << 20

var errWork = pair.TooBig("its rules and properties have more than 4 million parts, once agents and keys are filled in")

// grounder writes out the rules of a job for each agent, peer and value.
type grounder struct {
	*model
	usage
	scope
	options

	pairOf      map[[2]agent]*agentPair // in both orders
	channelOf   map[[2]agent]*channel
	turns       map[turnKey]*turn
	facts       map[factKey]*cell
	quantifiers map[quantifierKey]*term
	tables      map[tableKey][]*cell

	allQuiet *term

	work int
	err  error
}

// scope is what the names in an expression stand for.
type scope struct {
	bound              []int // by slot
	parameters, fields []*term
	inputs, saves      int // the scratch words that are in use
}

func (s *scope) bind(slot expr.Slot, value int) {
	for len(s.bound) <= int(slot) {
		s.bound = append(s.bound, 0)
	}
	s.bound[slot] = value
}

func ground(p *rule.Program, o options) (*model, error) {
	u := usageOf(p)
	g := &grounder{
		model: &model{Program: p, cells: cells{families: map[familyKey]*family{}}, sorts: findSorts(p, u, o.symmetric)},
		usage: u, options: o,

		pairOf: map[[2]agent]*agentPair{}, channelOf: map[[2]agent]*channel{}, turns: map[turnKey]*turn{},
		facts: map[factKey]*cell{}, quantifiers: map[quantifierKey]*term{}, tables: map[tableKey][]*cell{},
	}
	for _, stage := range []func(){g.connect, g.addMoves, g.addArrivals, g.addCrashes, g.addGoals, g.addClocks} {
		stage()
		if g.err != nil {
			return nil, g.err
		}
	}
	return g.model, nil
}

// spend counts work, and reports whether grounding may go on.
func (g *grounder) spend(work int) bool {
	g.work += work
	if g.work > maxWork && g.err == nil {
		g.err = errWork
	}
	return g.err == nil
}

func (m *model) count(role int) int { return m.Job.Roles[role].Count }

func (m *model) agents(role int) []agent {
	list := make([]agent, m.count(role))
	for i := range list {
		list[i] = agent{role, i}
	}
	return list
}

// peers lists the agents of a role other than self. For no role, it lists nobody.
func (m *model) peers(self agent, role int) []agent {
	if role == expr.NoRole {
		return []agent{nobody}
	}
	return slices.DeleteFunc(m.agents(role), func(a agent) bool { return a == self })
}

// domainOf gives what a bound name ranges over.
func (m *model) domainOf(n expr.Name) *job.Domain {
	if n.Role == expr.NoRole {
		return n.Values
	}
	return &job.Domain{Kind: expr.Agents, Role: n.Role, High: m.count(n.Role) - 1}
}

func domainsOf(fields []job.Field) []*job.Domain {
	return each(fields, func(f job.Field) *job.Domain { return f.Domain })
}

// combinationsOf counts the combinations of values, up to a number that is past every limit.
func combinationsOf(domains []*job.Domain) int {
	n := 1
	for _, d := range domains {
		n = min(n*d.Size(), 1<<31)
	}
	return n
}

// combinations goes through the values that some terms can have in their domains, the last varying fastest. With each
// it gives the condition that they have it. A term that is nil, or missing, matches any value.
func (g *grounder) combinations(domains []*job.Domain, terms []*term) iter.Seq2[[]int, *term] {
	return func(yield func([]int, *term) bool) {
		values := make([]int, len(domains))
		var from func(i int, match *term) bool
		from = func(i int, match *term) bool {
			if match == zero {
				return true
			}
			if i == len(domains) {
				return g.spend(1) && yield(slices.Clone(values), match)
			}
			if i < len(terms) && terms[i] != nil && terms[i].isConstant() {
				values[i] = terms[i].low
				_, inside := domains[i].Find(values[i])
				return !inside || from(i+1, match)
			}
			for k := range domains[i].Size() {
				values[i] = domains[i].At(k)
				narrower := match
				if i < len(terms) && terms[i] != nil {
					narrower = all(match, is(terms[i], values[i]))
				}
				if !from(i+1, narrower) {
					return false
				}
			}
			return true
		}
		from(0, one)
	}
}

// valueAt turns a position in a domain into the value there.
func valueAt(d *job.Domain, position *term) *term {
	if d.Kind == expr.Symbols {
		return pick(position, each(d.Symbols, constant), constant(d.Symbols[0]))
	}
	return plus(position, d.Low)
}

// positionOf finds a value in a domain. The position means nothing where the value is not inside.
func positionOf(d *job.Domain, value *term) (position, inside *term) {
	if d.Kind != expr.Symbols {
		return plus(value, -d.Low), all(less(constant(d.Low-1), value), less(value, constant(d.High+1)))
	}
	positions := make([]*term, value.high-value.low+1)
	for i := range positions {
		positions[i] = constant(slices.Index(d.Symbols, value.low+i))
	}
	position = pick(plus(value, -value.low), positions, positions[0])
	return position, less(constant(-1), position)
}

// fit is positionOf for a value that is stored or sent.
func fit(d *job.Domain, value *term) (position, inside *term) {
	if d.Kind == expr.Bools {
		value = nonzero(value)
	}
	return positionOf(d, value)
}

// indexOf finds a combination of values among all those of the domains.
func indexOf(domains []*job.Domain, values []*term) (index, inside *term) {
	index, inside = zero, one
	for i, d := range domains {
		position, fits := positionOf(d, values[i])
		index, inside = sum(times(index, d.Size()), position), all(inside, fits)
	}
	return index, inside
}

func (g *grounder) agentOf(n expr.Name) agent {
	if n.Slot == expr.Sole {
		return agent{n.Role, 0}
	}
	return agent{n.Role, g.bound[n.Slot]}
}

func (g *grounder) value(e expr.Expr) *term {
	if !g.spend(1) {
		return zero
	}
	switch e := e.(type) {
	case *expr.Number:
		return constant(e.Value)
	case *expr.Symbol:
		return constant(e.Value)
	case *expr.Bound:
		return constant(g.agentOf(e.Name).number)
	case *expr.Parameter:
		return g.parameters[e.Index]
	case *expr.Incoming:
		return g.fields[e.Index]
	case *expr.Cell:
		return g.readVariable(e)
	case *expr.Down:
		return g.down(g.agentOf(e.Holder))
	case *expr.Quiet:
		return g.quiet()
	case *expr.Not:
		return not(g.value(e.X))
	case *expr.Binary:
		return g.binary(e)
	case *expr.Same:
		return constant(truth(g.agentOf(e.A) == g.agentOf(e.B) != e.Negated))
	case *expr.Quantifier:
		return g.quantifier(e)
	case *expr.Query:
		return g.query(e)
	}
	panic(unknown(e))
}

func (g *grounder) values(list []expr.Expr) []*term { return each(list, g.value) }

func (g *grounder) binary(e *expr.Binary) *term {
	x := g.value(e.X)
	if e.Op == expr.And && x == zero {
		return zero
	}
	y := g.value(e.Y)
	switch e.Op {
	case expr.Implies:
		return some(not(x), y)
	case expr.Or:
		return some(x, y)
	case expr.And:
		return all(x, y)
	case expr.Eq:
		return equal(x, y)
	case expr.Ne:
		return not(equal(x, y))
	case expr.Lt:
		return less(x, y)
	case expr.Le:
		return not(less(y, x))
	case expr.Gt:
		return less(y, x)
	case expr.Ge:
		return not(less(x, y))
	case expr.Add:
		return sum(x, y)
	case expr.Sub:
		return sum(x, times(y, -1))
	}
	panic(unknown(e.Op))
}

// quantifierKey is a quantifier with the values of what it takes from its scope.
type quantifierKey struct {
	quantifier *expr.Quantifier
	scope      string
}

// quantifier remembers its answers, so that the ways toward many peers share one term for what they all ask.
func (g *grounder) quantifier(q *expr.Quantifier) *term {
	key, shareable := g.keyOf(q)
	if t := g.quantifiers[key]; t != nil && shareable {
		return t
	}
	var parts []*term
	for values := range g.combinations([]*job.Domain{g.domainOf(q.Var)}, nil) {
		g.bind(q.Var.Slot, values[0])
		counts := one
		if q.If != nil {
			counts = g.value(q.If)
		}
		if counts != zero {
			parts = append(parts, foldPart(q.Fold, counts, g.value(q.Body)))
		}
	}
	t := map[expr.Fold]func(...*term) *term{expr.All: all, expr.Any: some, expr.Count: sum, expr.Sum: sum}[q.Fold](parts...)
	if shareable {
		g.quantifiers[key] = t
	}
	return t
}

func foldPart(fold expr.Fold, counts, body *term) *term {
	switch fold {
	case expr.All:
		return some(not(counts), body)
	case expr.Any, expr.Count:
		return all(counts, body)
	case expr.Sum:
		return choose(counts, body, zero)
	}
	panic(unknown(fold))
}

// keyOf fails for a quantifier that reads a parameter or a field.
func (g *grounder) keyOf(q *expr.Quantifier) (key quantifierKey, ok bool) {
	var outer []int
	note := func(names ...expr.Name) {
		for _, n := range names {
			if n.Slot >= 0 && n.Slot < q.Var.Slot && int(n.Slot) < len(g.bound) {
				outer = append(outer, g.bound[n.Slot])
			}
		}
	}
	ok = true
	expr.Walk(q, func(e expr.Expr) {
		switch e := e.(type) {
		case *expr.Parameter, *expr.Incoming:
			ok = false
		case *expr.Bound:
			note(e.Name)
		case *expr.Cell:
			note(e.Holder)
		case *expr.Down:
			note(e.Holder)
		case *expr.Same:
			note(e.A, e.B)
		case *expr.Query:
			note(e.Holder, e.Other)
		}
	})
	return quantifierKey{q, fmt.Sprint(outer)}, ok
}

type tableKey struct{ variable, agent int }

// table lists the cells that an agent has of a variable.
func (g *grounder) table(index int, holder agent) []*cell {
	key := tableKey{index, holder.number}
	if cells, ok := g.tables[key]; ok {
		return cells
	}
	v := g.Job.Variables[index]
	axes := []*axis{g.sorts.role(holder.role)}
	for i, d := range v.Index {
		axes = append(axes, g.sorts.axis(site{tableIndex, index, i}, d))
	}
	f := g.family(familyKey{kind: variable, subject: index}, v.Domain.Size(), axes...)
	if f.cells == nil {
		f.start, _ = v.Domain.Find(v.Start)
		f.holds = holdingOf(g.sorts.axis(site{variableValue, index, 0}, v.Domain))
	}
	var cells []*cell
	for values := range g.combinations(v.Index, nil) {
		cells = append(cells, g.cell(f, append([]int{holder.number}, positionsOf(v.Index, values)...)...))
	}
	if g.err != nil { // grounding is about to end, and its callers only need something to go on with
		return slices.Repeat([]*cell{g.scratch(saved, 0, v.Domain.Size())}, v.Cells())
	}
	g.tables[key] = cells
	return cells
}

func positionsOf(domains []*job.Domain, values []int) []int {
	positions := make([]int, len(values))
	for i, d := range domains {
		positions[i], _ = d.Find(values[i])
	}
	return positions
}

func (g *grounder) readVariable(e *expr.Cell) *term {
	v := g.Job.Variables[e.Variable]
	cells := g.table(e.Variable, g.agentOf(e.Holder))
	index, inside := indexOf(v.Index, g.values(e.Index))
	index = choose(inside, index, constant(-1))
	switch {
	case index.isConstant() && index.low < 0:
		return constant(v.Start)
	case index.isConstant():
		return valueAt(v.Domain, cells[index.low].term)
	}
	g.spend(len(cells) / 8)
	return valueAt(v.Domain, pick(index, each(cells, func(c *cell) *term { return c.term }), constant(cells[0].start)))
}
