package expr

import (
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
)

// Macro is a definition of the third kind. Its body takes its meaning from where it is used, so it is kept as words.
type Macro struct {
	parameters []string
	body       []piece
	takes      []int // for each piece of the body, the parameter that it is, or -1
}

// A piece is a word, with where it stands in the text that the nodes of the tree quote. That text is the expression's
// own or, within a use of a definition, the body with its arguments filled in. The brackets around the body stand for
// the whole use, so the first and last piece of any node are in the same text.
type piece struct {
	Word
	spaced     bool // white space comes before it
	use        bool // it is what a use of a definition became: its opening bracket, or its only word
	text       *string
	start, end int
}

// pieces splits a text into at most limit of them. They last until the next call, since no tree refers to them.
func (s *Scope) pieces(text string, limit int) []piece {
	list, end := s.buffer[:0], 0
	for w := range words(text, limit) {
		list, end = append(list, piece{Word: w, spaced: w.At > end}), w.At+len(w.Text)
	}
	s.buffer = list
	return layOut(list)
}

// layOut gives the pieces a text of their own.
func layOut(list []piece) []piece {
	var b strings.Builder
	text := new(string)
	for i := range list {
		w := &list[i]
		if w.spaced && i > 0 {
			b.WriteByte(' ')
		}
		w.text, w.start = text, b.Len()
		b.WriteString(w.Text)
		w.end = b.Len()
	}
	*text = b.String()
	return list
}

// macro checks what can be known of a body before it is used.
func (p *parser) macro(parameters []string, text string) Macro {
	p.lex(text)
	p.survey()
	body := slices.Clone(p.words[:len(p.words)-1])
	if len(body) > 1 || len(body) == 1 && !IsName(body[0].Text) {
		p.checkGrammar()
	}
	m := Macro{parameters, body, make([]int, len(body))}
	for i, w := range body {
		m.takes[i] = slices.Index(parameters, w.Text)
	}
	m.hide()
	return m
}

// Unalias follows definitions whose body is one word, and gives the word at which that ends.
func (s *Scope) Unalias(name string) string {
	for range MaxNesting {
		m, ok := s.Macros.Get(name)
		if !ok || m.parameters != nil || len(m.body) != 1 {
			break
		}
		name = m.body[0].Text
	}
	return name
}

// hide makes a name that a `for` in the body binds hide the parameter of that name, within the quantifier's brackets.
func (m *Macro) hide() {
	text := func(i int) string {
		if i < 0 || i >= len(m.body) {
			return ""
		}
		return m.body[i].Text
	}
	var open []int
	binds := map[int]uint64{} // for each opening bracket, the set of parameters
	for i, w := range m.body {
		switch {
		case w.Text == "(":
			open = append(open, i)
		case len(open) == 0:
		case w.Text == ")":
			open = open[:len(open)-1]
		case m.takes[i] >= 0 && text(i-1) == "for":
			binds[open[len(open)-1]] |= 1 << m.takes[i]
		}
	}
	hidden := []uint64{0}
	for i, w := range m.body {
		inDomain := text(i-1) == "in" || text(i-1) == ".." || text(i+1) == ".."
		switch here := hidden[len(hidden)-1]; {
		case w.Text == "(":
			hidden = append(hidden, here|binds[i])
		case w.Text == ")" && len(hidden) > 1:
			hidden = hidden[:len(hidden)-1]
		case m.takes[i] >= 0 && here&(1<<m.takes[i]) != 0 && !inDomain:
			m.takes[i] = -1
		}
	}
}

// Uses lists the names in a definition's text that would be uses if they were defined, and those that its `for` binds.
func Uses(text string) (used, bound []Word) {
	words := Words(text, MaxWords)
	for i, w := range words[:len(words)-1] {
		switch {
		case !IsName(w.Text), words[i+1].Text == "(" && slices.Contains(Functions, w.Text):
		case i > 0 && words[i-1].Text == "for":
			bound = append(bound, w)
		default:
			used = append(used, w)
		}
	}
	return used, bound
}

// expand appends the pieces to the parser's words, with each use of a definition replaced by its body.
func (p *parser) expand(list []piece, depth int) {
	for i := 0; i < len(list) && !p.stopped; i++ {
		use := list[i]
		m, ok := p.macroAt(list, i)
		if !ok {
			p.emit(use)
			continue
		}
		if depth >= MaxNesting {
			p.fail(use.Word, "definitions are nested deeper than the limit of %d levels", MaxNesting)
		}
		arguments, last := p.arguments(list, i, m)
		body := p.substitute(use.Word, m, arguments)
		use.use, use.end = true, list[last].end
		if len(body) == 1 { // it needs no brackets, and can be a use in its turn
			use.Word = body[0].Word
			list[last], i = use, last-1
			continue
		}
		use.Text = "("
		p.emit(use)
		p.expand(layOut(body), depth+1)
		use.Text, use.use = ")", false
		p.emit(use)
		i = last
	}
}

