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
			c.unsound = true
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
		c.unsound = true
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

// handlers reads each `on`, which gives a handler its peer.
func (c *checker) handlers(entries []keyed) {
	if c.messages[restart] != nil && c.canCrash() {
		i := slices.IndexFunc(c.declared, func(d declaration) bool {
			return d.name == restart && (d.kind == aMove || d.kind == aMessage)
		})
		c.Errorf(c.declared[i].node, "in a job with crashes `on: restart` means a restart, so no message can have that name")
		return
	}
	for i, m := range c.Moves {
		e, on := entries[i], entries[i].fields["on"]
		if on == nil {
			continue
		}
		if urgency := e.fields["urgency"]; urgency != nil && m.Urgency != Optional {
			c.Errorf(urgency, "a handler runs in the step that starts it, so `optional` is the only urgency that it can have")
		}
		if on.Text == restart && c.messages[restart] == nil {
			c.restartHandler(m, e)
			continue
		}
		m.On = c.message(on, "on")
		if m.On == nil {
			c.unsound = true
		} else if c.messageHandler(m, e) {
			m.To = m.On.From
			c.scope.Moves.Items[i].Parties[1] = c.index(m.To)
		} else {
			c.scope.Moves.Items[i].Parties[1] = expr.Unknown
		}
	}
}

func (c *checker) restartHandler(m *Move, e keyed) {
	m.OnRestart = true
	switch on := e.fields["on"]; {
	case m.By != nil && m.By.Crash == nil:
		c.Errorf(on, "%.60s never restarts, since it is not under `crashes`", m.By.Name)
	case e.hasAny("to", "say", "do"):
		c.Errorf(on, "a handler of a restart has no peer, and so no `to`, `say` or `do`; write `then: send MESSAGE to …`")
	}
}

// messageHandler reports whether the handler fits its message.
func (c *checker) messageHandler(m *Move, e keyed) bool {
	switch on := e.fields["on"]; {
	case m.By == nil || m.On.From == nil || m.On.To == nil || m.To == nil && e.hasAny("to", "say", "do", "peer"):
	case m.On.To != m.By:
		c.Errorf(on, "%.60s goes to %.60s, so a move by %.60s cannot handle it", m.On.Name, m.On.To.Name, m.By.Name)
	case m.To != nil && m.To != m.On.From:
		c.Errorf(on, "a handler's peer is the sender, here %.60s, but this move is toward %.60s; "+
			"to tell another role, write `then: send MESSAGE`", m.On.From.Name, m.To.Name)
	default:
		return true
	}
	return false
}

// behaviour reads a move's guard, statements and `times`.
func (c *checker) behaviour(m *Move, e keyed) {
	subject, _ := c.scope.Moves.Get(m.Name)
	mover := expr.Mover{By: subject.Parties[0], Peer: subject.Parties[1], Parameters: m.With}
	if m.On != nil {
		mover.Handles = m.On.Name
	}
	m.When = &expr.Number{Source: "true", Value: 1}
	if text, ok := c.Text(e.fields["when"], "when"); ok && !c.Full() && !c.unsound {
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
		} else if text, ok := c.Text(item, "a statement"); ok && !c.Full() && !c.unsound {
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

func (m *Move) defaultTimes() int {
	onlyAnswers := len(m.Say) > 0 && len(actions[*expr.Send](m)) == 0 &&
		!slices.ContainsFunc(m.Say, func(t Token) bool { return t.Reply == nil || t.Proposal != nil })
	if m.IsHandler() || m.Do != nil || onlyAnswers {
		return Unlimited
	}
	return 1
}

// actions lists the actions of one kind that a move's statements can take.
func actions[A expr.Action](m *Move) (list []A) {
	for _, s := range m.Then {
		for _, a := range s.Actions() {
			if a, ok := a.(A); ok {
				list = append(list, a)
			}
		}
	}
	return list
}

// finite reports moves with no limit that lead to each other in a circle.
func (c *checker) finite(entries []keyed) {
	handlers, repliers := map[*Message][]int{}, map[*Commitment][]int{}
	for i, m := range c.Moves {
		if m.Times != Unlimited || m.Do != nil {
			continue
		}
		handlers[m.On] = append(handlers[m.On], i)
		for _, t := range m.Say {
			if t.Reply != nil {
				repliers[t.Reply.Operation.Commitment] = append(repliers[t.Reply.Operation.Commitment], i)
			}
		}
	}
	_, circle := sorted(len(c.Moves), func(i int) (next []int) {
		proposed := map[*Commitment]bool{}
		for _, message := range c.sends(c.Moves[i]) {
			next = append(next, handlers[message]...)
			for _, t := range message.Say {
				if t.Proposal != nil && !proposed[t.Proposal.Operation.Commitment] {
					proposed[t.Proposal.Operation.Commitment] = true
					next = append(next, repliers[t.Proposal.Operation.Commitment]...)
				}
			}
		}
		return next
	})
	if circle != nil {
		c.Errorf(entries[circle[0]].key, "a run could go on for ever, since %s: give one of these moves a `times`",
			around(circle, c.scope.Moves.Names, " leads to "))
	}
}

// sends lists the messages that a move can send.
func (c *checker) sends(m *Move) (messages []*Message) {
	if m.Message != nil {
		messages = append(messages, m.Message)
	}
	for _, send := range actions[*expr.Send](m) {
		if message := c.messages[c.scope.Moves.Names[send.Message]]; message != nil {
			messages = appendOnce(messages, message)
		}
	}
	return messages
}
