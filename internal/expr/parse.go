package expr

import (
	"slices"
	"strconv"
	"strings"
)

const maxErrors = 10 // in one expression

// parser is a recursive descent that resolves names as it goes. After a syntax error it sees only the end of the
// text, so every rule returns at once.
type parser struct {
	scope *Scope
	guard bool
	bound []Name

	words   []Word
	next    int
	tidy    string      // the text, as Tidy has it
	starts  []int       // where each word is in tidy
	forOf   map[int]int // for the index of a bracket, that of the `for` directly within it
	nesting int

	product, unrolled int64
	meanings          map[string]meaning

	errors  []Error
	stopped bool
}

// Agents and ages are terms that only a comparison may use. The parser passes them up in these wrappers.
type (
	agentTerm struct {
		Source
		agent Name
		word  Word
	}
	ageTerm struct {
		*Query
		word Word
	}
)

func (p *parser) whole(text string) Expr {
	p.words = Words(text, MaxWords+1)
	if last := p.words[len(p.words)-1]; last.Text != "" {
		p.fail(last, "the expression is longer than the limit of %d names, numbers and signs", MaxWords)
	}
	p.tidy = Tidy(text)
	p.survey()
	e := p.expression()
	p.expect("", "an operator")
	return p.value(e)
}

// survey matches the brackets and finds each `for`, since a quantifier's variable is used before it is declared.
func (p *parser) survey() {
	var open []int
	p.starts, p.forOf = make([]int, len(p.words)), map[int]int{}
	for i, w := range p.words {
		if i > 0 {
			before := p.words[i-1]
			p.starts[i] = p.starts[i-1] + len(before.Text) + min(1, w.At-before.At-len(before.Text))
		}
		if IsName(w.Text) {
			p.uses(w.Text)
		}
		switch {
		case w.Text == "(":
			open = append(open, i)
		case w.Text == ")" && len(open) == 0:
			p.fail(w, "this ) has no ( before it")
		case w.Text == ")":
			open = open[:len(open)-1]
		case w.Text != "for" || len(open) == 0:
		case p.forOf[open[len(open)-1]] != 0:
			p.fail(w, "a quantifier binds one name; put one inside another, as in `any(any(… for y in ROLE) for x in ROLE)`")
		default:
			p.forOf[open[len(open)-1]] = i
		}
	}
	if len(open) > 0 {
		p.fail(p.words[open[len(open)-1]], "this ( is never closed")
	}
}

// since gives the text from the word with this index to the last one taken.
func (p *parser) since(first int) Source {
	if p.stopped {
		return ""
	}
	return Source(p.tidy[p.starts[first] : p.starts[p.next-1]+len(p.words[p.next-1].Text)])
}

func (p *parser) peek() Word {
	if p.stopped || p.next >= len(p.words) {
		return Word{}
	}
	return p.words[p.next]
}

func (p *parser) take(text string) bool {
	if p.stopped || p.peek().Text != text {
		return false
	}
	p.next++
	return true
}

// expect takes a sign or keyword, or the end if that is empty.
func (p *parser) expect(text, wanted string) {
	if !p.take(text) {
		p.unexpected(wanted)
	}
}

// stumbles are the signs of other languages, with what to write instead.
var stumbles = map[string]string{
	"&&": "and", "&": "and", "||": "or", "|": "or", "!": "not", "=": "==", "<>": "!=", "=>": "implies", "->": "implies",
	"≤": "<=", "≥": ">=", "≠": "!=", "AND": "and", "OR": "or", "NOT": "not",
}

func (p *parser) unexpected(wanted string) {
	if w := p.peek(); stumbles[w.Text] != "" {
		p.fail(w, "write %q in place of %s", stumbles[w.Text], w)
	} else if strings.ContainsAny(w.Text, "“”„‘’") {
		p.fail(w, "%s is not a quote to YAML; use straight quotes", w)
	} else {
		p.fail(w, "expected %s, found %s", wanted, w)
	}
}

func (p *parser) errorf(w Word, format string, args ...any) {
	if !p.stopped {
		p.errors = append(p.errors, errorAt(w, format, args...))
		p.stopped = len(p.errors) >= maxErrors
	}
}

func (p *parser) fail(w Word, format string, args ...any) {
	p.errorf(w, format, args...)
	p.stopped = true
}

// nested parses a rule one level further in.
func (p *parser) nested(rule func() Expr) Expr {
	if p.nesting++; p.nesting > MaxNesting {
		p.fail(p.peek(), "the expression is nested deeper than the limit of %d levels", MaxNesting)
	}
	e := rule()
	p.nesting--
	return e
}

// value reports a term that is used as a number but is none.
func (p *parser) value(e Expr) Expr {
	switch e := e.(type) {
	case agentTerm:
		p.errorf(e.word, "%s is an agent, which can only be compared with another, by == or !=", e.word)
	case ageTerm:
		p.errorf(e.word, "age must be the whole left side of a comparison with a number, as in `%.80s > 2`", e.Source)
	}
	return e
}

func (p *parser) operator(first, last Op) (Op, bool) {
	for op := first; op <= last; op++ {
		if p.take(op.String()) {
			return op, true
		}
	}
	return 0, false
}

// chain parses operands with any of a range of operators between them, and groups them to the left.
func (p *parser) chain(first, last Op, operand func() Expr) Expr {
	start := p.next
	x := operand()
	for {
		op, ok := p.operator(first, last)
		if !ok {
			return x
		}
		left, right := p.value(x), p.value(operand())
		x = &Binary{p.since(start), op, left, right}
	}
}

func (p *parser) expression() Expr {
	start := p.next
	x := p.chain(Or, Or, p.conjunction)
	if !p.take("implies") {
		return x
	}
	left, right := p.value(x), p.value(p.nested(p.expression))
	return &Binary{p.since(start), Implies, left, right}
}

