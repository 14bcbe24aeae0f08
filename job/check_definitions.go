package job

import (
	"slices"
	"strconv"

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
	order, circle := topological(len(all.Items), func(i int) (uses []int) {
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
			describeCircle(circle, all.Names, " uses "))
	}
	for _, i := range order {
		if !c.Full() {
			c.define(all.Names[i], all.Items[i])
		}
	}
	c.badDefinition = len(c.Errors()) > before
	c.badDeclaration = c.badDefinition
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
