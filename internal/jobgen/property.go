package jobgen

import (
	"fmt"
	"strings"
)

func (d *drawer) property() string {
	if kind := pick(d, "always", "never", "possible", "finally", "whenever"); kind != "whenever" {
		return fmt.Sprintf("{%s: %q}", kind, d.claim(kind))
	}
	var s scope
	var bindings []string
	for range pick(d, 0, 1, 1, 1, 2) {
		over := agentsOf(pick(d, d.roles...))
		if d.stateful(25) {
			over = d.countable()
		}
		bindings = append(bindings, d.loopOver(&s, over).String())
	}
	trigger := d.condition(s, 1)
	if d.stateful(35) {
		trigger = d.progress() + pick(d, "", " and ("+trigger+")")
	}
	entries := []string{fmt.Sprintf("whenever: %q", trigger), fmt.Sprintf("eventually: %q", d.condition(s, 1))}
	if len(bindings) > 0 {
		entries = append(entries, fmt.Sprintf("for: %q", strings.Join(bindings, ", ")))
	}
	if d.stateful(50) {
		entries = append(entries, "within: "+d.numeral(d.below(d.Window+1)))
	}
	return mapping(entries)
}

// claim draws the body of a property. Left to chance, half of them would be decided before the first step.
func (d *drawer) claim(kind string) string {
	if kind == "finally" || !d.stateful(80) {
		return d.condition(scope{}, 2)
	}
	if kind == "always" {
		return fmt.Sprintf("%s implies (%s)", d.progress(), d.condition(scope{}, 1))
	}
	return fmt.Sprintf("%s and (%s)", d.progress(), d.condition(scope{}, 1))
}

// progress draws a condition that only a run of some length can meet.
func (d *drawer) progress() string {
	if d.chance(35) {
		return d.made(recent(d, d.moves))
	}
	var terms []string
	for _, m := range d.moves {
		terms = append(terms, d.made(m))
	}
	return fmt.Sprint(strings.Join(terms, " + "), " >= ", 2+d.below(len(terms)-1))
}

// made counts the times that anyone has made a move.
func (d *drawer) made(m *move) string {
	var s scope
	loops := ""
	name := func(r *role) string {
		if r.count == 1 {
			return r.name
		}
		l := d.loopOver(&s, agentsOf(r))
		loops += " for " + l.String()
		return l.name
	}
	holder, arguments := name(m.by), []string{m.name}
	if m.to != nil {
		arguments = append(arguments, name(m.to))
	}
	query := holder + "." + applied("made", arguments)
	if loops == "" {
		return query
	}
	return "sum(" + query + loops + ")"
}
