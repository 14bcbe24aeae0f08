package jobgen

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/job"
)

type agent struct {
	name string
	role *role
}

// scope is what an expression can name.
type scope struct {
	mover             *move // nil in a property
	statement, assert bool
	bound             []agent
	values            []held // that `for` has bound
}

func scopeOf(m *move) scope {
	s := scope{mover: m, bound: []agent{{"self", m.by}}}
	if m.to != nil {
		s.bound = append(s.bound, agent{"peer", m.to})
	}
	return s
}

func (d *drawer) bind(s *scope, r *role) agent {
	a := agent{d.fresh("x"), r}
	s.bound = append(slices.Clip(s.bound), a)
	return a
}

func (d *drawer) bindValue(s *scope, o *domain) string {
	name := d.fresh("x")
	s.values = append(slices.Clip(s.values), held{text: name, domain: o})
	return name
}

// condition draws an expression that is meant to be true or false.
func (d *drawer) condition(s scope, depth int) string { return d.abbreviated(d.formula(s, depth)) }

func (d *drawer) formula(s scope, depth int) string {
	switch kind := d.below(100); {
	case kind < 35:
		return d.count(s, d.reading(s))
	case kind < 60:
		return d.compare(d.number(s, depth))
	case kind < 72:
		return "not " + d.count(s, d.reading(s))
	case kind < 77 && s.mover == nil:
		return pick(d, "quiet", "not quiet")
	case kind < 79:
		return pick(d, "true", "false")
	case depth > 0:
		x, y := d.condition(s, depth-1), d.condition(s, depth-1)
		return fmt.Sprintf("%s(%s %s %s)", pick(d, "", "", "not "), x, pick(d, "and", "or", "implies"), y)
	}
	return fmt.Sprint(d.number(s, 0), " ", d.comparison(), " ", d.number(s, 0))
}

func (d *drawer) comparison() string { return pick(d, "==", "!=", "<", "<=", ">", ">=") }

func (d *drawer) compare(x string) string {
	return fmt.Sprint(x, " ", d.comparison(), " ", d.numeral(pick(d, 0, 1, 1, 2)))
}

func (d *drawer) number(s scope, depth int) string {
	if depth > 0 && d.chance(20) {
		return fmt.Sprintf("(%s %s %s)", d.number(s, depth-1), pick(d, "+", "-"), d.number(s, depth-1))
	}
	return d.count(s, d.reading(s))
}

// count draws a term that makes a reading, inside a quantifier for each agent that it has to bind.
func (d *drawer) count(s scope, r reading) string {
	if r.held != nil {
		return d.test(s, *r.held)
	}
	var holder string
	if s.mover == nil {
		named := d.agents(s, r.holder)
		if len(named) == 0 {
			return d.quantifier(s, agentsOf(r.holder), r)
		}
		holder = named[len(named)-1] + "."
	}
	switch {
	case r.down:
		return holder + "down"
	case r.definition:
		return holder + d.define(d.condition(scope{mover: &move{by: r.holder}, statement: true, bound: []agent{{"self", r.holder}}}, 0))
	case r.variable != nil:
		return d.lookUp(s, holder, r)
	}
	return d.query(s, holder, r)
}

// rebinds reports whether to bind a name over a domain even though the scope can do without.
func (d *drawer) rebinds(s scope, o *domain) bool {
	if o.role == nil {
		return len(s.values) == 0 && o.countable() && d.chance(40)
	}
	return len(s.bound) < 3 && d.roams(s) && d.chance(d.urge(o.role))
}

func (d *drawer) lookUp(s scope, holder string, r reading) string {
	v := r.variable
	if missing := d.unnamed(s, v); len(missing) > 0 {
		return d.quantifier(s, agentsOf(missing[0]), r)
	}
	for _, o := range v.index {
		if d.rebinds(s, o) {
			return d.quantifier(s, o, r)
		}
	}
	return d.test(s, held{holder + d.cell(v, d.index(s, v)), v.domain, true})
}

func (d *drawer) query(s scope, holder string, r reading) string {
	for _, o := range r.keys {
		if d.rebinds(s, o) {
			return d.quantifier(s, o, r)
		}
	}
	var others []string
	if r.other != nil {
		over, named := agentsOf(r.other), d.agents(s, r.other)
		onlyItself := r.other == r.holder && len(named) == 1
		if len(named) == 0 || onlyItself || d.rebinds(s, over) {
			return d.quantifier(s, over, r)
		}
		other := d.value(s, over)
		if other+"." == holder {
			other = named[0]
		}
		if !d.omits(other, r.other) {
			others = []string{other}
		}
	}
	var keys []string
	for _, o := range r.keys {
		keys = append(keys, d.subscript(s, o))
	}
	query := holder + applied(r.function, append([]string{applied(r.subject, keys)}, others...))
	if r.function == "age" {
		return "(" + d.compare(query) + ")"
	}
	return query
}

// urge is the chance of binding an agent of a role that has one in scope already.
func (d *drawer) urge(r *role) int {
	if r.count == 1 {
		return 3
	}
	return 35
}

func (d *drawer) agents(s scope, r *role) []string {
	var names []string
	if r != nil && r.count == 1 {
		names = append(names, r.name)
	}
	for _, a := range s.bound {
		if a.role == r {
			names = append(names, a.name)
		}
	}
	return names
}

func (d *drawer) quantifier(s scope, over *domain, r reading) string {
	outer := s.bound
	l := d.loopOver(&s, over)
	loops := " for " + l.String()
	if len(s.bound) < 3 && d.stateful(10) {
		loops += " for " + d.loopOver(&s, pick(d, d.countable(), agentsOf(pick(d, d.roles...)))).String()
	}
	body, filter := d.count(s, r), ""
	switch kind := d.below(100); {
	case kind < 60:
	case kind < 75:
		body = "not " + body
	case kind < 85:
		body = d.compare(body)
	case len(s.bound) < 4:
		body += pick(d, " and ", " or ", " implies ", " - ") + d.count(s, d.reading(s))
	}
	if i := slices.IndexFunc(outer, func(b agent) bool { return b.role == over.role }); i >= 0 && d.chance(50) {
		filter = fmt.Sprintf(" if %s %s %s", l.name, d.relation(over.role), outer[i].name)
	} else if len(s.bound) < 4 && d.chance(12) {
		filter = " if " + d.count(s, d.reading(s))
	}
	return fmt.Sprintf("%s(%s%s%s)", pick(d, "any", "any", "all", "all", "count", "count", "sum"), body, loops, filter)
}

// relation picks a way to compare two agents of a role.
func (d *drawer) relation(r *role) string {
	if d.uses.order && r.count != job.AnyCount && d.chance(60) {
		return pick(d, "<", "<=", ">", ">=")
	}
	return pick(d, "!=", "!=", "==")
}
