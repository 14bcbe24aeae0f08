package job

import (
	"slices"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

var (
	recordKinds = []PropertyKind{SharedState, SameCommitments, Consent, SoundReplies} // whose names are reserved
	builtIns    = slices.Concat(recordKinds, []PropertyKind{Aligned, Handled, Assertions, InRange})
	ownKinds    = []PropertyKind{Always, Never, Possible, Finally, Whenever}
)

func (c *checker) properties(root *yamldoc.Node, fields map[string]*yamldoc.Node) {
	own, ok := c.entries(fields["properties"], "property", "properties")
	check := fields["check"]
	if check == nil {
		c.checkByDefault(root)
	} else if !c.checkListed(check, fields["properties"]) {
		ok = false
	}
	c.checkStatements()
	switch {
	case !ok || c.badDeclaration:
		fields["expect"] = nil // what it may name is not known
	case len(own) > 0 || slices.ContainsFunc(c.Properties, func(p *Property) bool { return p.Kind != InRange }):
	case check != nil:
		c.Errorf(check, "the job has no property to check: list a built-in one here, or add `properties`")
	case c.Err() == nil:
		c.Errorf(root, "the job has no property to check: add `properties`, as in `properties: {NAME: {always: …}}`")
	}
	for _, p := range own {
		switch name := p.Key.Text; {
		case slices.Contains(names(recordKinds...), name):
			c.Errorf(p.Key, "%s is a built-in property: list it under `check`, or give yours another name", name)
		case slices.Contains(names(builtIns...), name) && c.Property(name) != nil:
			c.Errorf(p.Key, "%s is a built-in property that this job checks: give yours another name", name)
		default:
			c.Properties = append(c.Properties, c.property(p))
		}
	}
	c.expect(fields["expect"])
}

func (c *checker) checkBuiltIn(kinds ...PropertyKind) {
	for _, kind := range kinds {
		if c.Property(kind.String()) == nil {
			c.Properties = append(c.Properties, &Property{Name: kind.String(), Kind: kind, Expect: Holds})
		}
	}
}

func (c *checker) checkByDefault(root *yamldoc.Node) {
	if len(c.Commitments) > 0 || root.Get("commitments") != nil && c.onlyMessages(root) {
		c.checkBuiltIn(recordKinds...)
	}
	if slices.ContainsFunc(c.Commitments, func(k *Commitment) bool { return len(k.Terms.If)+len(k.Terms.Then) > 0 }) {
		c.checkBuiltIn(Aligned)
	}
}

// onlyMessages reports whether the job has nothing but plain messages between roles. Stored jobs of that kind have
// `commitments: {}`, and rely on it for their built-in properties.
func (c *checker) onlyMessages(root *yamldoc.Node) bool {
	for _, key := range []string{"define", "vars", "messages", "crashes"} {
		if root.Get(key) != nil {
			return false
		}
	}
	return !slices.ContainsFunc(c.Moves, func(m *Move) bool {
		return m.Message == nil || m.By == m.To || m.IsHandler() || len(m.With)+len(m.Then) > 0
	})
}

// checkStatements adds the built-in properties that `check` cannot turn off.
func (c *checker) checkStatements() {
	if slices.ContainsFunc(c.Moves, func(m *Move) bool { return len(actions[*expr.Assert](m)) > 0 }) {
		c.checkBuiltIn(Assertions)
	}
	if slices.ContainsFunc(c.Moves, func(m *Move) bool { return len(m.Then) > 0 }) {
		c.checkBuiltIn(InRange)
	}
}

// checkListed reports whether all of `check` was understood.
func (c *checker) checkListed(check, own *yamldoc.Node) bool {
	understood, known := check.Kind == yamldoc.List, names(builtIns...)
	for _, n := range c.List(check, "check") {
		if c.Full() {
			return false
		}
		if !slices.Contains(known, n.Text) && own.Get(n.Text) != nil {
			c.Errorf(n, "`check` lists built-in properties only; the job's own are always checked")
		} else if i, ok := c.Choice(n, "built-in property", known...); ok {
			c.checkBuiltIn(builtIns[i])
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
	fields := c.fields(entry.Value, what, propertyKeys)
	for _, n := range yamldoc.OneOrMore(fields["for"]) {
		if text, ok := c.Text(n, "for"); ok && !c.Full() && !c.badDeclaration {
			var errs []expr.Error
			p.For, errs = c.scope.Bindings(text, p.For)
			c.report(n, errs)
		}
	}
	for _, kind := range ownKinds {
		switch n := fields[kind.String()]; {
		case n != nil && !p.Kind.BuiltIn():
			c.Errorf(n, "%s has both `%s` and `%s`; a property is of one kind", what, p.Kind, kind)
		case n != nil:
			p.Kind, p.Body = kind, c.body(n, kind.String(), p.For)
		}
	}
	p.Eventually = c.body(fields["eventually"], "eventually", p.For)
	p.Timed, p.Within = fields["within"] != nil, c.ticks(fields["within"], "within", 0)
	switch {
	case fields == nil:
	case fields["whenever"] != nil:
		c.Require(entry.Key, fields, what, "eventually")
	case fields["eventually"] != nil:
		c.Errorf(fields["eventually"], "`eventually` goes with `whenever`; for the end of every run, use `finally`")
	case p.Kind.BuiltIn():
		c.Errorf(entry.Key, "%s needs one of %s", what, english.Or(names(ownKinds...)))
	case fields["for"] != nil:
		c.Errorf(fields["for"], "`for` goes with `whenever` only; here, write `all(… for NAME in ROLE)`")
	case p.Timed:
		c.Errorf(fields["within"], "`within` goes with `whenever` and `eventually` only")
	}
	return p
}

func (c *checker) body(n *yamldoc.Node, what string, bindings []Binding) Expression {
	text, ok := c.Text(n, what)
	if !ok || c.Full() || c.badDeclaration {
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
		verdict := choice(c, entry.Value, "verdict", Holds, Holds, Violated)
		switch i, ok := checked.Find(name); {
		case ok:
			checked.Items[i].Expect = verdict
		case slices.Contains(names(builtIns...), name):
			c.Errorf(entry.Key, "`expect` names %s, which is not checked: add it to `check`, or remove it here", name)
		case !c.Full():
			c.Errorf(entry.Key, "unknown property %s%s", yamldoc.Quote(name), nearmiss.Hint(name, checked.Names))
		}
	}
}
