package ground

import (
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
)

// domainOf gives what a bound name ranges over.
func (m *Model) domainOf(n expr.Name) *job.Domain {
	if n.Role == expr.NoRole {
		return n.Values
	}
	return &job.Domain{Kind: expr.Agents, Role: n.Role, High: m.count(n.Role) - 1}
}

// combinations goes through the values that some terms can have in their domains, the last varying fastest. With each
// it gives the condition that they have it. A term that is nil, or missing, matches any value.
func (g *grounder) combinations(domains []*job.Domain, terms []*term.Term) iter.Seq2[[]int, *term.Term] {
	return func(yield func([]int, *term.Term) bool) {
		values := make([]int, len(domains))
		var from func(i int, match *term.Term) bool
		from = func(i int, match *term.Term) bool {
			if match == term.Zero {
				return true
			}
			if i == len(domains) {
				return g.spend(1) && yield(slices.Clone(values), match)
			}
			if i < len(terms) && terms[i] != nil && terms[i].IsConstant() {
				values[i] = terms[i].Low
				_, inside := domains[i].Find(values[i])
				return !inside || from(i+1, match)
			}
			for k := range domains[i].Size() {
				values[i] = domains[i].At(k)
				narrower := match
				if i < len(terms) && terms[i] != nil {
					narrower = term.All(match, term.Is(terms[i], values[i]))
				}
				if !from(i+1, narrower) {
					return false
				}
			}
			return true
		}
		from(0, term.One)
	}
}

// valueAt turns a position in a domain into the value there.
func valueAt(d *job.Domain, position *term.Term) *term.Term {
	if d.Kind == expr.Symbols {
		return term.Pick(position, lists.Map(d.Symbols, term.Constant), term.Constant(d.Symbols[0]))
	}
	return term.Plus(position, d.Low)
}

// positionOf finds a value in a domain. The position means nothing where the value is not inside.
func positionOf(d *job.Domain, value *term.Term) (position, inside *term.Term) {
	if d.Kind != expr.Symbols {
		return term.Plus(value, -d.Low), term.All(term.Less(term.Constant(d.Low-1), value), term.Less(value, term.Constant(d.High+1)))
	}
	positions := make([]*term.Term, value.High-value.Low+1)
	for i := range positions {
		positions[i] = term.Constant(slices.Index(d.Symbols, value.Low+i))
	}
	position = term.Pick(term.Plus(value, -value.Low), positions, positions[0])
	return position, term.Less(term.Constant(-1), position)
}

// fit is positionOf for a value that is stored or sent.
func fit(d *job.Domain, value *term.Term) (position, inside *term.Term) {
	if d.Kind == expr.Bools {
		value = term.Nonzero(value)
	}
	return positionOf(d, value)
}

// indexOf finds a combination of values among all those of the domains.
func indexOf(domains []*job.Domain, values []*term.Term) (index, inside *term.Term) {
	index, inside = term.Zero, term.One
	for i, d := range domains {
		position, fits := positionOf(d, values[i])
		index, inside = term.Sum(term.Times(index, d.Size()), position), term.All(inside, fits)
	}
	return index, inside
}

func positionsOf(domains []*job.Domain, values []int) []int {
	positions := make([]int, len(values))
	for i, d := range domains {
		positions[i], _ = d.Find(values[i])
	}
	return positions
}
