package job

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
)

// commitments reads all but the conditions, which name messages.
func (c *checker) commitments(n *yamldoc.Node) (entries []keyed, ok bool) {
	pairs, ok := c.entries(n, "commitment", "commitments")
	instances := 0
	for _, p := range pairs {
		fields := c.entry(n, p, "commitment", commitmentKeys, "debtor", "creditor")
		k := &Commitment{Name: p.Key.Text, Terms: &Terms{Keys: c.keys(fields["with"])}}
		k.Debtor, k.Creditor = c.role(fields["debtor"], "debtor"), c.role(fields["creditor"], "creditor")
		if k.Debtor != nil && k.Debtor == k.Creditor {
			c.Errorf(fields["creditor"], "the debtor and the creditor of %s must be different roles", titled("commitment", p.Key))
			k.Creditor = nil
		}
		_, k.Initially = c.Choice(fields["initially"], "value of initially", "accepted")
		k.Once, _ = c.Bool(fields["once"], "value of once")
		if k.Terms.Keys != nil && k.Debtor != nil && k.Creditor != nil && instances <= maxInstances {
			instances += k.Debtor.several() * k.Creditor.several() * combinations(k.Terms.Keys, maxKeyed)
			if instances > maxInstances {
				c.Errorf(p.Key, "over all pairs of agents and all keys, there are more than the limit of %d commitments",
					maxInstances)
			}
		}
		c.Commitments, entries = append(c.Commitments, k), append(entries, keyed{p.Key, fields})
		c.scope.Commitments.Add(k.Name, expr.Subject{Parties: c.link(p.Key, k.Debtor, k.Creditor), Fields: k.Terms.Keys})
		c.declare(p.Key, k.Name, aCommitment, nil)
	}
	return entries, ok
}

func (c *checker) keys(n *yamldoc.Node) []Field {
	keys := c.with(n, aKey, nil)
	for i, key := range keys {
		if key.Domain.Kind == expr.Agents {
			c.Errorf(n.Pairs[i].Value, "a key cannot be a role: each pair of agents has its own commitment already")
			c.badDeclaration = true
		}
	}
	if combinations(keys, maxKeyed) > maxKeyed {
		c.Errorf(n, "these keys have more than the limit of %d combinations", maxKeyed)
	}
	return keys
}

// involves reports whether a role is the debtor or the creditor, or could be one that is in error.
func (k *Commitment) involves(r *Role) bool {
	return k.Debtor == r || k.Creditor == r || k.Debtor == nil || k.Creditor == nil
}

func (c *checker) conditions(k *Commitment, e keyed) {
	k.Terms.If, k.Terms.Then = c.condition(k, e.fields["if"], "if"), c.condition(k, e.fields["then"], "then")
	k.Terms.Within = c.ticks(e.fields["within"], "within", Unlimited)
	if e.fields["within"] != nil && e.fields["then"] == nil {
		c.Errorf(e.fields["within"], "`within` needs `then`, the message that is due by that time")
	}
}

// condition reads the messages of an `if` or a `then`.
func (c *checker) condition(k *Commitment, n *yamldoc.Node, key string) (messages []*Message) {
	known := n != nil
	for _, item := range yamldoc.OneOrMore(n) {
		m := c.message(item, "`"+key+"`")
		known = known && m != nil && m.From != nil && m.To != nil
		if m != nil && !slices.Contains(messages, m) {
			messages = append(messages, m)
			c.keyFields(k, m, item)
		}
	}
	for _, r := range []*Role{k.Debtor, k.Creditor} {
		sees := func(m *Message) bool { return m.From == r || m.To == r }
		if known && r != nil && !slices.ContainsFunc(messages, sees) {
			c.Errorf(n, "%.60s neither sends nor receives a message of this `%s`, so it could never see it met: "+
				"add a message that tells it, as in `%[2]s: [%.60s, notice]`", r.Name, key, messages[0].Name)
		}
	}
	return messages
}

// keyFields checks that each field which is named like a key can be compared with it.
func (c *checker) keyFields(k *Commitment, m *Message, n *yamldoc.Node) {
	for _, key := range k.Terms.Keys {
		i := expr.FindField(m.With, key.Name)
		if i < 0 || c.badDeclaration {
			continue
		}
		if d := m.With[i].Domain; d.Kind != key.Domain.Kind && !(d.Numeric() && key.Domain.Numeric()) {
			c.Errorf(n, "%.60s.%.60s is in %.80s, so it cannot be compared with the key of that name, in %.80s",
				m.Name, key.Name, d, key.Domain)
		}
	}
}
