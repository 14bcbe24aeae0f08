package job

import (
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// restart is the value of `on` for a handler that runs when its agent comes back from a crash.
const restart = "restart"

// movesAndMessages declares both, in the numbering that they share. It leaves guards and statements, which can name
// any of them.
func (c *checker) movesAndMessages(moves, messages *yamldoc.Node) (entries []keyed, ok bool) {
	c.messages = map[string]*Message{}
	pairs, ok := c.entries(moves, "move", "moves")
	for _, p := range pairs {
		e := keyed{p.Key, c.entry(moves, p, "move", moveKeys, "by")}
		m := c.move(e)
		c.Moves, entries = append(c.Moves, m), append(entries, e)
		subject := expr.Subject{
			Parties: c.link(p.Key, m.By, m.To), Fields: m.With,
			Silent: m.Message == nil, Deed: m.Do != nil, Proposes: proposes(m.Say),
		}
		if !e.hasAny("to", "say", "do", "peer") && e.fields != nil {
			subject.Parties[1] = expr.NoRole // unless it handles a message
		}
		c.scope.Moves.Add(m.Name, subject)
		c.declare(p.Key, m.Name, aMove, nil)
	}
	pairs, readable := c.entries(messages, "message", "messages")
	for _, p := range pairs {
		if c.scope.Moves.Has(p.Key.Text) {
			c.Errorf(p.Key, "%s is also a move, and moves and messages share their names: rename one",
				yamldoc.Quote(p.Key.Text))
			c.badDeclaration = true
		}
		c.declareMessage(keyed{p.Key, c.entry(messages, p, "message", messageKeys, "from", "to")})
	}
	return entries, ok && readable && moves != nil
}

func (e keyed) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return e.fields[key] != nil })
}

func (c *checker) declareMessage(e keyed) {
	m := &Message{Name: e.key.Text, From: c.role(e.fields["from"], "from"), To: c.role(e.fields["to"], "to")}
	m.With = c.with(e.fields["with"], aField, nil)
	say, ok := c.tokens(e.fields["say"], &speech{"message", m.From, m.To, m.With})
	m.Say = say
	c.addMessage(m)
	c.scope.Moves.Add(m.Name, expr.Subject{
		Parties: c.link(e.key, m.From, m.To), Fields: m.With, Declared: true, Proposes: proposes(m.Say) || !ok,
	})
	c.declare(e.key, m.Name, aMessage, nil)
}

func (c *checker) addMessage(m *Message) { c.Messages, c.messages[m.Name] = append(c.Messages, m), m }

// message reads the name of a message, and gives nil if it is absent or in error.
func (c *checker) message(n *yamldoc.Node, what string) *Message {
	name, ok := c.Text(n, what)
	switch {
	case !ok || c.messages[name] != nil || c.Full():
	case c.scope.Moves.Has(name):
		c.Errorf(n, "the move %.60s is no message: only one with `say`, or with `to` and no `do`, is", name)
	case strings.Contains(name, "("):
		c.Errorf(n, "expected the name of a message alone, with no fields")
	default:
		c.Errorf(n, "%s", c.scope.Explain(expr.AMessage, expr.Word{Text: name}))
	}
	return c.messages[name]
}

