package job

import (
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// nameKind is what a declaration makes of a name.
type nameKind string

const (
	aDefinition nameKind = "definition"
	aRole       nameKind = "role"
	aSymbol     nameKind = "symbol"
	aVariable   nameKind = "variable"
	aParameter  nameKind = "parameter"
	aField      nameKind = "field"
	aKey        nameKind = "key"
	aCommitment nameKind = "commitment"
	aMove       nameKind = "move"
	aMessage    nameKind = "message"
	aBoundName  nameKind = "bound name"
)

type declaration struct {
	node *yamldoc.Node
	name string
	kind nameKind
	role *Role // of a variable or a parameter
}

func (c *checker) declare(n *yamldoc.Node, name string, kind nameKind, role *Role) {
	c.declared = append(c.declared, declaration{n, name, kind, role})
}

// distinctNames reports each name that an expression could take in two ways.
func (c *checker) distinctNames() {
	defined := map[string]bool{}
	for _, d := range c.declared {
		defined[d.name] = defined[d.name] || d.kind == aDefinition
	}
	for _, d := range c.declared {
		clash := c.clash(d)
		if d.kind != aDefinition && defined[d.name] {
			clash = "a definition"
		}
		if clash != "" {
			c.ErrorfAt(d.node, strings.Index(d.node.Text, d.name), "%s is %s, and cannot also name a %s",
				yamldoc.Quote(d.name), clash, d.kind)
			c.badDeclaration = true
		}
	}
}

// clash says what else has the name of a declaration and may not, definitions aside. It gives "" if nothing does.
func (c *checker) clash(d declaration) string {
	isValue := slices.Contains([]nameKind{aSymbol, aVariable, aParameter}, d.kind)
	switch {
	case d.name == "none" && c.hidesNone(d.kind):
		return "the symbol for no agent"
	case !isValue && d.kind != aDefinition:
	case slices.Contains(expr.Keywords, d.name):
		return "a keyword of expressions"
	case slices.Contains(expr.StatementWords, d.name) && (d.kind == aVariable || c.scope.Macros.Has(d.name)):
		return "a keyword of statements"
	case d.name == "down" && (d.kind == aDefinition && c.canCrash() || d.kind == aVariable && d.role.Crash != nil):
		return "the built-in variable of an agent that can crash"
	case !isValue:
	case c.scope.Roles.Has(d.name):
		return "a role"
	case d.kind != aSymbol && c.scope.Symbols.Has(d.name):
		return "a symbol"
	case d.kind == aParameter && d.role != nil && c.scope.Roles.Items[c.index(d.role)].Variables.Has(d.name):
		return "a variable of " + d.role.Name
	}
	return ""
}

// hidesNone reports whether something of a kind may not be named `none`. A role or a parameter may, unless a variable
// can hold that symbol.
func (c *checker) hidesNone(kind nameKind) bool {
	holdsAgent := func(v *Variable) bool { return v.Domain.Kind == expr.Agents }
	if kind == aRole || kind == aParameter {
		return slices.ContainsFunc(c.Variables, holdsAgent)
	}
	return kind == aVariable || kind == aDefinition
}
