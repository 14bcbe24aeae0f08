package expr

import "fmt"

// Memo keeps the expressions that were read without error, so that the variants of a job need not read them again.
type Memo map[question]answer

// question is all that reading an expression depends on, but for what its names mean.
type question struct {
	text, bound string
	guard       bool
	product     int64
}

type answer struct {
	tree     Expr
	meanings map[string]meaning // of each name that the expression has or implies
}

// meaning is all that a scope knows of a name.
type meaning struct {
	role             entry[Role]
	commitment, move entry[Subject]
}

type entry[T comparable] struct {
	found bool
	index int
	item  T
}

func entryOf[T comparable](t *Table[T], name string) (e entry[T]) {
	if e.index, e.found = t.Find(name); e.found {
		e.item = t.Items[e.index]
	}
	return e
}

func (s *Scope) meaning(name string) meaning {
	return meaning{entryOf(&s.Roles, name), entryOf(&s.Commitments, name), entryOf(&s.Moves, name)}
}

// uses notes that the tree depends on what a name means.
func (p *parser) uses(name string) {
	if _, noted := p.meanings[name]; !noted {
		p.meanings[name] = p.scope.meaning(name)
	}
}

// read parses a text, unless the scope's memo has it with the same meanings.
func (p *parser) read(text string) (Expr, []Error) {
	q := question{text, fmt.Sprint(p.bound), p.guard, p.product}
	a, known := p.scope.Memo[q]
	for name, m := range a.meanings {
		known = known && p.scope.meaning(name) == m
	}
	if known {
		return a.tree, nil
	}
	p.meanings = map[string]meaning{}
	tree := p.whole(text)
	if p.scope.Memo != nil && p.errors == nil {
		p.scope.Memo[q] = answer{tree, p.meanings}
	}
	return tree, p.errors
}