// move leaves To nil if what the move says or does is in error.
func (c *checker) move(e keyed) *Move {
	fields := e.fields
	m := &Move{Name: e.key.Text, By: c.role(fields["by"], "by"), To: c.role(fields["to"], "to")}
	m.Urgency = choice(c, fields["urgency"], "urgency", Eventual, Optional, Eventual, Timely, Immediate)
	m.With = c.with(fields["with"], aParameter, m.By)
	if combinations(m.With, maxChoices) > maxChoices {
		c.Errorf(fields["with"], "these parameters have more than the limit of %d combinations", maxChoices)
		c.badDeclaration = true
	}
	s, ok := &speech{"move", m.By, m.To, m.With}, true
	switch say, do, peer := fields["say"], fields["do"], fields["peer"]; {
	case peer != nil && e.hasAny("to", "say", "do", "on"):
		c.Errorf(peer, "`peer` does not go with `to`, `say`, `do` or `on`, each of which gives the move its peer already")
		ok = false
	case peer != nil:
		s.to = c.role(peer, "peer")
	case say != nil && do != nil:
		c.Errorf(do, "a move has `say` or `do`, not both; make it two moves")
		ok = false
	case say != nil:
		m.Say, ok = c.tokens(say, s)
	case do != nil:
		p := c.phrase(do, "do", s)
		if deed := p.deed(); p.end() {
			m.Do = deed
		}
		ok = m.Do != nil
	}
	m.To = s.to
	if !ok {
		m.To = nil
	}
	if e.hasAny("say") || e.hasAny("to") && !e.hasAny("do") || fields == nil {
		m.Message = &Message{Name: m.Name, From: m.By, To: m.To, With: m.With, Say: m.Say, Move: m}
		c.addMessage(m.Message)
	}
	return m
}

// behaviour reads a move's guard, statements and `times`.
func (c *checker) behaviour(m *Move, e keyed) {
	subject, _ := c.scope.Moves.Get(m.Name)
	mover := expr.Mover{By: subject.Parties[0], Peer: subject.Parties[1], Parameters: m.With}
	if m.On != nil {
		mover.Handles = m.On.Name
	}
	m.When = &expr.Number{Source: "true", Value: 1}
	if text, ok := c.Text(e.fields["when"], "when"); ok && !c.Full() && !c.badDeclaration {
		var errs []expr.Error
		m.When, errs = c.scope.Guard(text, mover)
		c.report(e.fields["when"], errs)
	}
	m.Then = c.statements(e.fields["then"], mover)
	m.Times = m.defaultTimes()
	times := e.fields["times"]
	if times != nil && e.hasAny("do") && !e.hasAny("say") {
		c.Errorf(times, "`times` does not go with `do`: a condition is decided only once")
	}
	if n, ok := c.number(times, "times", 0, maxTimes); ok {
		m.Times = n
	}
	if m.Do != nil && len(m.Do.Commitment.Terms.Then) > 0 {
		c.Errorf(e.fields["do"], "%.60s has `then`, so it is fulfilled by sending %.60s, and no deed can name it",
			m.Do.Commitment.Name, m.Do.Commitment.Terms.Then[0].Name)
	}
}

// statements gives those that are right.
func (c *checker) statements(n *yamldoc.Node, mover expr.Mover) (list []Statement) {
	items := yamldoc.OneOrMore(n)
	if len(items) > maxStatements {
		c.Errorf(items[maxStatements], "more than the limit of %d statements in a move", maxStatements)
		return nil
	}
	if c.splitAtComma(n) {
		return nil
	}
	for _, item := range items {
		if item.Kind == yamldoc.Map && len(item.Pairs) > 0 {
			c.Errorf(item, "a statement is text, such as `%.60s = VALUE`, not `key: value`", item.Pairs[0].Key.Text)
		} else if text, ok := c.Text(item, "a statement"); ok && !c.Full() && !c.badDeclaration {
			statement, errs := c.scope.Statement(text, mover)
			c.report(item, errs)
			if errs == nil {
				list = append(list, statement)
			}
		}
	}
	return list
}

// splitAtComma reports an entry of a list that YAML ended at a comma between its round brackets.
func (c *checker) splitAtComma(n *yamldoc.Node) bool {
	var parts []string
	items, open := yamldoc.OneOrMore(n), 0
	for i, item := range items {
		parts = append(parts, item.Text)
		open += strings.Count(item.Text, "(") - strings.Count(item.Text, ")")
		if open == 0 && len(parts) > 1 {
			first := items[i+1-len(parts)]
			c.ErrorfAt(first, len(first.Text), "inside […] a comma ends the entry; quote one that has a comma: %s",
				yamldoc.Quote(strings.Join(parts, ", ")))
			return true
		}
		if open <= 0 {
			parts, open = nil, 0
		}
	}
	return false
}