func (p *parser) conjunction() Expr { return p.chain(And, And, p.negation) }

func (p *parser) negation() Expr {
	start := p.next
	if p.take("not") {
		x := p.value(p.nested(p.negation))
		return &Not{p.since(start), x}
	}
	x := p.chain(Add, Sub, p.term)
	op, ok := p.operator(Eq, Ge)
	if !ok {
		return x
	}
	right := p.peek()
	y := p.chain(Add, Sub, p.term)
	e := p.comparison(p.since(start), op, x, y, right)
	second := p.peek()
	if _, ok := p.operator(Eq, Ge); ok {
		p.fail(second, "comparisons do not chain; join two of them with `and`")
	}
	return e
}

func (p *parser) comparison(text Source, op Op, x, y Expr, right Word) Expr {
	switch x := x.(type) {
	case agentTerm:
		if y, ok := y.(agentTerm); ok && (op == Eq || op == Ne) {
			return &Same{text, x.agent, y.agent, op == Ne}
		}
		return &Not{text, p.value(x)}
	case ageTerm:
		if y, ok := y.(*Number); ok && IsNumber(y.String()) {
			if y.Value > MaxTicks {
				p.errorf(right, "an age is compared with %d, above the limit of %d", y.Value, MaxTicks)
			}
			return &Binary{text, op, x.Query, y}
		}
	}
	return &Binary{text, op, p.value(x), p.value(y)}
}

func (p *parser) term() Expr {
	start, w := p.next, p.peek()
	if p.unrolled += p.product; p.unrolled > MaxUnrolled {
		p.fail(w, "with its quantifiers written out, the expression has more than the limit of %d terms", MaxUnrolled)
	}
	switch {
	case p.take("("):
		e := p.nested(p.expression)
		p.expect(")", "an operator or )")
		return e
	case IsNumber(w.Text):
		p.next++
		value, err := strconv.Atoi(w.Text)
		if err != nil || value > MaxNumber {
			p.errorf(w, "the number %s is above the limit of %d", w, MaxNumber)
			value = 0
		}
		return &Number{Source(w.Text), value}
	case w.Text == "-":
		p.fail(w, "a number cannot have a sign; subtract instead, as in `0 - 1`")
	case !IsName(w.Text) || slices.Contains([]string{"implies", "or", "and", "not", "for", "in", "if"}, w.Text):
		p.unexpected("a number, a query or (")
	default:
		p.next++
		return p.named(start, w)
	}
	return &Number{}
}

// named parses the rest of a term that starts with a name.
func (p *parser) named(start int, w Word) Expr {
	for fold := All; fold <= Sum; fold++ {
		if w.Text == fold.String() {
			return p.quantifier(start, fold)
		}
	}
	switch {
	case p.take("."):
		return p.query(start, &w, p.name("a function"))
	case p.peek().Text == "(":
		return p.query(start, nil, w)
	case w.Text == "quiet":
		if p.guard {
			p.errorf(w, "quiet is for properties only: an agent cannot see the network")
		}
		return &Quiet{Source(w.Text)}
	case p.isTruth(w.Text, "true", "True", "TRUE"):
		return &Number{Source(strings.ToLower(w.Text)), 1}
	case p.isTruth(w.Text, "false", "False", "FALSE"):
		return &Number{Source(strings.ToLower(w.Text)), 0}
	}
	agent := p.agent(w)
	if agent.Role == Unknown && len(p.errors) > 0 {
		p.stopped = true // it may have been meant as a number or as an agent
	}
	return agentTerm{Source(w.Text), agent, w}
}

// isTruth allows YAML's spellings of a truth value, unless an agent has that name.
func (p *parser) isTruth(text string, spellings ...string) bool {
	if !slices.Contains(spellings, text) {
		return false
	}
	_, isAgent := p.find(text)
	return !isAgent
}

func (p *parser) name(what string) Word {
	w := p.peek()
	if !IsName(w.Text) {
		p.unexpected(what)
	}
	p.next++
	return w
}

func (p *parser) quantifier(start int, fold Fold) Expr {
	q := &Quantifier{Fold: fold}
	declaration := p.forOf[p.next]
	if declaration == 0 {
		p.fail(p.words[start], "expected %s(EXPRESSION for NAME in ROLE)", fold)
		return q
	}
	body := p.next + 1
	p.next = declaration + 1
	q.Var = p.binding()
	rest, outer := p.next, p.product
	p.bound = append(p.bound, q.Var)
	if p.product *= p.scope.agents(q.Var.Role); p.product > MaxProduct {
		p.fail(p.words[start], "the nested quantifiers range over more than the limit of %d bindings", MaxProduct)
	}
	p.next = body
	q.Body = p.value(p.nested(p.expression))
	p.expect("for", "an operator or `for`")
	p.next = rest
	if p.take("if") {
		q.If = p.value(p.nested(p.expression))
	}
	p.expect(")", "`if` or ), since a quantifier binds one name")
	p.bound, p.product = p.bound[:len(p.bound)-1], outer
	q.Source = p.since(start)
	return q
}

// binding parses `name in role`.
func (p *parser) binding() Name {
	name := p.name("a name, as in `b in bidder`")
	if slices.Contains(Keywords, name.Text) {
		p.fail(name, "%s is a keyword, and cannot name an agent", name)
	}
	p.expect("in", "`in`, as in `b in bidder`")
	word := p.name("a role")
	role, ok := p.scope.Roles.Find(word.Text)
	if !ok {
		role = Unknown
		p.unknown(ARole, word)
	}
	return Name{Name: name.Text, Role: role, Slot: Slot(len(p.bound))}
}
