package job

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

func (c *checker) roles(n *yamldoc.Node) bool {
	pairs, ok := c.entries(n, "role", "roles")
	if ok && len(pairs) == 0 {
		c.Errorf(n, "the job has no roles; give each with its number of agents, as in {buyer: 1, seller: 2}")
		return false
	}
	everyone := 0
	for _, p := range pairs {
		r := &Role{Name: p.Key.Text, Count: c.count(p)}
		if slices.Contains(expr.Keywords, r.Name) {
			c.Errorf(p.Key, "%q is a keyword of expressions, and cannot name a role", r.Name)
		}
		if everyone <= maxEveryone && everyone+r.several() > maxEveryone {
			c.Errorf(p.Value, "more than the limit of %d agents in all", maxEveryone)
		}
		everyone += r.several()
		c.Roles = append(c.Roles, r)
		c.scope.Roles.Add(r.Name, expr.Role{Agents: r.several()})
	}
	for i, r := range c.Roles {
		c.distinctAgents(pairs[i].Key, r)
	}
	return ok
}

// count gives 0 if it is in error.
func (c *checker) count(p yamldoc.Pair) int {
	if p.Value.Text != "any" {
		count, _ := c.Int(p.Value, titled("the count of role", p.Key), 1, maxAgents, "any")
		return count
	}
	if other := c.AnyRole(); other != nil {
		c.Errorf(p.Value, "only one role may have any number of agents, and %.60s has", other.Name)
		return 0
	}
	return AnyCount
}

// several is the count that the job is checked with.
func (r *Role) several() int {
	if r.Count == AnyCount {
		return 2
	}
	return r.Count
}

// distinctAgents checks that the numbered agents of a role with a shorter name do not reach the first agent of r.
func (c *checker) distinctAgents(key *yamldoc.Node, r *Role) {
	first := r.Name
	if r.Count > 1 {
		first += "1"
	}
	for cut := len(strings.TrimRight(r.Name, "0123456789")); cut < min(len(r.Name), utf8.UTFMax*maxName); cut++ {
		i, ok := c.scope.Roles.Find(first[:cut])
		if !ok || first[cut] == '0' {
			continue
		}
		number, _ := strconv.Atoi(first[cut:]) // the largest int, if it is out of range
		if other := c.Roles[i]; other.Count == AnyCount || other.Count > 1 && number <= other.Count {
			c.Errorf(key, "two agents would be named %s: one of this role and one of %s; rename a role",
				yamldoc.Quote(first), yamldoc.Quote(other.Name))
		}
	}
}

// role reads the name of a role, and gives nil if it is absent or in error.
func (c *checker) role(n *yamldoc.Node, what string) *Role {
	name, ok := c.Text(n, what)
	if !ok {
		return nil
	}
	if i, ok := c.scope.Roles.Find(name); ok {
		return c.Roles[i]
	}
	if !c.Full() {
		c.Errorf(n, "%s", c.scope.Explain(expr.ARole, expr.Word{Text: name}))
	}
	return nil
}

// link gives the indexes of two roles that have something between them, and counts their pairs of agents.
func (c *checker) link(key *yamldoc.Node, a, b *Role) [2]int {
	parties := [2]int{expr.Unknown, expr.Unknown}
	for i, r := range []*Role{a, b} {
		if r != nil {
			parties[i], _ = c.scope.Roles.Find(r.Name)
		}
	}
	if a == nil || b == nil || c.linked[parties] || c.pairs > maxPairs {
		return parties
	}
	if c.linked == nil {
		c.linked = map[[2]int]bool{}
	}
	c.linked[parties], c.linked[[2]int{parties[1], parties[0]}] = true, true
	if c.pairs += a.several() * b.several(); c.pairs > maxPairs {
		c.Errorf(key, "%d pairs of agents have a move or a commitment between them, above the limit of %d",
			c.pairs, maxPairs)
	}
	return parties
}

func (c *checker) commitments(n *yamldoc.Node) bool {
	pairs, ok := c.entries(n, "commitment", "commitments")
	for _, p := range pairs {
		fields := c.entry(n, p, "commitment", commitmentKeys, commitmentKeys...)
		k := &Commitment{Name: p.Key.Text, Terms: &Terms{Within: Unlimited}}
		k.Debtor, k.Creditor = c.role(fields["debtor"], "debtor"), c.role(fields["creditor"], "creditor")
		if k.Debtor != nil && k.Debtor == k.Creditor {
			c.Errorf(fields["creditor"], "the debtor and the creditor of %s must be different roles", titled("commitment", p.Key))
			k.Creditor = nil
		}
		c.Commitments = append(c.Commitments, k)
		c.scope.Commitments.Add(k.Name, expr.Subject{Parties: c.link(p.Key, k.Debtor, k.Creditor)})
	}
	return ok
}

func (c *checker) clocks(n *yamldoc.Node) {
	for _, p := range c.Pairs(n, "clocks") {
		r := c.role(p.Key, "a role")
		ahead, _ := c.Int(p.Value, titled("the clock of", p.Key), -maxTicks, maxTicks)
		if r != nil {
			r.Clock = model.Tick(ahead)
		}
	}
}

func (c *checker) replies(n *yamldoc.Node) {
	fields := c.Fields(n, "replies", repliesKeys...)
	rules := pfp.Rules{
		Admit: choice(c, fields["admit"], "replies.admit", pfp.AdmitRecorded, pfp.AdmitRetractable, pfp.AdmitRecorded),
		Timed: choice(c, fields["timed"], "replies.timed", pfp.TimedReceived, pfp.TimedSent, pfp.TimedReceived),
	}
	var byRole []yamldoc.Pair
	if match := fields["match"]; match != nil && match.Kind == yamldoc.Map {
		byRole = match.Pairs
	} else {
		rules.Match = choice(c, match, "replies.match", pfp.MatchAny, pfp.MatchDialogue, pfp.MatchAny)
	}
	for _, r := range c.Roles {
		r.Rules = rules
	}
	for _, p := range byRole {
		r := c.role(p.Key, "a role")
		if rule := p.Value.Text; rule == pfp.MatchID.String() || rule == pfp.MatchDialogue.String() {
			c.Errorf(p.Value, "%s needs both parties, so it cannot be the rule of one role: write `match: %[1]s`", rule)
		} else if r != nil {
			r.Rules.Match = choice(c, p.Value, "replies.match", pfp.MatchAny, pfp.MatchEarliestDeadline, pfp.MatchAny)
		}
	}
}

func (c *checker) network(n *yamldoc.Node) {
	fields := c.Fields(n, "network", networkKeys...)
	net := &c.Network
	net.Order, net.Delay = choice(c, fields["order"], "network.order", Sync, Unordered, Sync), Unlimited
	if delay := fields["delay"]; delay != nil && delay.Text != "unbounded" {
		if ticks, ok := c.Int(delay, "network.delay", 0, maxTicks, "unbounded"); ok {
			net.Delay = model.Tick(ticks)
		}
	}
	net.Lose, _ = c.Int(fields["lose"], "network.lose", 0, maxTimes)
	net.Duplicate, _ = c.Int(fields["duplicate"], "network.duplicate", 0, maxTimes)
	if order := fields["order"]; order != nil && order.Text != Sync.String() {
		return
	}
	needsFlight := func(key string, set bool) {
		if set {
			c.Errorf(fields[key], "network.%s needs `order: fifo` or `unordered`: with sync, nothing is in flight", key)
		}
	}
	needsFlight("delay", net.Delay != Unlimited)
	needsFlight("lose", net.Lose > 0)
	needsFlight("duplicate", net.Duplicate > 0)
}
