package expr

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/english"
)

// A term is an expression with what the parser knows of its values.
type term struct {
	Expr
	word   Word // its first, where errors are reported
	sort   sort
	domain *Domain // the symbols or agents that it can be
	bare   bool    // it is digits, with no brackets around them
	fixed  bool    // it is digits or a constant
}

type sort uint8

const (
	aNumber sort = iota
	aSymbol
	anAgent
	theNone // a symbol or no agent, as the other side has it
	anAge   // a number that only a comparison can use
	inError // nothing is checked against it, so that one fault gives one message
)

func faulty() term { return term{Expr: &Number{}, sort: inError} }

var sorts = map[DomainKind]sort{Numbers: aNumber, Bools: aNumber, Symbols: aSymbol, Agents: anAgent}

// of gives the term for an expression whose values are those of a domain.
func of(d *Domain, e Expr, w Word) term {
	return term{Expr: e, word: w, sort: sorts[d.Kind], domain: d}
}

// describe says what a term is, as in `"peer" is an agent of client`.
func (t term) describe() string {
	what := "a number"
	switch t.sort {
	case aSymbol, theNone:
		what = "a symbol"
	case anAgent:
		what = t.domain.values()
	case aNumber, anAge, inError:
	}
	return fmt.Sprintf("%.60q is %s", t.String(), what)
}

// values says what a domain holds.
func (d *Domain) values() string {
	switch d.Kind {
	case Symbols:
		return fmt.Sprintf("%.160s", english.Or(d.Names))
	case Agents:
		return fmt.Sprintf("an agent of %.60s", d.RoleName)
	case Bools:
		return "true or false"
	case Numbers:
	}
	return "a number in " + d.String()
}

// value reports a term that is used as a number but is none.
func (p *parser) value(t term) Expr {
	switch t.sort {
	case anAgent:
		p.errorf(t.word, "%.60q is an agent, not a number: compare it with another, as in `x == y`", t.String())
	case aSymbol, theNone:
		p.errorf(t.word, "%s, not a number: compare it with ==, != or `in`", t.describe())
	case anAge:
		p.errorf(t.word, "age must be the whole left side of a comparison with a number, as in `%.80s > 2`", t.String())
	case aNumber, inError:
	}
	return t.Expr
}

// resolveNone gives `none` the sort of a domain that it meets. Other terms stay as they are.
func (p *parser) resolveNone(t term, d *Domain) term {
	switch {
	case t.sort != theNone || d == nil:
		return t
	case d.Kind == Agents:
		nobody := *d
		nobody.Low, nobody.High = NoAgent, NoAgent
		return of(&nobody, t.Expr, t.word)
	case d.Kind == Symbols:
		return p.symbol(Source(t.String()), t.word)
	}
	return t
}

// symbol gives the term for a symbol. One that is in no list has a number that no other has.
func (p *parser) symbol(text Source, w Word) term {
	value, ok := p.scope.Symbols.Find(w.Text)
	if !ok {
		value = len(p.scope.Symbols.Names)
	}
	return of(&Domain{Kind: Symbols, Symbols: []int{value}, Names: []string{w.Text}}, &Symbol{text, value}, w)
}

func (p *parser) compare(text Source, op Op, x, y term) Expr {
	x, y = p.resolveNone(x, y.domain), p.resolveNone(y, x.domain)
	equality := op == Eq || op == Ne
	a, xNamed := x.Expr.(*Bound)
	b, yNamed := y.Expr.(*Bound)
	switch {
	case x.sort == inError || y.sort == inError:
	case x.sort == anAge && y.fixed:
		if limit := y.Expr.(*Number).Value; limit > MaxTicks {
			p.errorf(y.word, "an age is compared with %d, above the limit of %d", limit, MaxTicks)
		}
	case x.sort == anAge || y.sort == anAge:
		p.value(x)
		p.value(y)
	case x.sort != y.sort:
		p.errorf(x.word, "%s and %s, so they cannot be compared", x.describe(), y.describe())
	case x.sort == aNumber:
	case x.sort == anAgent && equality && xNamed && yNamed:
		return &Same{text, a.Name, b.Name, op == Ne}
	case x.sort == anAgent && equality && x.domain.Role != y.domain.Role:
		return bothNone(text, op, x, y)
	case x.sort == anAgent:
		p.compareAgents(x, y, equality)
	case !equality:
		p.errorf(x.word, "symbols have no order: compare them with ==, != or `in`")
	case x.sort == aSymbol && x.domain.shared(y.domain) == 0 && !isSwitch(x, y):
		p.never(x, y)
	}
	return &Binary{text, op, x.Expr, y.Expr}
}

