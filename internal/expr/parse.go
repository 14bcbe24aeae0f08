package expr

import (
	"slices"
	"strings"
)

const maxErrors = 10 // in one expression

// parser is a recursive descent that resolves names as it goes. After a syntax error it sees only the end of the
// text, so every rule returns at once.
type parser struct {
	scope *Scope
	view
	bound []Name

	words   []piece
	next    int
	forOf   map[int]int // for the index of a bracket, or for outermost, that of the first `for` directly within it
	nesting int

	product  int64 // how often what is being parsed is evaluated
	unrolled int64 // terms so far, each counted that often

	ordered bool // it has compared agents by their numbers

	errors  []Error
	stopped bool
}

// outermost stands for a bracket around the whole text.
const outermost = -1

// view is who reads an expression, and so which names it can use.
type view struct {
	place        place
	mover        Mover // unless in a property
	self         Name  // likewise
	firstVisible int   // among the bound names
}

type place uint8

const (
	inProperty place = iota
	inGuard
	inStatement
)

func (p *parser) whole(text string) (Expr, []Error) {
	p.load(text)
	t := p.expression()
	p.expect("", "an operator")
	e := p.value(t)
	return e, p.errors
}

func (p *parser) lex(text string) {
	p.words = p.scope.pieces(text, MaxWords+1)
	if last := p.words[len(p.words)-1]; last.Text != "" {
		p.fail(last.Word, "the expression is longer than the limit of %d names, numbers and signs", MaxWords)
	}
}

// load makes a text ready for parsing, with its definitions written out.
func (p *parser) load(text string) {
	p.lex(text)
	p.survey()
	if slices.ContainsFunc(p.words, func(w piece) bool { return p.scope.Macros.Has(w.Text) }) {
		written := p.words
		p.words = p.scope.expansion[:0]
		p.expand(written, 0)
		p.scope.expansion = p.words
		p.survey()
	}
}

// survey matches the brackets and finds each `for`, since the name that it binds is used before it is declared.
func (p *parser) survey() {
	open := []int{outermost}
	p.forOf = map[int]int{}
	for i, w := range p.words {
		switch within := open[len(open)-1]; {
		case w.Text == "(":
			open = append(open, i)
		case w.Text == ")" && within == outermost:
			p.fail(w.Word, "this ) has no ( before it")
		case w.Text == ")":
			open = open[:len(open)-1]
		case w.Text == "for" && p.forOf[within] == 0 && p.binds(i):
			p.forOf[within] = i
		}
	}
	if within := open[len(open)-1]; within != outermost {
		p.fail(p.words[within].Word, "this ( is never closed")
	}
}

// binds tells the keyword `for` from a message or a field of that name.
func (p *parser) binds(i int) bool {
	if i == 0 || i+1 == len(p.words) || p.words[i-1].Text == "." || p.words[i+1].Text == "." {
		return false
	}
	startsAction := i == 1 || p.words[i-2].Text == "else"
	return !startsAction || p.words[i-1].Text != "send"
}

// since gives the text from the word with this index to the last one taken.
func (p *parser) since(first int) Source {
	if p.stopped || p.words[first].text != p.words[p.next-1].text {
		return ""
	}
	return Source((*p.words[first].text)[p.words[first].start:p.words[p.next-1].end])
}

func (p *parser) peek() Word {
	if p.stopped || p.next >= len(p.words) {
		return Word{}
	}
	return p.words[p.next].Word
}

// ahead gives the text of the word that is n after the next.
func (p *parser) ahead(n int) string {
	if p.stopped || p.next+n >= len(p.words) {
		return ""
	}
	return p.words[p.next+n].Text
}

