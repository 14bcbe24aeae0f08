package job

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// moves reads the guards last, because they can name any move.
func (c *checker) moves(n *yamldoc.Node) bool {
	pairs, ok := c.entries(n, "move", "moves")
	guards := make([]*yamldoc.Node, len(pairs))
	for i, p := range pairs {
		fields := c.entry(n, p, "move", moveKeys, "by")
		m := c.move(p.Key, fields)
		c.Moves, guards[i] = append(c.Moves, m), fields["when"]
		c.scope.Moves.Add(m.Name, expr.Subject{
			Parties: c.link(p.Key, m.By, m.To), Deed: m.Do != nil, Proposes: m.proposes(),
		})
	}
	for i, m := range c.Moves {
		if m.Do == nil {
			m.Message = &Message{Name: m.Name, From: m.By, To: m.To, Say: m.Say, Move: m}
			c.Messages = append(c.Messages, m.Message)
		}
		m.When = &expr.Number{Source: "true", Value: 1}
		if text, ok := c.Text(guards[i], "when"); ok && !c.Full() {
			parties := c.scope.Moves.Items[i].Parties
			var errs []expr.Error
			m.When, errs = c.scope.Guard(text, parties[0], parties[1])
			c.report(guards[i], errs)
		}
	}
	return ok
}

// move leaves To nil if what the move says or does is in error.
func (c *checker) move(key *yamldoc.Node, fields map[string]*yamldoc.Node) *Move {
	m := &Move{Name: key.Text, By: c.role(fields["by"], "by"), To: c.role(fields["to"], "to"), Times: 1}
	m.Urgency = choice(c, fields["urgency"], "urgency", Optional, Immediate, Eventual)
	if m.To != nil && m.To == m.By {
		c.Errorf(fields["to"], "`to` must be a role other than `by`")
		m.To = nil
	}
	ok := true
	switch say, do := fields["say"], fields["do"]; {
	case say != nil && do != nil:
		c.Errorf(do, "a move has `say` or `do`, not both; make it two moves")
		ok = false
	case say != nil:
		ok = c.say(m, say)
		if !m.proposes() {
			m.Times = Unlimited
		}
	case do != nil:
		ok, m.Times = c.do(m, do), Unlimited
		if fields["times"] != nil {
			c.Errorf(fields["times"], "`times` does not go with `do`: a condition is decided only once")
		}
	case fields != nil && fields["to"] == nil:
		c.Errorf(key, "%s needs `say`, `do` or, for a plain message, `to`", titled("move", key))
	}
	if times, ok := c.Int(fields["times"], "times", 0, maxTimes); ok {
		m.Times = times
	}
	if !ok {
		m.To = nil
	}
	return m
}

func (m *Move) proposes() bool {
	return slices.ContainsFunc(m.Say, func(t Token) bool { return t.Proposal != nil })
}

func (c *checker) say(m *Move, n *yamldoc.Node) bool {
	items := yamldoc.OneOrMore(n)
	switch {
	case len(items) == 0:
		c.Errorf(n, "`say` needs a token; for a plain message, leave it out and give `to`")
		return false
	case len(items) > maxTokens:
		c.Errorf(items[maxTokens], "more than the limit of %d tokens in a move", maxTokens)
		return false
	}
	ok := true
	for _, item := range items {
		p := c.phrase(item, "a token", m)
		if t := p.token(); p.end() && c.distinct(m, t, item) {
			m.Say = append(m.Say, t)
		} else {
			ok = false
		}
	}
	return ok
}

// distinct checks a token against the earlier ones of its move. The rule for replies is the paper's ToReply.
func (c *checker) distinct(m *Move, t Token, n *yamldoc.Node) bool {
	for _, u := range m.Say {
		if t.Reply != nil && u.Reply != nil && t.Reply.Operation.Commitment == u.Reply.Operation.Commitment {
			c.Errorf(n, "two replies of one move name the commitment %.60s (ToReply)", t.Reply.Operation.Commitment.Name)
			return false
		}
		if t.Proposal != nil && u.Proposal != nil && t.Proposal.Operation == u.Proposal.Operation {
			c.Errorf(n, "two proposals of one move name the operation `%.80s`", t.Proposal.Operation)
			return false
		}
	}
	return true
}

func (c *checker) do(m *Move, n *yamldoc.Node) bool {
	p := c.phrase(n, "do", m)
	if deed := p.deed(); p.end() {
		m.Do = deed
	}
	return m.Do != nil
}
