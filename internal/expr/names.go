package expr

import (
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/nearmiss"
)

func (p *parser) term() term {
	start, w := p.next, p.peek()
	p.countTerms(w, p.product)
	if p.ahead(1) == "(" && slices.Contains(Functions, w.Text) { // even if a constant has that name
		p.next++
		return p.query(start, p.ownRecord(w), w)
	}
	if value, ok := p.number(); ok {
		return term{Expr: &Number{p.since(start), value}, word: w, bare: IsNumber(w.Text), fixed: true}
	}
	switch {
	case p.take("("):
		t := p.nested(p.expression)
		p.expect(")", "an operator or )")
		if p.words[start].use {
			quoting(t.Expr, p.since(start))
		}
		t.bare = false
		return t
	case p.atField():
		return p.field()
	case w.Text == "-":
		p.fail(w, "a number cannot have a sign; subtract instead, as in `0 - 1`")
	case !IsName(w.Text) || slices.Contains([]string{"implies", "or", "and", "not", "for", "in", "if"}, w.Text):
		p.unexpected("a number, a name or (")
	default:
		p.next++
		return p.named(start, w)
	}
	return faulty()
}

// atField reports whether a field of the handled message comes next.
func (p *parser) atField() bool { return p.ahead(1) == "." && p.ahead(0) == p.mover.Handles }

func (p *parser) field() term {
	start, message := p.next, p.peek()
	p.next += 2
	name := p.name("the name of a field")
	m, _ := p.scope.Moves.Get(message.Text)
	i := FindField(m.Fields, name.Text)
	if i < 0 {
		p.noField(message, name, m.Fields)
		return faulty()
	}
	return of(m.Fields[i].Domain, &Incoming{p.since(start), i}, message)
}

func (p *parser) noField(message, name Word, fields []Field) {
	p.fail(name, "the message %.60s has no field %s%s", message.Text, name, nearmiss.Hint(name.Text, FieldNames(fields)))
}

// named parses the rest of a term that starts with a name.
func (p *parser) named(start int, w Word) term {
	if fold := slices.Index(foldNames, w.Text); fold >= 0 {
		return p.quantifier(start, Fold(fold))
	}
	if p.take(".") {
		return p.member(start, w)
	}
	if name, ok := p.findBound(w.Text); ok {
		return p.boundTerm(p.since(start), name, w)
	}
	if v, ok := p.ownVariable(w.Text); ok {
		return p.cell(start, p.self, w, v)
	}
	if p.ahead(0) == "(" {
		p.noFunction(w)
		return faulty()
	}
	return p.simple(p.since(start), w)
}

// simple gives the term for a name that is not bound and is no variable.
func (p *parser) simple(text Source, w Word) term {
	if i := FindField(p.mover.Parameters, w.Text); i >= 0 {
		return of(p.mover.Parameters[i].Domain, &Parameter{text, i}, w)
	}
	switch {
	case p.scope.Roles.Has(w.Text):
		return p.boundTerm(text, p.agent(w), w)
	case w.Text == "none":
		return term{Expr: &Symbol{text, NoAgent}, word: w, sort: theNone}
	case p.scope.Symbols.Has(w.Text):
		return p.symbol(text, w)
	case w.Text == "quiet":
		if p.place != inProperty {
			p.errorf(w, "quiet is for properties only: an agent cannot see the network")
		}
		return term{Expr: &Quiet{text}, word: w}
	}
	if value, ok := Truth(w.Text); ok {
		if string(text) == w.Text {
			text = Source(strings.ToLower(w.Text))
		}
		return term{Expr: &Number{text, value}, word: w}
	}
	p.noName(w)
	p.stopped = true // what follows would be read in the light of a guess
	return faulty()
}

// Truth gives the value of true or false, in any of YAML's spellings.
func Truth(text string) (value int, ok bool) {
	value, ok = truths[text]
	return value, ok
}

var truths = map[string]int{"true": 1, "True": 1, "TRUE": 1, "false": 0, "False": 0, "FALSE": 0}

func (p *parser) boundTerm(text Source, name Name, w Word) term {
	switch name.Role {
	case Unknown:
		return faulty()
	case NoRole:
		return of(name.Values, &Bound{text, name}, w)
	}
	return of(p.scope.agentsOf(name.Role), &Bound{text, name}, w)
}

func (s *Scope) agentsOf(role int) *Domain {
	return &Domain{Kind: Agents, High: s.agents(role) - 1, Role: role, RoleName: s.Roles.Names[role]}
}

// findBound looks among the names that `for` has bound, the innermost first, and `self` and `peer`.
func (p *parser) findBound(text string) (Name, bool) {
	for _, name := range slices.Backward(p.bound[p.firstVisible:]) {
		if name.Name == text {
			return name, true
		}
	}
	switch {
	case p.place == inProperty:
	case text == "self":
		return p.self, true
	case text == "peer" && p.mover.Peer != NoRole:
		return p.bound[Peer], true
	}
	return Name{}, false
}