func (p *parser) take(text string) bool {
	if p.stopped || p.ahead(0) != text {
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

func (p *parser) name(what string) Word {
	w := p.peek()
	if !IsName(w.Text) {
		p.unexpected(what)
	}
	p.next++
	return w
}

// foreignSigns are the signs of other languages, with what to write instead.
var foreignSigns = map[string]string{
	"&&": "and", "&": "and", "||": "or", "|": "or", "!": "not", "=": "==", "<>": "!=", "=>": "implies", "->": "implies",
	"≤": "<=", "≥": ">=", "≠": "!=", "AND": "and", "OR": "or", "NOT": "not",
}

func (p *parser) unexpected(wanted string) {
	switch w := p.peek(); {
	case foreignSigns[w.Text] != "":
		p.fail(w, "write %q in place of %s", foreignSigns[w.Text], w)
	case strings.ContainsAny(w.Text, "“”„‘’"):
		p.fail(w, "%s is not a quote to YAML; use straight quotes", w)
	case w.Text == "[":
		p.fail(w, "write round brackets in place of square ones, as in `seen(k)` and `state in (idle, done)`")
	case w.Text == `"` || w.Text == "'":
		p.fail(w, "expected %s, found a quote; a symbol is written without quotes", wanted)
	default:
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
func (p *parser) nested(rule func() term) term {
	p.nesting++
	if p.nesting > MaxNesting {
		p.fail(p.peek(), "the expression is nested deeper than the limit of %d levels", MaxNesting)
	}
	t := rule()
	p.nesting--
	return t
}

// countTerms adds to the terms that one evaluation can visit.
func (p *parser) countTerms(at Word, terms int64) {
	p.unrolled += terms
	if p.unrolled > MaxUnrolled {
		p.fail(at, "with its quantifiers written out, the expression has more than the limit of %d terms", MaxUnrolled)
	}
}

func (p *parser) operator(ops ...Op) (Op, bool) {
	for _, op := range ops {
		if p.take(op.String()) {
			return op, true
		}
	}
	return 0, false
}

// chain parses operands with any of some operators between them, and groups them to the left.
func (p *parser) chain(operand func() term, ops ...Op) term {
	start := p.next
	x := operand()
	for {
		op, ok := p.operator(ops...)
		if !ok {
			return x
		}
		left, right := p.value(x), p.value(operand())
		x = term{Expr: &Binary{p.since(start), op, left, right}, word: x.word}
	}
}

func (p *parser) expression() term {
	start := p.next
	x := p.chain(p.conjunction, Or)
	if !p.take("implies") {
		return x
	}
	left, right := p.value(x), p.value(p.nested(p.expression))
	return term{Expr: &Binary{p.since(start), Implies, left, right}, word: x.word}
}

func (p *parser) conjunction() term { return p.chain(p.negation, And) }

func (p *parser) sum() term { return p.chain(p.term, Add, Sub) }

func (p *parser) negation() term {
	start, first := p.next, p.peek()
	if !p.atField() && p.take("not") {
		x := p.value(p.nested(p.negation))
		return term{Expr: &Not{p.since(start), x}, word: first}
	}
	unrolled, expanded := p.unrolled, p.scope.Expanded
	x := p.sum()
	var e Expr
	if op, ok := p.operator(comparisons...); ok {
		y := p.sum()
		e = p.compare(p.since(start), op, x, y)
	} else if p.ahead(0) == "in" || p.ahead(0) == "not" && p.ahead(1) == "in" {
		e = p.membership(start, x, p.unrolled-unrolled, p.scope.Expanded-expanded)
	} else {
		return x
	}
	second := p.peek()
	if _, ok := p.operator(comparisons...); ok {
		p.fail(second, "comparisons do not chain; join two of them with `and`")
	}
	return term{Expr: e, word: first}
}

// membership parses the rest of `x in (a, b)` as `x == a or x == b`. Each comparison costs again what x did.
func (p *parser) membership(start int, x term, terms int64, expanded int) Expr {
	subject := string(p.since(start))
	negated := p.take("not")
	p.take("in")
	p.expect("(", "a list in brackets, as in `state in (idle, done)`")
	var items []term
	var texts []string
	for more := true; more; more = p.take(",") {
		from := p.next
		items = append(items, p.nested(p.expression))
		p.countTerms(x.word, terms)
		p.spend(x.word, len(subject)+expanded)
		texts = append(texts, subject+" == "+string(p.since(from)))
	}
	p.expect(")", "a comma or )")
	if p.stopped {
		return &Number{}
	}
	if x.sort == anAge {
		return p.value(x)
	}
	joined := strings.Join(texts, " or ")
	e, end := p.compare(Source(texts[0]), Eq, x, items[0]), len(texts[0])
	for i := 1; i < len(items); i++ {
		end += len(" or ") + len(texts[i])
		e = &Binary{Source(joined[:end]), Or, e, p.compare(Source(texts[i]), Eq, x, items[i])}
	}
	if negated {
		return &Not{p.since(start), e}
	}
	return quoting(e, p.since(start))
}

// quoting changes the text of a node.
func quoting(e Expr, text Source) Expr {
	e.(interface{ setSource(Source) }).setSource(text)
	return e
}
