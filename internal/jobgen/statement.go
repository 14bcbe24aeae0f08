package jobgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// thenEntry gives the `then` key of a move, if it has statements.
func (d *drawer) thenEntry(m *move) []string {
	s := scopeOf(m)
	s.statement = true
	var statements []string
	insert := func(statement string) {
		statements = slices.Insert(statements, d.below(len(statements)+1), fmt.Sprintf("%q", statement))
	}
	for _, g := range m.sends {
		insert(d.send(s, g))
	}
	if len(d.assignable(m)) > 0 {
		for range pick(d, 0, 1, 1, 1, 1, 2) {
			insert(d.assignment(s))
		}
	}
	if d.chance(10) {
		insert(d.assertion(s))
	}
	if len(statements) == 0 {
		return nil
	}
	d.statements = true
	return []string{"then: " + oneOrList(statements)}
}

// confined reports whether a cutoff needs all that a move writes to belong to its peer.
func (d *drawer) confined(m *move) bool {
	return d.Local && m.to != nil && m.to.count == job.AnyCount
}

func (d *drawer) assignable(m *move) []*variable {
	return those(d.variablesOf(m.by), func(v *variable) bool {
		return !d.confined(m) || slices.ContainsFunc(v.index, func(o *domain) bool { return o.role == m.to })
	})
}

// loop is the `for` of a statement. It is empty if there is none.
type loop struct {
	name string
	over *domain
}

func (d *drawer) loopOver(s *scope, o *domain) loop {
	if o.role != nil {
		return loop{d.bind(s, o.role).name, o}
	}
	return loop{d.bindValue(s, o), o}
}

func (l loop) String() string { return l.name + " in " + l.over.text }

// qualified completes a statement with its `for`, and at times an `if` or an `else`.
func (d *drawer) qualified(s scope, action string, l loop) string {
	if l.over != nil {
		action += " for " + l.String()
	}
	if !d.chance(25) {
		return action
	}
	action += " if " + d.condition(s, 0)
	if l.over != nil || d.chance(55) {
		return action
	}
	if entries := those(s.mover.sends, func(g *message) bool { return g.to == s.mover.to }); len(entries) > 0 && d.chance(50) {
		return action + " else " + d.sending(s, pick(d, entries...))
	}
	if options := those(d.assignable(s.mover), func(v *variable) bool { return len(d.unnamed(s, v)) == 0 }); len(options) > 0 {
		return action + " else " + d.storing(s, pick(d, options...), loop{})
	}
	return action + " else " + d.asserting(s)
}

func (d *drawer) assertion(s scope) string {
	var l loop
	if d.chance(25) {
		l = d.loopOver(&s, pick(d, d.countable(), agentsOf(pick(d, d.roles...))))
	}
	return d.qualified(s, d.asserting(s), l)
}

func (d *drawer) asserting(s scope) string {
	d.asserts = true
	s.assert = true
	return "assert " + d.condition(s, 1)
}

func (d *drawer) assignment(s scope) string {
	v := pick(d, d.assignable(s.mover)...)
	if d.confined(s.mover) && d.strays() {
		v = pick(d, d.variablesOf(s.mover.by)...)
	}
	var l loop
	switch missing := d.unnamed(s, v); {
	case len(missing) > 0:
		l = d.loopOver(&s, agentsOf(missing[0]))
	case len(v.index) > 0 && (!d.confined(s.mover) || d.strays()) && d.chance(25):
		l = d.loopOver(&s, pick(d, v.index...))
	case d.chance(5):
		l = d.loopOver(&s, d.countable())
	}
	if len(d.unnamed(s, v)) > 0 { // it needs agents of two roles, and a statement binds only one
		return d.qualified(s, d.asserting(s), l)
	}
	return d.qualified(s, d.storing(s, v, l), l)
}

func (d *drawer) storing(s scope, v *variable, l loop) string {
	v.assigned = true
	index := d.index(s, v)
	for i, o := range v.index {
		if d.confined(s.mover) && o.role == s.mover.to && !d.strays() {
			index[i] = "peer"
		}
	}
	if l.over != nil {
		at := slices.IndexFunc(v.index, func(o *domain) bool { return o == l.over || o.role != nil && o.role == l.over.role })
		if at >= 0 {
			index[at] = l.name
		}
	}
	cell := d.cell(v, index)
	switch {
	case v.domain.numeric() && (d.uses.overflows || v.domain.kind == expr.Bools) && d.chance(30):
		return cell + " = " + cell + pick(d, " + 1", " + 1", " + 1", " + 1", " + 1", " + 1", " + 1", " - 1")
	case v.domain.kind == expr.Numbers && d.chance(25):
		return fmt.Sprintf("%[1]s = %[1]s + (%[1]s < %[2]s)", cell, v.domain.values[len(v.domain.values)-1])
	case v.domain.role != nil && (!d.nameable(s, v.domain.role) || d.chance(10)):
		return cell + " = none"
	}
	return cell + " = " + d.stored(s, v.domain)
}

func (d *drawer) send(s scope, g *message) string {
	m := s.mover
	var l loop
	held := those(d.held(s), func(h held) bool { return h.domain.role == g.to })
	free := !d.confined(m) || d.strays()
	to := ""
	switch implied := g.to == m.to || g.to.count == 1; {
	case free && len(held) > 0 && d.chance(50):
		to = " to " + pick(d, held...).text
	case implied && (!free || !d.chance(d.urge(g.to)+5)):
		if g.to == m.to && d.chance(10) {
			to = " to peer"
		}
	case d.chance(50):
		to = " to all"
	default:
		l = d.loopOver(&s, agentsOf(g.to))
		to = " to " + l.name
	}
	if l.over == nil && len(g.with) > 0 && d.chance(8) {
		l = d.loopOver(&s, d.countable())
	}
	action := d.sending(s, g) + to
	if variable := strings.TrimPrefix(to, " to "); strings.HasPrefix(variable, "v") && l.over == nil && d.chance(70) {
		return action + " if " + variable + " != none"
	}
	if l.over != nil && l.over.role == m.by && d.chance(85) {
		return fmt.Sprintf("%s for %s if %s != self", action, l, l.name)
	}
	return d.qualified(s, action, l)
}

func (d *drawer) sending(s scope, g *message) string {
	var fields []string
	for _, o := range g.with {
		fields = append(fields, o.field+" = "+d.stored(s, o))
	}
	return "send " + applied(g.name, fields)
}