// macroAt gives the definition that the i-th piece uses, if any.
func (p *parser) macroAt(list []piece, i int) (Macro, bool) {
	m, ok := p.scope.Macros.Get(list[i].Text)
	if !ok {
		return m, false
	}
	before := ""
	if len(p.words) > 0 {
		before = p.words[len(p.words)-1].Text
	}
	if before == "." && m.parameters != nil {
		p.fail(list[i].Word, "%s has parameters, so it cannot follow a dot; pass the agent to it as an argument", list[i].Word)
	}
	isQuery := m.parameters == nil && i+1 < len(list) && list[i+1].Text == "(" && slices.Contains(Functions, list[i].Text)
	return m, before != "for" && !isQuery
}

func (p *parser) emit(w piece) {
	if len(p.words) >= MaxWords && w.Text != "" {
		p.fail(w.Word, "with its definitions written out, the expression is longer than the limit of %d names, "+
			"numbers and signs", MaxWords)
	}
	p.words = append(p.words, w)
}

// arguments splits the arguments of the use that starts at an index, and gives the index of its last piece.
func (p *parser) arguments(list []piece, at int, m Macro) (arguments [][]piece, last int) {
	name := list[at].Word
	called := at+1 < len(list) && list[at+1].Text == "("
	if m.parameters == nil {
		if called && len(m.body) > 1 {
			p.fail(name, "%s is defined with no parameters: leave out the brackets", name)
		}
		return nil, at
	}
	last = at
	for depth, from := 0, at+2; called && last+1 < len(list) && (depth > 0 || last == at); {
		last++
		text := list[last].Text
		if depth == 1 && (text == "," || text == ")") {
			arguments, from = append(arguments, list[from:last]), last+1
		}
		depth += bracketDepth(text)
	}
	if len(arguments) != len(m.parameters) || slices.ContainsFunc(arguments, func(a []piece) bool { return len(a) == 0 }) {
		p.fail(name, "%s takes %s, as in `%.60s(%.80s)`",
			name, english.Counted(len(m.parameters), "argument"), name.Text, strings.Join(m.parameters, ", "))
	}
	return arguments, last
}

func bracketDepth(text string) int {
	switch text {
	case "(":
		return 1
	case ")":
		return -1
	}
	return 0
}

// substitute gives a definition's body with each argument in place of its parameter.
func (p *parser) substitute(use Word, m Macro, arguments [][]piece) []piece {
	body := make([]piece, 0, len(m.body))
	for i, w := range m.body {
		if p.stopped {
			return nil
		}
		from := len(body)
		w.At, w.In = use.At, use.Text
		switch k := m.takes[i]; {
		case k < 0 || from > 1 && body[from-1].Text == "." && p.keepsName(body[from-2].Text, w.Text, arguments[k]):
			body = append(body, w)
		case len(arguments[k]) == 1:
			body = append(body, arguments[k][0])
		default:
			opening, closing := piece{Word: w.Word}, piece{Word: w.Word}
			opening.Text, closing.Text = "(", ")"
			body = append(append(append(body, opening), arguments[k]...), closing)
			body[from+1].spaced = false
		}
		body[from].spaced = w.spaced
		for _, added := range body[from:] {
			p.spend(use, len(added.Text)+1)
		}
	}
	return body
}

// keepsName reports whether `before.name` means a field or a variable, though a parameter has that name too.
func (p *parser) keepsName(before, name string, argument []piece) bool {
	if before == p.mover.Handles {
		m, _ := p.scope.Moves.Get(before)
		return FindField(m.Fields, name) >= 0
	}
	given := argument[0].Text
	canFollowDot := len(argument) == 1 && (p.scope.owner(given) != "" || p.scope.Macros.Has(given))
	return p.scope.owner(name) != "" && !canFollowDot
}

// spend counts characters that a shorthand adds.
func (p *parser) spend(at Word, characters int) {
	p.scope.Expanded += characters
	if p.scope.Expanded > MaxExpansion {
		at.In = ""
		p.fail(at, "written out, the job's definitions and uses of `in` add more than the limit of %d characters",
			MaxExpansion)
	}
}

// checkGrammar looks for what cannot be an expression whatever its names mean: operands and operators must alternate.
func (p *parser) checkGrammar() {
	joins := []string{
		"implies", "or", "and", "in", "for", "if", "==", "!=", "<", "<=", ">", ">=", "+", "-", ",", ".", "..", "(",
	}
	for !p.stopped {
		for p.take("(") || p.ahead(1) != ")" && p.take("not") {
		}
		if w := p.peek(); !IsName(w.Text) && !IsNumber(w.Text) {
			p.unexpected("a number, a name or (")
		}
		p.next++
		for p.take(")") {
		}
		if p.ahead(1) == "in" {
			p.take("not")
		}
		if !slices.ContainsFunc(joins, p.take) {
			p.expect("", "an operator")
			return
		}
	}
}
