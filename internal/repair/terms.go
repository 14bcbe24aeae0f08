package repair

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// term is something that a guard can read.
type term struct {
	text   string
	sort   termSort
	domain *job.Domain // of data
	cost   int
	over   *job.Role // if the text has the bound name, the role that it ranges over
	tree   expr.Expr

	singlesOut bool // it names one key or cell, though the move is given one that would fit
}

type termSort uint8

const (
	data  termSort = iota // a variable, a parameter, a field or an agent
	count                 // a query
	age
	claim // true or false
)

// vocabulary is the terms that the guard of one move can read.
type vocabulary struct {
	move  *job.Move
	terms []term
}

// valuesIn evaluates the terms at each step of a run that makes the move.
func (v *vocabulary) valuesIn(r *run) [][]int {
	values, known := r.values[v]
	if known {
		return values
	}
	for _, e := range r.events {
		if e.Move != nil && e.Move.Name == v.move.Name {
			row := make([]int, len(v.terms))
			for i, t := range v.terms {
				row[i] = e.Judged.Eval(t.tree, e.Frame)
			}
			values = append(values, row)
		}
	}
	r.values[v] = values
	return values
}

// mostWays bounds how many ways of filling in the indexes of one table, or the keys of one commitment, are tried.
const mostWays = 16

// termWriter writes the terms for one move. It need not be exact: the job reader drops those that do not fit.
type termWriter struct {
	*search
	move    *job.Move
	bound   string // a name that the job does not use
	scalars []term
}

func (s *search) vocabulary(m *job.Move) *vocabulary {
	w := &termWriter{search: s, move: m, bound: s.freshName()}
	w.scalars = w.scalarTerms()
	v, seen := &vocabulary{move: m}, map[string]bool{}
	for _, t := range slices.Concat(w.scalars, w.cells(), w.queries(), w.borrowed()) {
		for _, t := range w.closed(t) {
			if seen[t.text] || s.ctx.Err() != nil {
				continue
			}
			seen[t.text], t.tree = true, w.parse(t)
			if t.tree != nil {
				v.terms = append(v.terms, t)
			}
		}
	}
	return v
}

func (s *search) freshName() string {
	document, _ := s.base.MarshalJSON()
	words := expr.Words(string(document), len(document))
	name := "x"
	for slices.ContainsFunc(words, func(w expr.Word) bool { return w.Text == name }) {
		name += "x"
	}
	return name
}

// parse gives nil for a term that the guard cannot have.
func (w *termWriter) parse(t term) expr.Expr {
	if t.tree != nil {
		return t.tree
	}
	guard := t.text
	switch t.sort {
	case data:
		guard += " == " + t.text
	case age:
		guard += " == 0"
	case count, claim:
	}
	j, err := w.Read("moves." + w.move.Name + ".when=" + quoted(guard))
	if err != nil {
		return nil
	}
	tree := j.Move(w.move.Name).When
	if guard == t.text {
		return tree
	}
	if comparison, ok := tree.(*expr.Binary); ok {
		return comparison.X
	}
	return nil
}

// given lists the move's parameters, and the fields of the message that it handles.
func (w *termWriter) given() []term {
	m := w.move
	var terms []term
	for _, p := range m.With {
		terms = append(terms, term{text: p.Name, domain: p.Domain, cost: 1})
	}
	if m.On != nil {
		for _, f := range m.On.With {
			terms = append(terms, term{text: m.On.Name + "." + f.Name, domain: f.Domain, cost: 1})
		}
	}
	return terms
}

func (w *termWriter) scalarTerms() []term {
	m, terms := w.move, w.given()
	for _, v := range w.base.Variables {
		if v.Role == m.By && len(v.Index) == 0 {
			terms = append(terms, term{text: v.Name, domain: v.Domain, cost: 1})
		}
	}
	if m.To != nil {
		terms = append(terms, w.agent("peer", m.To, expr.Peer))
	}
	return append(terms, w.agent("self", m.By, expr.Self))
}

func (w *termWriter) agent(name string, r *job.Role, slot expr.Slot) term {
	role := slices.Index(w.base.Roles, r)
	return term{text: name, domain: w.agents(r), tree: &expr.Bound{Name: expr.Name{Name: name, Role: role, Slot: slot}}}
}

func (w *termWriter) agents(r *job.Role) *job.Domain {
	return &job.Domain{Kind: expr.Agents, Role: slices.Index(w.base.Roles, r), RoleName: r.Name, High: r.Count - 1}
}

func (w *termWriter) cells() []term {
	var terms []term
	for _, v := range w.base.Variables {
		if v.Role != w.move.By || len(v.Index) == 0 {
			continue
		}
		for _, index := range w.arguments(v.Index) {
			terms = append(terms, term{text: v.Name + "(" + index.text + ")", domain: v.Domain, cost: 1 + index.cost, over: index.over, singlesOut: index.singlesOut})
		}
	}
	return terms
}

// arguments lists ways to give a value for each domain, with commas between.
func (w *termWriter) arguments(domains []*job.Domain) []term {
	ways := []term{{}}
	for _, d := range domains {
		var longer []term
		for _, way := range ways {
			for _, value := range w.valuesOf(d) {
				if way.over != nil && value.over != nil {
					continue
				}
				next := term{text: strings.TrimPrefix(way.text+", "+value.text, ", "), cost: way.cost + value.cost}
				next.over, next.singlesOut = cmp.Or(way.over, value.over), way.singlesOut || value.singlesOut
				longer = append(longer, next)
			}
		}
		slices.SortStableFunc(longer, func(a, b term) int { return a.cost - b.cost })
		ways = longer[:min(len(longer), mostWays)]
	}
	return ways
}

