package expr

import (
	"slices"
	"strconv"

	"github.com/sccheck/sccheck/internal/nearmiss"
)

// Domain reads `bool`, a range, a role, or the name of a domain. It gives nil if there are errors.
func (s *Scope) Domain(text string) (*Domain, []Error) {
	if text == "bool" {
		return &Domain{Kind: Bools, High: 1}, nil
	}
	p := s.plain(text)
	d := p.domain("bool", "bool, a range such as 0..3, a list of symbols such as [idle, busy], a role or a named domain")
	p.expect("", "the end of the domain")
	if p.errors != nil {
		return nil, p.errors
	}
	return d, nil
}

// VariableHeading reads `name` or `name(INDEX, …)`.
func (s *Scope) VariableHeading(text string) (name Word, index []*Domain, errs []Error) {
	p := s.plain(text)
	name = p.heading("a variable", func() {
		index = append(index, p.domain("", "an index: a role, a range such as 1..2, or a named domain"))
	})
	return name, index, p.errors
}

// DefinitionHeading reads `name` or `name(parameter, …)`.
func (s *Scope) DefinitionHeading(text string) (name Word, parameters []string, errs []Error) {
	p := s.plain(text)
	name = p.heading("a definition", func() {
		w := p.name("the name of a parameter")
		if slices.Contains(Keywords, w.Text) {
			p.fail(w, "%s is a keyword, and cannot name a parameter", w)
		}
		if slices.Contains(parameters, w.Text) {
			p.fail(w, "two parameters are named %s", w)
		}
		parameters = append(parameters, w.Text)
	})
	return name, parameters, p.errors
}

func (p *parser) heading(what string, item func()) Word {
	name := p.name("the name of " + what)
	if p.take("(") {
		for n, more := 1, true; more; n, more = n+1, p.take(",") {
			if n > MaxIndexes {
				p.fail(p.peek(), "more than the limit of %d in these brackets", MaxIndexes)
			}
			item()
		}
		if p.peek().Text == "" {
			p.fail(name, "the ( is never closed; inside {…} a comma ends a key, so quote one that has a comma")
		}
		p.expect(")", "a comma or )")
	}
	p.expect("", "the end of the name, which has only letters, digits and _")
	return name
}

// domain parses a range, a role or the name of a domain, and gives nil after an error. The caller may accept one other
// word, which is then offered for a slip.
func (p *parser) domain(other, wanted string) *Domain {
	w := p.peek()
	if p.ahead(1) == ".." || IsNumber(w.Text) || p.scope.Constants.Has(w.Text) || w.Text == "-" {
		return p.numberRange()
	}
	if w.Text == "[" {
		p.fail(w, "a list of symbols cannot be written here: name it under `define`, as in `states: [idle, done]`")
	}
	p.name(wanted)
	if d, ok := p.scope.Domains.Get(w.Text); ok {
		return d
	}
	if role, ok := p.scope.Roles.Find(w.Text); ok {
		return p.scope.agentsOf(role)
	}
	known := slices.Concat(p.scope.Roles.Names, p.scope.Domains.Names, []string{other})
	switch meant, near := nearmiss.Find(w.Text, known); {
	case p.stopped:
	case w.Text == "bool":
		p.errorf(w, "expected %s; for bool, write 0..1", wanted)
	case p.scope.Macros.Has(w.Text):
		p.errorf(w, "%s is defined as an expression, and a named domain is a range or a list of symbols", w)
	case near:
		p.errorf(w, "unknown role or domain %s; did you mean %q?", w, meant)
	case p.scope.Moves.Has(w.Text) || p.scope.Commitments.Has(w.Text):
		p.unknown(ARole, w)
	default:
		p.errorf(w, "unknown role or domain %s; expected %s", w, wanted)
	}
	return nil
}

func (p *parser) numberRange() *Domain {
	first := p.peek()
	low := p.rangeEnd()
	p.expect("..", "a range, such as 0..3")
	high := p.rangeEnd()
	switch {
	case p.stopped:
	case low > high:
		p.errorf(first, "the range %d..%d ends before it starts", low, high)
	case high-low >= MaxRange:
		p.errorf(first, "the range %d..%d has more than the limit of %d values", low, high, MaxRange)
	default:
		return &Domain{Kind: Numbers, Low: low, High: high}
	}
	return nil
}

func (p *parser) rangeEnd() int {
	w := p.peek()
	value, ok := p.number()
	switch {
	case w.Text == "-":
		p.fail(w, "a range cannot go below 0")
	case !ok:
		p.fail(w, "%s", p.scope.NoConstant(w))
	case p.peek().Text == "+" || p.peek().Text == "-":
		p.fail(p.peek(), "each end of a range is one number or constant: name the sum under `define`")
	}
	return value
}

// number takes digits or the name of a constant, if that is what comes next.
func (p *parser) number() (value int, ok bool) {
	w := p.peek()
	value, ok = p.scope.Constants.Get(w.Text)
	if IsNumber(w.Text) {
		ok = true
		value, _ = strconv.Atoi(w.Text) // the largest int, if it is out of range
	}
	if value > MaxNumber {
		p.errorf(w, "the number %s is above the limit of %d", w, MaxNumber)
		value = 0
	}
	if ok {
		p.next++
	}
	return value, ok
}

// NoConstant says why a word cannot stand where a number must.
func (s *Scope) NoConstant(w Word) string {
	if s.Defines(w.Text) {
		return w.String() + " is not a constant: a constant has only numbers and other constants, with + and -, and is not below 0"
	}
	message := "expected a number or a constant, found " + w.String()
	if meant, ok := nearmiss.Find(w.Text, s.Constants.Names); ok {
		message += nearmiss.Hint(w.Text, []string{meant})
	}
	return message
}

// Define adds a definition whose body is text, of whichever kind that makes it. The definitions that it uses must have
// been added.
func (s *Scope) Define(name string, parameters []string, text string) []Error {
	p := s.plain(text)
	has := func(text string) bool {
		return slices.ContainsFunc(p.words, func(w piece) bool { return w.Text == text })
	}
	computed := slices.ContainsFunc(p.words, func(w piece) bool {
		return !IsNumber(w.Text) && !s.Constants.Has(w.Text) && !slices.Contains([]string{"+", "-", "(", ")", ""}, w.Text)
	})
	switch {
	case parameters == nil && !computed:
		if value := p.constant(text); value >= 0 {
			s.Constants.Add(name, value)
		} else {
			s.Macros.Add(name, s.plain(text).macro(nil, text)) // it is no constant, but an expression can be below 0
		}
	case parameters == nil && (has("..") && !has("for") || s.Domains.Has(Tidy(text))):
		s.Domains.Add(name, p.domain("", "a range"))
		p.expect("", "the end of the range")
	default:
		s.Macros.Add(name, p.macro(parameters, text))
	}
	return p.errors
}

// constant gives the value of numbers and constants with + and -.
func (p *parser) constant(text string) int {
	first := p.peek()
	if first.Text == "-" {
		p.fail(first, "a constant cannot be below 0")
	}
	e, errs := p.whole(text)
	if errs != nil {
		return 0
	}
	value := total(e)
	if value > MaxNumber {
		p.errorf(first, "this constant is %d, above the limit of %d", value, MaxNumber)
		return 0
	}
	return int(value)
}

// total evaluates numbers with + and -.
func total(e Expr) int64 {
	b, ok := e.(*Binary)
	switch {
	case !ok:
		return int64(e.(*Number).Value)
	case b.Op == Add:
		return total(b.X) + total(b.Y)
	}
	return total(b.X) - total(b.Y)
}
