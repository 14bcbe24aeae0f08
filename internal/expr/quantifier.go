package expr

import (
	"slices"
)

// quantifier parses from the bracket after the fold's name. Several `for` give one quantifier inside another.
func (p *parser) quantifier(start int, fold Fold) term {
	first, declaration := p.words[start].Word, p.forOf[p.next]
	if declaration == 0 {
		p.fail(first, "expected %s(EXPRESSION for NAME in ROLE)", fold)
		return faulty()
	}
	body, outerNames, outerProduct, outerNesting := p.next+1, len(p.bound), p.product, p.nesting
	for p.next = declaration; p.take("for"); {
		p.bind(first)
	}
	p.nesting += max(0, len(p.bound)-outerNames-1)
	rest := p.next
	p.next = body
	e := p.value(p.nested(p.expression))
	p.expect("for", "an operator or `for`")
	p.next = rest
	var condition Expr
	if p.take("if") {
		condition = p.value(p.nested(p.expression))
	}
	if p.ahead(0) == "," {
		p.fail(p.peek(), "each name has its own `for`, as in `any(… for x in ROLE for y in ROLE)`")
	}
	p.expect(")", "`for`, `if` or )")
	for _, name := range slices.Backward(p.bound[outerNames:]) {
		e, condition = &Quantifier{p.since(start), fold, name, e, condition}, nil
		if fold == Count {
			fold = Sum // of the inner counts
		}
	}
	p.bound, p.product, p.nesting = p.bound[:outerNames], outerProduct, outerNesting
	return term{Expr: e, word: first}
}

// bind parses a binding, and puts its name in scope.
func (p *parser) bind(at Word) Name {
	name := p.binding()
	p.bound = append(p.bound, name)
	p.product *= p.scope.choices(name)
	if p.product > MaxProduct {
		p.fail(at, "the nested quantifiers range over more than the limit of %d bindings", MaxProduct)
	}
	return name
}

// binding parses `name in role` or `name in domain`.
func (p *parser) binding() Name {
	w := p.name("a name, as in `b in bidder`")
	if slices.Contains(Keywords, w.Text) {
		p.fail(w, "%s is a keyword, and cannot name an agent or a value", w)
	}
	if p.scope.Defines(w.Text) {
		p.fail(w, "%s is a definition, so `for` cannot bind it: choose another name", w)
	}
	p.expect("in", "`in`, as in `b in bidder`")
	name := Name{Name: w.Text, Role: Unknown, Slot: Slot(len(p.bound))}
	switch d := p.domain("", "a role, a range such as 1..2, or a named domain"); {
	case d == nil:
	case d.Kind == Agents:
		name.Role = d.Role
	default:
		name.Role, name.Values = NoRole, d
	}
	return name
}
