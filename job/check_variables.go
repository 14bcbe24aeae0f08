package job

import (
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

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
	c.badDeclaration = c.badDeclaration || len(c.Errors()) > before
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
	if !ok || c.badDeclaration {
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
