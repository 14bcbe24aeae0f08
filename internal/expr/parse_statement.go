package expr

import (
	"slices"

	"github.com/sccheck/sccheck/internal/nearmiss"
)

// Statement reads one statement of a move. It is only of use if there are no errors.
func (s *Scope) Statement(text string, m Mover) (*Statement, []Error) {
	p := s.inMove(m, inStatement)
	p.load(text)
	st := &Statement{Source: Source(Tidy(text))}
	loop, afterLoop := p.forOf[outermost], 0
	if loop > 0 {
		p.next = loop + 1
		name := p.bind(p.words[loop].Word)
		st.For, afterLoop, p.next = &name, p.next, 0
	}
	st.Action = p.action()
	if st.For != nil {
		if p.ahead(0) == "if" {
			p.fail(p.peek(), "`for` comes before `if`, as in `seen(k) = false for k in 1..2 if k != 1`")
		}
		at := p.peek()
		p.expect("for", "an operator or `for`")
		p.next = afterLoop
		p.checkLoop(st, at)
	}
	if p.take("if") {
		st.If = p.value(p.expression())
	}
	p.otherwise(st)
	p.endStatement()
	return st, p.errors
}

func (p *parser) otherwise(st *Statement) {
	switch w := p.peek(); {
	case !p.take("else"):
	case st.For != nil:
		p.fail(w, "a statement has `for` or `else`, not both; write two statements")
	case st.If == nil:
		p.fail(w, "`else` needs an `if` before it")
	case p.ahead(1) == "" && p.ahead(0) != "send" && p.ahead(0) != "":
		p.fail(p.peek(), "`else` takes a whole action, as in `x = 1 if c else x = 2`")
	default:
		st.Else = p.action()
	}
}

func (p *parser) endStatement() {
	switch w := p.peek(); w.Text {
	case ",", ";":
		p.fail(w, "expected the end, found %s; several statements go in a list, as in `then: [x = 1, send done]`", w)
	case "for":
		p.fail(w, "a statement has at most one `for`")
	case "if":
		p.fail(w, "a statement has at most one `if`; join conditions with `and`, or write two statements")
	default:
		p.expect("", "the end of the statement")
	}
}

// checkLoop holds a statement over a role to what leaves its agents interchangeable.
func (p *parser) checkLoop(st *Statement, at Word) {
	if p.scope.choices(*st.For) > MaxActions {
		p.errorf(at, "this statement takes more than the limit of %d actions", MaxActions)
	}
	if p.errors != nil || st.For.Values != nil {
		return
	}
	isBound := func(e Expr) bool {
		b, ok := e.(*Bound)
		return ok && b.Name.Slot == st.For.Slot
	}
	const why = ", or the outcome would depend on the order of the agents"
	switch a := st.Action.(type) {
	case *Assign:
		if !slices.ContainsFunc(a.Index, isBound) {
			p.errorf(at, "in a `for` over a role, %.60s must be an index of the cell"+why, st.For.Name)
		}
	case *Send:
		if a.To == nil {
			p.errorf(at, "`to all` cannot go with a `for` over a role; write `to %.60s`", st.For.Name)
		} else if !isBound(a.To) {
			p.errorf(at, "in a `for` over a role, the message must go `to %.60s`"+why, st.For.Name)
		}
	}
}

func (p *parser) action() Action {
	switch {
	case p.take("send"):
		return p.send()
	case p.take("assert"):
		return &Assert{p.value(p.expression())}
	}
	return p.assignment()
}

func (p *parser) assignment() Action {
	name := p.name("a statement: `VARIABLE = VALUE`, `send MESSAGE` or `assert CONDITION`")
	v, ok := p.ownVariable(name.Text)
	if !ok {
		p.noTarget(name)
		return &Assign{}
	}
	a := &Assign{Variable: v.Number, Index: p.indexes(name, v)}
	p.equalsSign(name.Text)
	a.Value = p.into(p.expression(), v.Domain, stored, name.Text)
	return a
}

func (p *parser) equalsSign(name string) {
	switch w := p.peek(); w.Text {
	case "==", ":=", ":":
		p.fail(w, "write \"=\" in place of %s to give %.60s a value", w, name)
	case "+=", "-=", "+", "-":
		p.fail(w, "write the sum out, as in `%.60s = %.60[1]s %c 1`", name, w.Text[0])
	default:
		p.expect("=", "`=` and a value")
	}
}

