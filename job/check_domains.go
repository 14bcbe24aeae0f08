package job

import (
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// domain never gives nil. After an error it gives a stand-in.
func (c *checker) domain(n *yamldoc.Node, what string) *Domain {
	var d *Domain
	if n.Kind == yamldoc.List {
		d = c.symbols(n)
	} else if text, ok := c.Text(n, what); ok && !c.Full() && !c.badDefinition {
		var errs []expr.Error
		d, errs = c.scope.Domain(text)
		c.report(n, errs)
	}
	if d == nil {
		c.badDeclaration = true
		return &Domain{}
	}
	return d
}

// symbols reads a list of them, and gives nil if it is in error.
func (c *checker) symbols(n *yamldoc.Node) *Domain {
	switch {
	case len(n.Items) == 0:
		c.Errorf(n, "a list of symbols needs at least one, as in [idle, busy]")
		return nil
	case len(n.Items) > maxSymbols:
		c.Errorf(n.Items[maxSymbols], "more than the limit of %d symbols in a list", maxSymbols)
		return nil
	}
	d, listed := &Domain{Kind: expr.Symbols}, map[string]bool{}
	for _, item := range n.Items {
		name, ok := c.Text(item, "a symbol")
		if ok && expr.IsNumber(name) {
			c.Errorf(item, "a list holds symbols, which are names; for numbers, write a range such as 0..3")
			return nil
		}
		if !ok || !c.name(item, "symbol") {
			return nil
		}
		if listed[name] {
			c.Errorf(item, "the symbol %.60s is listed twice", name)
		}
		if !c.scope.Symbols.Has(name) {
			c.scope.Symbols.Add(name, struct{}{})
			c.declare(item, name, aSymbol, nil)
		}
		number, _ := c.scope.Symbols.Find(name)
		d.Symbols, d.Names, listed[name] = append(d.Symbols, number), append(d.Names, name), true
	}
	return d
}

// literal gives the value of a number, a constant, a truth value or a symbol, or of a definition that is one of
// those, and whether that is in the domain.
func (c *checker) literal(text string, d *Domain) (value int, ok bool) {
	text = c.scope.Unalias(text)
	if !d.Numeric() {
		return d.Parse(text)
	}
	value, ok = c.scope.Constants.Get(text)
	if truth, isTruth := expr.Truth(text); isTruth && !ok {
		value, ok = truth, true
	} else if number, err := yamldoc.ParseInt(text); err == nil {
		value, ok = number, true
	}
	_, inside := d.Find(value)
	return value, ok && inside
}

// with reads the fields of a message, the parameters of a move or the keys of a commitment.
func (c *checker) with(n *yamldoc.Node, kind nameKind, of *Role) (fields []Field) {
	pairs, ok := c.limited(n, "with", string(kind)+"s", maxFields)
	c.badDeclaration = c.badDeclaration || !ok
	for _, p := range pairs {
		if c.name(p.Key, string(kind)) {
			c.declare(p.Key, p.Key.Text, kind, of)
		}
		fields = append(fields, Field{Name: p.Key.Text, Domain: c.domain(p.Value, titled("the domain of", p.Key))})
	}
	return fields
}

// combinations multiplies the sizes of the fields' domains. It stops once that is above the limit.
func combinations(fields []Field, limit int) int {
	product := int64(1)
	for _, f := range fields {
		product = min(product*int64(f.Domain.Size()), int64(limit)+1)
	}
	return int(product)
}
