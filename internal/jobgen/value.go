package jobgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// held is a value that a scope can read by a plain name.
type held struct {
	text     string
	domain   *domain
	variable bool
}

// held lists the bound values, parameters, fields and variables, tables aside, that are in scope.
func (d *drawer) held(s scope) []held {
	all := slices.Clone(s.values)
	if s.mover == nil {
		for _, v := range d.variables {
			if holders := d.agents(s, v.role); len(holders) > 0 && len(v.index) == 0 {
				all = append(all, held{holders[len(holders)-1] + "." + v.name, v.domain, true})
			}
		}
		return all
	}
	for _, o := range s.mover.with {
		all = append(all, held{text: o.field, domain: o})
	}
	if g := s.mover.on; g != nil {
		for _, o := range g.with {
			all = append(all, held{text: g.name + "." + o.field, domain: o})
		}
	}
	for _, v := range d.variablesOf(s.mover.by) {
		if len(v.index) == 0 {
			all = append(all, held{v.name, v.domain, true})
		}
	}
	return all
}

// nameable reports whether a scope has some way to give an agent of a role.
func (d *drawer) nameable(s scope, r *role) bool {
	return len(d.agents(s, r)) > 0 || slices.ContainsFunc(d.held(s), func(h held) bool { return h.domain.role == r })
}

// unnamed lists the roles that index a table, and of which the scope can give no agent.
func (d *drawer) unnamed(s scope, v *variable) (roles []*role) {
	for _, o := range v.index {
		if o.role != nil && !d.nameable(s, o.role) {
			roles = append(roles, o.role)
		}
	}
	return roles
}

// literal favours the later values, which a variable does not start with.
func (d *drawer) literal(o *domain) string {
	value := recent(d, o.values)
	if n, err := strconv.Atoi(value); err == nil {
		return d.numeral(n)
	}
	return value
}

// value draws a word of the domain's sort, which need not be in the domain. An agent must be nameable.
func (d *drawer) value(s scope, o *domain) string {
	options := those(d.held(s), func(h held) bool { return h.domain.mixes(o) })
	agents := d.agents(s, o.role)
	careful := s.statement && !d.uses.overflows
	if careful && len(agents) > 0 { // a variable can hold none
		options = those(options, func(h held) bool { return !h.variable })
	}
	if len(options) > 0 && o.role != nil && (len(agents) == 0 || d.chance(45)) {
		return pick(d, options...).text
	}
	if o.role != nil {
		return recent(d, agents)
	}
	if careful || d.chance(60) {
		options = those(options, func(h held) bool { return h.domain == o })
	}
	if given := those(options, func(h held) bool { return !h.variable }); len(given) > 0 && d.chance(70) {
		return pick(d, given...).text
	}
	if len(options) > 0 && d.chance(30) {
		return pick(d, options...).text
	}
	return d.literal(o)
}

// subscript draws an index or a key.
func (d *drawer) subscript(s scope, o *domain) string {
	switch {
	case s.statement && !d.uses.overflows:
	case o.kind == expr.Numbers && d.chance(12):
		return d.value(s, o) + pick(d, " + 1", " - 1")
	case o.kind == expr.Numbers && len(s.bound) < 3 && d.chance(3):
		return d.count(s, d.reading(s))
	}
	return d.value(s, o)
}

// stored draws what is assigned or sent.
func (d *drawer) stored(s scope, o *domain) string {
	tables := those(d.variablesOf(s.mover.by), func(v *variable) bool {
		return len(v.index) > 0 && v.domain.mixes(o) && len(d.unnamed(s, v)) == 0
	})
	switch {
	case len(tables) > 0 && d.chance(12):
		v := pick(d, tables...)
		return d.cell(v, d.index(s, v))
	case o.kind == expr.Bools && d.chance(25):
		return d.condition(s, 0)
	case !d.uses.overflows:
	case o.kind == expr.Numbers && d.chance(20):
		return d.number(s, 1)
	case o.kind == expr.Numbers && d.uses.definitions && d.chance(10):
		return d.constant(d.below(4)) // unlike a bare number, it may be outside the domain
	}
	return d.subscript(s, o)
}

func (d *drawer) index(s scope, v *variable) (index []string) {
	for _, o := range v.index {
		index = append(index, d.subscript(s, o))
	}
	return index
}

func (d *drawer) cell(v *variable, index []string) string {
	if len(index) == 1 && v.index[0].role != nil && d.omits(index[0], v.index[0].role) {
		return v.name
	}
	return applied(v.name, index)
}

// omits reports whether to leave out a last argument.
func (d *drawer) omits(agent string, r *role) bool {
	return (agent == "peer" || agent == r.name) && d.chance(70)
}

// test turns a value of any sort into a number.
func (d *drawer) test(s scope, h held) string {
	o := h.domain
	if o.role != nil {
		return d.testAgent(s, h)
	}
	switch kind := d.below(100); {
	case o.kind == expr.Bools && kind < 85 || o.kind == expr.Numbers && kind < 40:
		return h.text
	case kind >= 80:
		members := []string{d.literal(o), d.literal(o)}
		for _, other := range those(s.values, func(other held) bool { return other.domain.mixes(o) }) {
			members[1] = other.text
		}
		return fmt.Sprintf("(%s %s (%s))", h.text, pick(d, "in", "not in"), strings.Join(slices.Compact(members), ", "))
	}
	return fmt.Sprintf("(%s %s %s)", h.text, pick(d, "==", "==", "!="), d.besides(s, h))
}

// besides draws something to compare a value with, and tries once more if that is the value itself.
func (d *drawer) besides(s scope, h held) string {
	if other := d.value(s, h.domain); other != h.text {
		return other
	}
	return d.value(s, h.domain)
}

func (d *drawer) testAgent(s scope, h held) string {
	r := h.domain.role
	if h.variable && (!d.nameable(s, r) || d.chance(40)) {
		return fmt.Sprintf("(%s %s none)", h.text, pick(d, "==", "!="))
	}
	if d.uses.order && r.count != job.AnyCount && d.chance(70) {
		return fmt.Sprintf("(%s %s %s)", h.text, pick(d, "<", "<=", ">", ">="), d.besides(s, h))
	}
	if d.chance(10) {
		return fmt.Sprintf("(%s in (%s, %s))", h.text, d.besides(s, h), d.besides(s, h))
	}
	return fmt.Sprintf("(%s %s %s)", h.text, pick(d, "==", "!="), d.besides(s, h))
}
