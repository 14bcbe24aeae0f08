package job

import (
	"slices"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

var builtIns = names(SharedState, SoundReplies)

func (c *checker) properties(fields map[string]*yamldoc.Node) {
	own, ok := c.entries(fields["properties"], "property", "properties")
	check := fields["check"]
	if !c.builtIns(check, fields["properties"]) || !ok && fields["properties"] != nil {
		fields["expect"] = nil // what it may name is not known
	} else if len(c.Properties)+len(own) == 0 {
		c.Errorf(check, "the job has no property to check: list a built-in one here, or add `properties`")
	}
	for _, p := range own {
		if slices.Contains(builtIns, p.Key.Text) {
			c.Errorf(p.Key, "%s is a built-in property: list it under `check`, or give yours another name", p.Key.Text)
			continue
		}
		c.Properties = append(c.Properties, c.property(p))
	}
	c.expect(fields["expect"])
}

// builtIns reports whether all of `check` was understood.
func (c *checker) builtIns(check, own *yamldoc.Node) bool {
	add := func(kind PropertyKind) {
		if c.Property(kind.String()) == nil {
			c.Properties = append(c.Properties, &Property{Name: kind.String(), Kind: kind, Expect: Holds})
		}
	}
	if check == nil {
		for kind := SharedState; kind.BuiltIn(); kind++ {
			add(kind)
		}
		return true
	}
	understood := check.Kind == yamldoc.List
	for _, n := range c.List(check, "check") {
		if c.Full() {
			return false
		}
		if !slices.Contains(builtIns, n.Text) && own.Get(n.Text) != nil {
			c.Errorf(n, "`check` lists built-in properties only; the job's own are always checked")
		} else if kind, ok := c.Choice(n, "built-in property", builtIns...); ok {
			add(PropertyKind(kind))
			continue
		}
		understood = false
	}
	return understood
}

func (c *checker) property(entry yamldoc.Pair) *Property {
	p, what := &Property{Name: entry.Key.Text, Expect: Holds}, titled("property", entry.Key)
	if entry.Value.Kind == yamldoc.Scalar {
		c.Errorf(entry.Value, "%s needs a kind before its expression, as in `always: …`", what)
		return p
	}
	fields := c.Fields(entry.Value, what, propertyKeys...)
	for _, n := range yamldoc.OneOrMore(fields["for"]) {
		if text, ok := c.Text(n, "for"); ok && !c.Full() {
			var errs []expr.Error
			p.For, errs = c.scope.Bindings(text, p.For)
			c.report(n, errs)
		}
	}
	for kind := Always; kind <= Whenever; kind++ {
		switch n := fields[kind.String()]; {
		case n != nil && !p.Kind.BuiltIn():
			c.Errorf(n, "%s has both `%s` and `%s`; a property is of one kind", what, p.Kind, kind)
		case n != nil:
			p.Kind, p.Body = kind, c.body(n, kind.String(), p.For)
		}
	}
	p.Eventually = c.body(fields["eventually"], "eventually", p.For)
	switch {
	case fields == nil:
	case fields["whenever"] != nil:
		c.Require(entry.Key, fields, what, "eventually")
	case fields["eventually"] != nil:
		c.Errorf(fields["eventually"], "`eventually` goes with `whenever`; for the end of every run, use `finally`")
	case p.Kind.BuiltIn():
		c.Errorf(entry.Key, "%s needs one of %s", what, english.Or(names(Always, Whenever)))
	case fields["for"] != nil:
		c.Errorf(fields["for"], "`for` goes with `whenever` only; here, write `all(… for NAME in ROLE)`")
	}
	return p
}

func (c *checker) body(n *yamldoc.Node, what string, bindings []Binding) Expression {
	text, ok := c.Text(n, what)
	if !ok || c.Full() {
		return nil
	}
	e, errs := c.scope.Property(text, bindings)
	c.report(n, errs)
	return e
}

func (c *checker) expect(n *yamldoc.Node) {
	var checked expr.Table[*Property]
	for _, p := range c.Properties {
		checked.Add(p.Name, p)
	}
	for _, entry := range c.Pairs(n, "expect") {
		name := entry.Key.Text
		verdict := choice(c, entry.Value, "verdict", Holds, Violated, Holds)
		switch i, ok := checked.Find(name); {
		case ok:
			checked.Items[i].Expect = verdict
		case slices.Contains(builtIns, name):
			c.Errorf(entry.Key, "`expect` names %s, which is not checked: add it to `check`, or remove it here", name)
		case !c.Full():
			c.Errorf(entry.Key, "unknown property %s%s", yamldoc.Quote(name), nearmiss.Hint(name, checked.Names))
		}
	}
}