// noTarget reports the start of a statement that is no variable of the mover.
func (p *parser) noTarget(w Word) {
	_, bound := p.findBound(w.Text)
	verbs := []string{"propose", "accept", "reject", "counter", "create", "cancel", "release"}
	switch {
	case p.ahead(0) == ".":
		p.fail(w, "a statement sets only its own agent's variables, which it names without `%.60s.`", w.Text)
	case bound || FindField(p.mover.Parameters, w.Text) >= 0 || p.scope.Defines(w.Text):
		p.fail(w, "%s is not a variable here, so it cannot be given a value", w)
	case p.misplaced(w):
	case w.Text == "down" && p.scope.Roles.Items[p.self.Role].Crashes:
		p.fail(w, "down cannot be set: only a crash or a restart changes it")
	case w.Text == "if" || w.Text == "for":
		p.fail(w, "the action comes first, as in `x = 1 if c` and `send m to p for p in ROLE`")
	case slices.Contains(verbs, w.Text) && IsName(p.ahead(0)):
		p.fail(w, "%s starts a token, which goes under `say`", w)
	case (w.Text == "fulfil" || w.Text == "violate") && IsName(p.ahead(0)):
		p.fail(w, "%s goes under `do`", w)
	case p.scope.Moves.Has(w.Text) && p.ahead(0) != "=":
		p.fail(w, "to send a message, write `send %.60s`", w.Text)
	case IsName(p.ahead(0)):
		p.fail(w, "unknown statement %s%s", w, nearmiss.Hint(w.Text, []string{"send", "assert"}))
	case len(p.ownNames()) == 0:
		p.fail(w, "unknown variable %s: declare it under `vars`", w)
	default:
		p.fail(w, "unknown variable %s%s", w, nearmiss.Hint(w.Text, p.ownNames()))
	}
}

func (p *parser) send() Action {
	name := p.name("the name of a message")
	i, ok := p.scope.Moves.Find(name.Text)
	if !ok {
		p.unknown(AMessage, name)
		p.stopped = true
		return &Send{}
	}
	m, roles := p.scope.Moves.Items[i], p.scope.Roles.Names
	switch {
	case !m.Declared:
		p.fail(name, "%s is a move, and `send` names an entry of `messages`; a move's own message is sent by that move alone", name)
	case slices.Contains(m.Parties[:], Unknown) || p.self.Role == Unknown:
		p.stopped = true
	case m.Parties[0] != p.self.Role:
		p.fail(name, "%s is from %.60s, so a move by %.60s cannot send it", name, roles[m.Parties[0]], roles[p.self.Role])
	default:
		return &Send{Message: i, Fields: p.fields(name, m.Fields), To: p.addressee(name, m.Parties[1])}
	}
	return &Send{}
}

func (p *parser) fields(message Word, fields []Field) []Expr {
	values := make([]Expr, len(fields))
	if p.take("(") {
		for more := true; more; more = p.take(",") {
			if len(fields) > 0 && slices.Contains([]string{",", ")"}, p.ahead(1)) {
				p.fail(p.peek(), "give each field by its name, as in `%.60s = %.60s`", fields[0].Name, p.ahead(0))
			}
			name := p.name("the name of a field")
			i := FindField(fields, name.Text)
			if i < 0 {
				p.noField(message, name, fields)
				break
			}
			if values[i] != nil {
				p.errorf(name, "the field %s is given twice", name)
			}
			p.equalsSign(name.Text)
			values[i] = p.into(p.nested(p.expression), fields[i].Domain, stored, message.Text+"."+name.Text)
		}
		p.expect(")", "an operator, a comma or )")
	}
	if i := slices.Index(values, nil); i >= 0 {
		p.errorf(message, "`send` gives every field, and this lacks %.60q: write `%.60s(%.60[1]s = …)`",
			fields[i].Name, message.Text)
	}
	return values
}

// addressee gives nil for `to all`.
func (p *parser) addressee(message Word, role int) Expr {
	var to Expr
	at := message
	switch {
	case !p.take("to"):
		agent, ok := p.implied(role)
		if !ok {
			p.errorf(message, "%s goes to %s, which has several agents: add `to all` or `to AGENT`", message, agent.Name)
			return nil
		}
		to = &Bound{Source(agent.Name), agent}
	case p.ahead(1) != "." && p.take("all"):
		return nil
	default:
		at = p.peek()
		to = p.into(p.term(), p.scope.agentsOf(role), stored, "the addressee of "+message.Text)
	}
	if b, ok := to.(*Bound); ok && b.Name.Role == p.self.Role && (b.Name.Slot == Self || b.Name.Slot == Sole) {
		p.errorf(at, "an agent cannot send a message to itself")
	}
	return to
}
