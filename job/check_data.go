package job

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// definition is an entry of `define`.
type definition struct {
	parameters []string
	entry      yamldoc.Pair
}

// definitions adds each after those that it uses.
func (c *checker) definitions(n *yamldoc.Node) {
	before := len(c.Errors())
	pairs, _ := c.limited(n, "define", "definitions", maxEntries)
	var all expr.Table[definition]
	for _, p := range pairs {
		name, parameters, errs := c.scope.DefinitionHeading(p.Key.Text)
		c.report(p.Key, errs)
		if errs != nil || !c.shortName(p.Key, name.Text) {
			continue
		}
		if earlier, ok := all.Get(name.Text); ok {
			c.redeclared(p.Key, earlier.entry.Key)
			continue
		}
		all.Add(name.Text, definition{parameters, p})
		c.declare(p.Key, name.Text, aDefinition, nil)
		for _, parameter := range parameters {
			c.declare(p.Key, parameter, aBoundName, nil)
		}
	}
	order, circle := sorted(len(all.Items), func(i int) (uses []int) {
		used, bound := expr.Uses(all.Items[i].entry.Value.Text)
		for _, w := range bound {
			c.declare(all.Items[i].entry.Value, w.Text, aBoundName, nil)
		}
		for _, w := range used {
			if k, ok := all.Find(w.Text); ok && !slices.Contains(all.Items[i].parameters, w.Text) {
				uses = append(uses, k)
			}
		}
		return uses
	})
	if circle != nil {
		c.Errorf(all.Items[circle[0]].entry.Key, "definitions cannot use each other in a circle: %s",
			around(circle, all.Names, " uses "))
	}
	for _, i := range order {
		if !c.Full() {
			c.define(all.Names[i], all.Items[i])
		}
	}
	c.badDefinition = len(c.Errors()) > before
	c.unsound = c.badDefinition
}

func (c *checker) define(name string, d definition) {
	body := d.entry.Value
	if body.Kind == yamldoc.List && d.parameters == nil {
		c.scope.Domains.Add(name, c.symbols(body))
		return
	}
	text, ok := c.Text(body, "the definition of "+name)
	if value, err := yamldoc.ParseInt(text); err == nil {
		text = strconv.Itoa(value)
	}
	if ok {
		c.report(body, c.scope.Define(name, d.parameters, text))
	}
}

// redeclared reports two keys, such as `seen` and `seen(1..2)`, that declare one name.
func (c *checker) redeclared(key, earlier *yamldoc.Node) {
	c.Errorf(key, "this name is already declared, as %s; to change that, a dotted key must spell it the same",
		yamldoc.Quote(earlier.Text))
}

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
		c.unsound = true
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

// literal gives the value of a number, a constant, a truth value or a symbol, and whether that is in the domain.
func (c *checker) literal(text string, d *Domain) (value int, ok bool) {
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
	c.unsound = c.unsound || !ok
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

func (c *checker) variables(n *yamldoc.Node) {
	before, cells := len(c.Errors()), 0
	for _, byRole := range c.Pairs(n, "vars") {
		r := c.role(byRole.Key, "a role")
		if r == nil {
			continue
		}
		pairs, _ := c.limited(byRole.Value, titled("the variables of", byRole.Key), "variables of a role", maxEntries)
		keys := map[string]*yamldoc.Node{}
		for _, p := range pairs {
			v := c.variable(r, p)
			if v == nil {
				break // a comma may have split its key, and then the next is the rest of it
			}
			if keys[v.Name] != nil {
				c.redeclared(p.Key, keys[v.Name])
			}
			keys[v.Name] = p.Key
			if more := r.several() * v.Cells(); cells <= maxAllCells {
				cells += more
				if cells > maxAllCells {
					c.Errorf(p.Key, "the agents have more than the limit of %d variables and cells in all", maxAllCells)
				}
			}
			c.scope.Roles.Items[c.index(r)].Variables.Add(v.Name,
				expr.Variable{Number: len(c.Variables), Index: v.Index, Domain: v.Domain})
			c.Variables = append(c.Variables, v)
		}
	}
	c.unsound = c.unsound || len(c.Errors()) > before
}

// variable gives nil if the key is in error.
func (c *checker) variable(r *Role, p yamldoc.Pair) *Variable {
	if c.Full() || c.badDefinition && strings.Contains(p.Key.Text, "(") {
		return nil
	}
	name, index, errs := c.scope.VariableHeading(p.Key.Text)
	c.report(p.Key, errs)
	if errs != nil || !c.shortName(p.Key, name.Text) {
		return nil
	}
	var shape []Field
	for _, d := range index {
		shape = append(shape, Field{Domain: d})
	}
	if combinations(shape, maxCells) > maxCells {
		c.Errorf(p.Key, "this table has more than the limit of %d cells", maxCells)
		return nil
	}
	if index != nil && slices.Contains(expr.Functions, name.Text) {
		c.Errorf(p.Key, "%s is a query, and cannot name a table", name)
	}
	c.declare(p.Key, name.Text, aVariable, r)
	v := &Variable{Name: name.Text, Role: r, Index: index}
	values, start := p.Value, (*yamldoc.Node)(nil)
	if p.Value.Kind == yamldoc.Map {
		fields := c.fields(p.Value, titled("variable", p.Key), variableKeys)
		values, start = fields["values"], fields["start"]
	}
	if values == nil {
		c.Errorf(p.Key, "%s lacks its domain: write `{values: DOMAIN, start: VALUE}`", titled("variable", p.Key))
		return nil
	}
	v.Domain = c.domain(values, titled("the domain of", p.Key))
	if v.Domain.Kind == expr.Agents {
		v.Domain.Low = expr.NoAgent
	}
	v.Start = c.start(start, v.Domain)
	return v
}

func (c *checker) start(n *yamldoc.Node, d *Domain) int {
	text, ok := c.Text(n, "start")
	if !ok || c.unsound {
		return d.At(0)
	}
	value, ok := c.literal(text, d)
	switch {
	case d.Kind == expr.Agents && (!ok || value != expr.NoAgent):
		c.Errorf(n, "a variable that holds an agent starts at none, so that agents stay interchangeable")
	case d.Kind == expr.Bools && value > 1:
		return 1
	case !ok:
		c.Errorf(n, "the start must be a value of %.160s, not %s", d, yamldoc.Quote(text))
	}
	return value
}