// bothNone compares agents of different roles, whose numbers mean nothing to each other.
func bothNone(text Source, op Op, x, y term) Expr {
	isNone := func(t term) Expr {
		return &Binary{Source(t.String() + " == none"), Eq, t.Expr, &Symbol{"none", NoAgent}}
	}
	var equal Expr = &Number{text, 0}
	if x.domain.Low == NoAgent && y.domain.Low == NoAgent {
		equal = &Binary{text, And, isNone(x), isNone(y)}
	}
	if op == Ne {
		return &Not{text, quoting(equal, Source(x.String()+" == "+y.String()))}
	}
	return equal
}

// isSwitch recognises two symbols of which a definition supplies one, as in `mode == fast`. That they differ is no slip.
func isSwitch(x, y term) bool {
	return isSymbol(x) && isSymbol(y) && (x.word.In != "" || y.word.In != "")
}

func isSymbol(t term) bool {
	_, ok := t.Expr.(*Symbol)
	return ok
}

func (p *parser) compareAgents(x, y term, equality bool) {
	role := &p.scope.Roles.Items[x.domain.Role]
	switch {
	case x.domain.Role != y.domain.Role:
		p.errorf(x.word, "%s and %s, so they cannot be compared", x.describe(), y.describe())
	case equality && (x.domain.High < y.domain.Low || y.domain.High < x.domain.Low):
		p.never(x, y)
	case equality:
	case role.Any:
		p.errorf(x.word, "%.60s has any number of agents, so they must stay interchangeable and cannot be compared by "+
			"order; give the role a count", x.domain.RoleName)
	default:
		role.Ordered, p.ordered = true, true
	}
}

// never reports a comparison of two terms that have no value in common.
func (p *parser) never(x, y term) {
	if isSymbol(x) && !isSymbol(y) {
		x, y = y, x
	}
	p.errorf(y.word, "%.60q is %s, and can never be %.60q", x.String(), x.domain.values(), y.String())
}

// A usage is why a value must be of some domain.
type usage uint8

const (
	stored usage = iota // or sent
	asIndex
	asKey // or as a query's last argument: outside its domain the query gives 0
)

// into checks that a term can be a value of the domain of `what`.
func (p *parser) into(t term, d *Domain, how usage, what string) Expr {
	t = p.resolveNone(t, d)
	fits := true
	switch {
	case t.sort == inError:
	case t.sort == anAge:
		p.value(t)
	case t.sort != sorts[d.Kind], t.sort == anAgent && t.domain.Role != d.Role:
		p.errorf(t.word, "%s is %s, but %s", what, d.values(), t.describe())
	case how == asKey, how == asIndex && !t.bare:
	case t.sort == aSymbol && isSymbol(t):
		fits = d.shared(t.domain) > 0
	case t.sort == anAgent:
		fits = t.domain.High >= d.Low
	case t.bare:
		_, fits = d.Fit(t.Expr.(*Number).Value)
	}
	if !fits {
		p.errorf(t.word, "%s is %s, and can never be %.60q", what, d.values(), t.String())
	}
	return t.Expr
}

// list parses one value for each domain, in brackets, after a name. The example shows how that is written.
func (p *parser) list(name Word, domains []*Domain, how usage, noun string, example func() string) []Expr {
	var terms []term
	if p.ahead(0) == "[" {
		p.fail(p.peek(), "write round brackets in place of square ones, as in `%.120s`", example())
	}
	if p.take("(") {
		for more := true; more; more = p.take(",") {
			terms = append(terms, p.nested(p.expression))
		}
		p.expect(")", "an operator, a comma or )")
	}
	if len(terms) != len(domains) && !slices.ContainsFunc(terms, func(t term) bool { return t.sort == inError }) {
		p.errorf(name, "%s is written with %s, as in `%.120s`", name, english.Counted(len(domains), noun), example())
	}
	if len(terms) != len(domains) {
		return nil
	}
	var values []Expr
	for i, t := range terms {
		values = append(values, p.into(t, domains[i], how, "this "+noun+" of "+name.Text))
	}
	return values
}