// agent resolves a bound name, or a role that has one agent. Its role is Unknown after an error.
func (p *parser) agent(w Word) Name {
	name, isBound := p.findBound(w.Text)
	role, isRole := p.scope.Roles.Find(w.Text)
	switch {
	case isBound && name.Role == NoRole:
		p.errorf(w, "%s is bound to a value, not to an agent", w)
	case isBound:
		return name
	case !isRole:
		p.noName(w)
	case p.scope.agents(role) > 1:
		p.errorf(w, "the role %s has several agents: bind one, as in `any(… for x in %[1]s)`", w.Text)
	default:
		return Name{Name: w.Text, Role: role, Slot: Sole}
	}
	return Name{Role: Unknown}
}

// implied gives the agent of a role that is meant where none is written: the peer, or else the role's only agent.
func (p *parser) implied(role int) (Name, bool) {
	if p.place != inProperty && (p.mover.Peer == role || p.mover.Peer == Unknown) {
		return p.bound[Peer], true
	}
	return Name{Name: p.scope.Roles.Names[role], Role: role, Slot: Sole}, p.scope.agents(role) == 1
}

func (p *parser) ownVariable(name string) (Variable, bool) {
	if p.place == inProperty || p.self.Role == Unknown {
		return Variable{}, false
	}
	return p.scope.Roles.Items[p.self.Role].Variables.Get(name)
}

// member parses what follows `holder.`: a query, a variable, `down` or a definition.
func (p *parser) member(start int, written Word) term {
	holder := p.holder(written)
	if p.atDefinition() {
		return p.asReadBy(start, holder)
	}
	w := p.name("a function or a variable")
	if p.ahead(0) == "(" && slices.Contains(Functions, w.Text) {
		return p.query(start, holder, w)
	}
	if holder.Role == Unknown {
		p.stopped = true
		return faulty()
	}
	role := &p.scope.Roles.Items[holder.Role]
	if v, ok := role.Variables.Get(w.Text); ok {
		return p.cell(start, holder, w, v)
	}
	if w.Text == "down" && role.Crashes {
		return term{Expr: &Down{p.since(start), holder}, word: written}
	}
	p.noMember(holder.Role, w)
	return faulty()
}

// atDefinition reports whether the use of a definition comes next, other than one that names a table or a query.
func (p *parser) atDefinition() bool {
	w := p.peek()
	isUse := w.Text != "" && (p.words[p.next].use || p.scope.Constants.Has(w.Text))
	return isUse && (w.Text == "(" || p.ahead(1) != "(")
}

func (p *parser) holder(w Word) Name {
	if p.place == inProperty {
		return p.agent(w)
	}
	p.noHolder(w)
	return Name{Role: Unknown}
}

// asReadBy parses a definition as it would be read in a statement of the holder, with no peer and no bound names.
func (p *parser) asReadBy(start int, holder Name) term {
	if holder.Role == Unknown {
		p.stopped = true
		return faulty()
	}
	outer := p.view
	p.view = view{place: inStatement, mover: Mover{By: holder.Role, Peer: NoRole}, self: holder, firstVisible: len(p.bound)}
	t := p.term()
	p.view = outer
	quoting(t.Expr, p.since(start))
	return t
}

// cell parses the indexes, if any, that follow the name of a variable.
func (p *parser) cell(start int, holder Name, name Word, v Variable) term {
	index := p.indexes(name, v)
	return of(v.Domain, &Cell{p.since(start), holder, v.Number, index}, name)
}

func (p *parser) indexes(name Word, v Variable) []Expr {
	if p.ahead(0) == "." {
		p.fail(p.peek(), "what comes before a dot is a bound name or a role with one agent, and %s is a variable", name)
	}
	written := p.ahead(0) == "(" || p.ahead(0) == "["
	switch {
	case len(v.Index) == 0 && written:
		p.fail(name, "%s is not a table, so it takes no index", name)
	case len(v.Index) == 1 && v.Index[0].Kind == Agents && !written:
		agent, ok := p.implied(v.Index[0].Role)
		if !ok {
			p.errorf(name, "%s has a cell for each of the several agents of %s: say which, as in `any(%s(x) for x in %[2]s)`",
				name, agent.Name, name.Text)
		}
		return []Expr{&Bound{Source(agent.Name), agent}}
	}
	return p.list(name, v.Index, asIndex, "index", func() string {
		words := make([]string, len(v.Index))
		for i, d := range v.Index {
			words[i] = d.Format(d.At(0))
			if d.Kind == Agents {
				words[i] = "AGENT"
			}
		}
		return name.Text + "(" + strings.Join(words, ", ") + ")"
	})
}
