package jobgen

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// domain is one of the few that a job has, so that its variables, fields and keys often fit each other.
type domain struct {
	kind   expr.DomainKind
	text   string   // as the job writes it
	field  string   // the name of each field, parameter and key that has it
	values []string // unless they are agents
	role   *role    // of its agents
	named  bool     // in `define`
}

type variable struct {
	name     string
	role     *role
	index    []*domain
	domain   *domain
	assigned bool // by a statement that has been drawn
}

func agentsOf(r *role) *domain {
	return &domain{kind: expr.Agents, text: r.name, field: "who_" + r.name, role: r}
}

func (o *domain) numeric() bool { return o.kind == expr.Numbers || o.kind == expr.Bools }

// countable reports whether the domain can index a table, or follow `for NAME in`, and is no role.
func (o *domain) countable() bool { return o.kind == expr.Numbers || o.named }

// mixes reports whether values of the two domains can be compared and assigned. All lists of symbols overlap.
func (o *domain) mixes(other *domain) bool {
	return o.numeric() && other.numeric() || o.kind == other.kind && o.role == other.role
}

// within reports whether the other domain has all of this one's values.
func (o *domain) within(other *domain) bool {
	return o.kind == other.kind && !slices.ContainsFunc(o.values, func(v string) bool { return !slices.Contains(other.values, v) })
}

func (d *drawer) addDomains() {
	d.addRange("k")
	if d.chance(50) {
		d.addRange(pick(d, "j", "j", "k"))
	}
	if d.chance(60) {
		d.domains = append(d.domains, &domain{kind: expr.Bools, text: "bool", field: "flag", values: []string{"false", "true"}})
	}
	if d.chance(55) {
		d.addSymbols("tag", []string{pick(d, "s1", "s1", "s1", "none"), "s2", "s3"}[:pick(d, 2, 2, 3)])
		if d.chance(30) {
			d.addSymbols(pick(d, "mark", "tag"), []string{"s4", "s2"})
		}
	}
	if d.uses.agentValues {
		r := slices.MaxFunc(d.roles, func(a, b *role) int { return a.count - b.count })
		if d.chance(25) {
			r = pick(d, d.roles...)
		}
		if r.count > 1 || r.count == 1 && d.chance(25) || r.count == job.AnyCount && d.strays() {
			d.domains = append(d.domains, agentsOf(r), agentsOf(r))
		}
	}
}

func (d *drawer) addRange(field string) {
	low := pick(d, 0, 0, 1)
	high := low + pick(d, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 0)
	o := &domain{kind: expr.Numbers, text: d.numeral(low) + ".." + d.numeral(high), field: field}
	for n := low; n <= high; n++ {
		o.values = append(o.values, strconv.Itoa(n))
	}
	d.addDomain(o, d.uses.definitions && d.chance(50))
}

func (d *drawer) addSymbols(field string, symbols []string) {
	d.addDomain(&domain{kind: expr.Symbols, text: list(symbols), field: field, values: symbols}, d.chance(50))
}

func (d *drawer) addDomain(o *domain, named bool) {
	if named {
		name := d.fresh("dom")
		d.definitions = append(d.definitions, name+": "+o.text)
		o.text, o.named = name, true
	}
	d.domains = append(d.domains, o)
}

func (d *drawer) countable() *domain { return pick(d, those(d.domains, (*domain).countable)...) }

// fields adds up to n fields, with names that differ, from among some domains.
func (d *drawer) fields(n int, from []*domain) (with []*domain) {
	for range n {
		if o := pick(d, from...); fieldNamed(with, o.field) == nil {
			with = append(with, o)
		}
	}
	return with
}

func fieldNamed(with []*domain, name string) *domain {
	for _, o := range with {
		if o.field == name {
			return o
		}
	}
	return nil
}

// withEntry gives the `with` key, if there are fields.
func withEntry(with []*domain) []string {
	if len(with) == 0 {
		return nil
	}
	var entries []string
	for _, o := range with {
		entries = append(entries, o.field+": "+o.text)
	}
	return []string{"with: " + mapping(entries)}
}

func (d *drawer) addVariables() {
	if !d.uses.variables {
		return
	}
	for _, r := range d.roles {
		for i := range pick(d, 1, 1, 1, 2, 2, 0) {
			v := &variable{name: fmt.Sprint("v", r.name, i+1), role: r, domain: pick(d, d.domains...)}
			if d.chance(15) { // two roles may use one name
				v.name = fmt.Sprint("v", i+1)
			}
			for range pick(d, 0, 0, 0, 0, 1, 1, 1, 2) {
				if d.chance(55) {
					v.index = append(v.index, agentsOf(d.peerOf(r)))
				} else {
					v.index = append(v.index, d.countable())
				}
			}
			if d.Local && d.Any && r.count != job.AnyCount && d.chance(60) {
				v.index = []*domain{agentsOf(those(d.roles, func(r *role) bool { return r.count == job.AnyCount })[0])}
			}
			d.variables = append(d.variables, v)
		}
	}
}

func (d *drawer) variablesOf(r *role) []*variable {
	return those(d.variables, func(v *variable) bool { return v.role == r })
}

func (d *drawer) variableEntries() (entries []string) {
	for _, r := range d.roles {
		var declared []string
		for _, v := range d.variablesOf(r) {
			var index []string
			for _, o := range v.index {
				index = append(index, o.text)
			}
			values := v.domain.text
			if v.domain.role == nil && d.chance(20) {
				values = mapping([]string{"values: " + values, "start: " + d.literal(v.domain)})
			}
			declared = append(declared, fmt.Sprintf("%q: %s", applied(v.name, index), values))
		}
		if len(declared) > 0 {
			entries = append(entries, r.name+": "+mapping(declared))
		}
	}
	return entries
}
