package expr

import (
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/nearmiss"
)

// These report a name that means nothing where it stands, with the likeliest thing that was meant.

func (p *parser) unknown(kind Kind, name Word) {
	if !p.stopped {
		p.errorf(name, "%s", p.scope.Explain(kind, name))
	}
}

// owner gives the name of the first role that has a variable, or "".
func (s *Scope) owner(variable string) string {
	if s.owners == nil {
		s.owners = map[string]string{}
		for i, r := range slices.Backward(s.Roles.Items) {
			for _, name := range r.Variables.Names {
				s.owners[name] = s.Roles.Names[i]
			}
		}
	}
	return s.owners[variable]
}

// misplaced reports a variable of a role that the reader cannot see, if the word is one.
func (p *parser) misplaced(w Word) bool {
	owner := p.scope.owner(w.Text)
	switch {
	case p.place != inProperty && p.self.Role == Unknown:
		p.stopped = true // it may be a variable of the role that was meant
	case owner == "":
		return false
	case p.place == inProperty:
		p.fail(w, "a property must say whose variable it reads, as in `%.60s.%.60s`", p.someAgent(owner), w.Text)
	default:
		p.fail(w, "%s is a variable of %.60s, and an agent of %.60s sees only its own; send the value in a message",
			w, owner, p.scope.Roles.Names[p.self.Role])
	}
	return true
}

// someAgent gives a way to write an agent of a role, for an example.
func (p *parser) someAgent(role string) string {
	if r, _ := p.scope.Roles.Get(role); r.Agents > 1 {
		return "AGENT"
	}
	return role
}

func (p *parser) noName(w Word) {
	stem := strings.TrimRight(w.Text, "0123456789")
	move, isMove := p.scope.Moves.Get(w.Text)
	handled, _ := p.scope.Moves.Get(p.mover.Handles)
	switch {
	case p.stopped:
	case FindField(handled.Fields, w.Text) >= 0:
		p.errorf(w, "%s is a field of the message: write `%.60s.%.60s`", w, p.mover.Handles, w.Text)
	case p.misplaced(w):
	case slices.ContainsFunc(p.bound[:p.firstVisible], func(n Name) bool { return n.Name == w.Text && n.Name != "peer" }):
		p.errorf(w, "a definition after a dot cannot see the bound name %s: give it a parameter, and leave out the dot", w)
	case p.scope.Roles.Has(stem):
		p.errorf(w, "agents of one role are interchangeable, so %s cannot be named: bind one, as in `any(… for x in %s)`",
			w, stem)
	case w.Text == "peer" && p.place != inProperty:
		p.errorf(w, "there is no peer here: a move has one if it has `to`, `say`, `do` or `peer`, or handles a message")
	case w.Text == "self" || w.Text == "peer":
		p.errorf(w, "%s is for guards and statements only", w.Text)
	case w.Text == "down":
		p.errorf(w, "down is for properties only, as in `AGENT.down`: an agent that is down makes no move")
	case p.scope.Domains.Has(w.Text):
		p.errorf(w, "%s is a domain, not a value: it can follow `for NAME in`", w)
	case isMove && move.Declared:
		p.errorf(w, "%s is a message: put it in a query, as in `received(%s)`", w, w.Text)
	case isMove && move.Silent:
		p.errorf(w, "%s is a move: put it in a query, as in `made(%s)`", w, w.Text)
	case isMove:
		p.errorf(w, "%s is a move: put it in a query, as in `sent(%s)`", w, w.Text)
	case p.scope.Commitments.Has(w.Text):
		p.errorf(w, "%s is a commitment: put it in a query, as in `accepted(%s)`", w, w.Text)
	default:
		if meant, ok := nearmiss.Find(w.Text, p.visible()); ok {
			p.errorf(w, "unknown name %s; did you mean %q?", w, meant)
		} else {
			p.errorf(w, "unknown name %s: it is no role, variable, parameter, symbol or definition, and no `for` binds it", w)
		}
	}
}

// visible lists the names that can stand alone here.
func (p *parser) visible() []string {
	s := p.scope
	names := slices.Concat(s.Roles.Names, p.ownNames(), FieldNames(p.mover.Parameters), s.Symbols.Names,
		s.Constants.Names, s.Macros.Names)
	for _, name := range p.bound[p.firstVisible:] {
		names = append(names, name.Name)
	}
	if p.place != inProperty {
		names = append(names, "self", "peer")
	}
	return append(names, "true", "false", "quiet", "not", "none")
}

// ownNames lists the reader's variables.
func (p *parser) ownNames() []string {
	if p.place == inProperty || p.self.Role == Unknown {
		return nil
	}
	return p.scope.Roles.Items[p.self.Role].Variables.Names
}

// noFunction reports a name that has a bracket after it.
func (p *parser) noFunction(w Word) {
	if !p.misplaced(w) {
		known := slices.Concat(Functions, foldNames, []string{"not"}, p.ownNames(), p.scope.Macros.Names)
		p.fail(w, "unknown function %s%s", w, nearmiss.Hint(w.Text, known))
	}
}

// noMember reports a name that follows an agent of a role and a dot.
func (p *parser) noMember(role int, w Word) {
	name, known := p.scope.Roles.Names[role], p.scope.Roles.Items[role].Variables.Names
	switch owner := p.scope.owner(w.Text); {
	case owner != "":
		p.fail(w, "%s is a variable of %.60s, not of %.60s", w, owner, name)
	case w.Text == "down":
		p.fail(w, "%.60s is never down, since it is not under `crashes`", name)
	case slices.Contains(Functions, w.Text):
		p.unexpected("(")
	case p.ahead(0) == "(":
		p.fail(w, "unknown function %s%s", w, nearmiss.Hint(w.Text, slices.Concat(Functions, known)))
	default:
		p.fail(w, "%.60s has no variable %s%s", name, w, nearmiss.Hint(w.Text, slices.Concat(known, p.scope.Macros.Names)))
	}
}

// noHolder reports a name before a dot in a guard or a statement, where only the handled message can stand.
func (p *parser) noHolder(w Word) {
	reader, what := "a guard", "record"
	if p.place == inStatement {
		reader = "a statement"
	}
	if !slices.Contains(Functions, p.ahead(0)) || p.ahead(1) != "(" {
		what = "variable"
	}
	_, isBound := p.findBound(w.Text)
	meant, near := nearmiss.Find(w.Text, []string{p.mover.Handles})
	switch isAgent := isBound || p.scope.Roles.Has(w.Text); {
	case w.Text == "self":
		p.errorf(w, "%s always reads the agent's own %ss: leave out `self.`", reader, what)
	case !isAgent && near:
		p.fail(w, "unknown name %s; did you mean %q?", w, meant)
	case !isAgent && p.scope.Moves.Has(w.Text):
		p.fail(w, "only a move with `on: %.60s` can read that message's fields; keep the value in a variable", w.Text)
	case what == "variable" && !slices.Contains(p.ownNames(), p.ahead(0)):
		p.fail(w, "%s cannot read another agent's variable: an agent sees only its own, so send the value in a message",
			reader)
	default:
		p.errorf(w, "%s cannot read another agent's %s: an agent sees only its own, so leave out `%.60s.`",
			reader, what, w.Text)
	}
}