func (w *termWriter) valuesOf(d *job.Domain) []term {
	values := slices.DeleteFunc(slices.Clone(w.scalars), func(t term) bool { return !alike(t.domain, d) })
	if d.Kind != expr.Agents {
		given := slices.ContainsFunc(w.given(), func(t term) bool { return alike(t.domain, d) })
		for i := range min(d.Size(), mostWays/4) {
			values = append(values, term{text: d.Format(d.At(i)), cost: 2, singlesOut: given})
		}
		return values
	}
	r := w.base.Roles[d.Role]
	if r.Count > 1 {
		return append(values, term{text: w.bound, cost: 2, over: r})
	}
	return []term{{text: r.Name}}
}

// alike reports whether values of the two domains can be equal.
func alike(a, b *job.Domain) bool {
	switch a.Kind {
	case expr.Agents:
		return b.Kind == expr.Agents && a.Role == b.Role
	case expr.Symbols:
		return slices.ContainsFunc(a.Symbols, func(s int) bool { return slices.Contains(b.Symbols, s) })
	case expr.Numbers, expr.Bools:
	}
	return a.Kind == b.Kind
}

func (w *termWriter) queries() []term {
	by := w.move.By
	var terms []term
	ask := func(subject term, other *job.Role, functions ...expr.Func) {
		for _, last := range w.others(other) {
			for i, f := range functions {
				t := term{text: fmt.Sprintf("%s(%s%s)", f, subject.text, last.text), sort: count, over: last.over, singlesOut: subject.singlesOut}
				t.cost = 2 + subject.cost + last.cost + min(i/2, 1)
				if f == expr.Age {
					t.sort = age
				}
				terms = append(terms, t)
			}
		}
	}
	for _, c := range w.base.Commitments {
		other := map[*job.Role]*job.Role{c.Debtor: c.Creditor, c.Creditor: c.Debtor}[by]
		if other == nil {
			continue
		}
		for _, subject := range w.keyed(c) {
			ask(subject, other, expr.Accepted, expr.Cancelled, expr.Active, expr.Fulfilled, expr.Violated, expr.Conditional, expr.Performed, expr.Failed)
		}
	}
	for _, m := range w.base.Messages {
		other := map[*job.Role]*job.Role{m.From: m.To, m.To: m.From}[by]
		if other == nil {
			continue
		}
		ask(term{text: m.Name}, other, expr.Sent, expr.Received, expr.Age)
		if slices.ContainsFunc(m.Say, func(t job.Token) bool { return t.Proposal != nil }) {
			ask(term{text: m.Name}, other, expr.Open, expr.Expired, expr.Agreed, expr.Refused)
		}
	}
	for _, m := range w.base.Moves {
		if m.By == by && m.Message == nil {
			ask(term{text: m.Name, cost: 1}, m.To, expr.Made, expr.Age)
		}
	}
	return terms
}

func (w *termWriter) keyed(c *job.Commitment) []term {
	if len(c.Terms.Keys) == 0 {
		return []term{{text: c.Name}}
	}
	var domains []*job.Domain
	for _, key := range c.Terms.Keys {
		domains = append(domains, key.Domain)
	}
	ways := w.arguments(domains)
	for i := range ways {
		ways[i].text = c.Name + "(" + ways[i].text + ")"
	}
	return ways
}

// others lists the last arguments that a query about a role can have, each with its comma.
func (w *termWriter) others(r *job.Role) []term {
	if r == nil || r.Count == 1 {
		return []term{{}}
	}
	values := w.valuesOf(w.agents(r))
	for i, v := range values {
		values[i].text = ", " + v.text
		if v.text == "peer" {
			values[i].text = ""
		}
	}
	return values
}

// closed gives a term as it is, or the ways to quantify it if it has the bound name.
func (w *termWriter) closed(t term) []term {
	if t.over == nil {
		return []term{t}
	}
	bodies := []string{t.text}
	switch {
	case t.sort == age:
		bodies = nil
		for _, span := range append(spans(w.base), 0) {
			bodies = append(bodies, fmt.Sprint(t.text, " > ", span), fmt.Sprint(t.text, " > ", 2*span))
		}
	case t.sort == data && t.domain.Kind == expr.Symbols:
		bodies = nil
		for _, symbol := range t.domain.Names {
			bodies = append(bodies, t.text+" == "+symbol)
		}
	}
	var terms []term
	for _, body := range bodies {
		body = fmt.Sprintf("%s for %s in %s", body, w.bound, t.over.Name)
		terms = append(terms,
			term{text: "any(" + body + ")", sort: claim, cost: t.cost},
			term{text: "all(" + body + ")", sort: claim, cost: t.cost},
			term{text: "count(" + body + ")", sort: count, cost: t.cost + 1})
		if w.move.To == t.over {
			terms = append(terms, term{text: fmt.Sprintf("any(%s if %s != peer)", body, w.bound), sort: claim, cost: t.cost + 1})
		}
	}
	return terms
}

// borrowed is the conditions that the job has already: its definitions, and the parts of the role's guards and statements.
func (w *termWriter) borrowed() []term {
	var terms []term
	for _, name := range w.source.node("define").Keys() {
		terms = append(terms, term{text: name, sort: claim, cost: 1})
	}
	note := func(e expr.Expr) {
		_, isBinary := e.(*expr.Binary)
		_, isQuantifier := e.(*expr.Quantifier)
		if isBinary || isQuantifier {
			terms = append(terms, term{text: e.String(), sort: claim, cost: 2 + len(e.String())/16})
		}
	}
	for _, m := range w.base.Moves {
		if m.By != w.move.By {
			continue
		}
		expr.Walk(m.When, note)
		for _, statement := range m.Then {
			if statement.If != nil {
				expr.Walk(statement.If, note)
			}
		}
	}
	return terms
}
