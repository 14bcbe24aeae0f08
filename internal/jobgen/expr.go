package jobgen

import (
	"fmt"
	"slices"
	"strings"
)

type agent struct {
	name string
	role *role
}

// scope is what an expression can name.
type scope struct {
	guard *move // nil in a property
	bound []agent
}

// reading is a query, less its agents.
type reading struct {
	function, subject string
	holder, other     *role
}

func (d *drawer) property() string {
	var s scope
	if kind := pick(d, "always", "never", "possible", "finally", "whenever"); kind != "whenever" {
		return fmt.Sprintf("{%s: %q}", kind, d.condition(s, 2))
	}
	var bindings []string
	for range pick(d, 0, 1, 1, 1, 2) {
		a := d.bind(&s, pick(d, d.roles...))
		bindings = append(bindings, a.name+" in "+a.role.name)
	}
	entries := []string{fmt.Sprintf("whenever: %q", d.condition(s, 1)), fmt.Sprintf("eventually: %q", d.condition(s, 1))}
	if len(bindings) > 0 {
		entries = append(entries, fmt.Sprintf("for: %q", strings.Join(bindings, ", ")))
	}
	return mapping(entries)
}

func (d *drawer) bind(s *scope, r *role) agent {
	d.names++
	a := agent{fmt.Sprint("x", d.names), r}
	s.bound = append(slices.Clip(s.bound), a)
	return a
}

// condition draws an expression that is meant to be true or false.
func (d *drawer) condition(s scope, depth int) string {
	switch kind := d.below(100); {
	case kind < 35:
		return d.count(s, d.reading(s))
	case kind < 60:
		return d.compare(d.number(s, depth))
	case kind < 72:
		return "not " + d.count(s, d.reading(s))
	case kind < 77 && s.guard == nil:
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
	return fmt.Sprint(x, " ", d.comparison(), " ", pick(d, 0, 1, 1, 2))
}

func (d *drawer) number(s scope, depth int) string {
	if depth > 0 && d.chance(20) {
		return fmt.Sprintf("(%s %s %s)", d.number(s, depth-1), pick(d, "+", "-"), d.number(s, depth-1))
	}
	return d.count(s, d.reading(s))
}

func (d *drawer) reading(s scope) reading {
	var all []reading
	add := func(subject string, holder, other *role, functions ...string) {
		for _, f := range functions {
			if s.guard == nil && f != "age" || s.guard != nil && s.guard.by == holder && (!d.Local || s.guard.to == other) {
				all = append(all, reading{f, subject, holder, other})
			}
		}
	}
	for side := range 2 {
		for _, c := range d.commitments {
			add(c.name, c.parties[side], c.parties[1-side],
				"accepted", "accepted", "accepted", "active", "fulfilled", "violated", "cancelled", "performed", "failed")
		}
		for _, m := range d.moves {
			ends := [2]*role{m.by, m.to}
			if m.deed == "" {
				f := [...]string{"sent", "received"}[side]
				add(m.name, ends[side], ends[1-side], f, f, "age")
			}
			if len(m.proposes) > 0 {
				add(m.name, ends[side], ends[1-side], "open", "expired", "agreed", "refused")
			}
		}
	}
	return pick(d, all...)
}

// count draws a term that makes a reading, inside a quantifier for each agent that it has to bind.
func (d *drawer) count(s scope, r reading) string {
	var holder string
	if s.guard == nil {
		named := d.agents(s, r.holder)
		if len(named) == 0 {
			return d.quantifier(s, r.holder, r)
		}
		holder = named[len(named)-1] + "."
	}
	others := d.agents(s, r.other)
	if mayBind := len(s.bound) < 3 && (s.guard == nil || !d.Local); len(others) == 0 || mayBind && d.chance(d.urge(r.other)) {
		return d.quantifier(s, r.other, r)
	}
	other := ", " + others[max(d.below(len(others)), d.below(len(others)))]
	if (other == ", peer" || other == ", "+r.other.name) && d.chance(70) {
		other = ""
	}
	query := fmt.Sprintf("%s%s(%s%s)", holder, r.function, r.subject, other)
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
	if r.count == 1 {
		names = append(names, r.name)
	}
	for _, a := range s.bound {
		if a.role == r {
			names = append(names, a.name)
		}
	}
	return names
}

func (d *drawer) quantifier(s scope, over *role, r reading) string {
	outer := s.bound
	a := d.bind(&s, over)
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
	if i := slices.IndexFunc(outer, func(b agent) bool { return b.role == over }); i >= 0 && d.chance(50) {
		filter = fmt.Sprintf(" if %s %s %s", a.name, pick(d, "!=", "!=", "=="), outer[i].name)
	} else if len(s.bound) < 4 && d.chance(12) {
		filter = " if " + d.count(s, d.reading(s))
	}
	return fmt.Sprintf("%s(%s for %s in %s%s)", pick(d, "any", "any", "all", "all", "count", "count", "sum"), body, a.name, over.name, filter)
}
