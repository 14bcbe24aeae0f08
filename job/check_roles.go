package job

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/model"
)

func (c *checker) roles(n *yamldoc.Node) bool {
	pairs, ok := c.entries(n, "role", "roles")
	if n == nil {
		return false
	}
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
		c.scope.Roles.Add(r.Name, expr.Role{Agents: r.several(), Any: r.Count == AnyCount})
		c.declare(p.Key, r.Name, aRole, nil)
	}
	for i, r := range c.Roles {
		c.distinctAgents(pairs[i].Key, r)
	}
	return ok
}

// count gives 0 if it is in error.
func (c *checker) count(p yamldoc.Pair) int {
	if p.Value.Text != "any" {
		count, _ := c.number(p.Value, titled("the count of role", p.Key), 1, maxAgents, "any")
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

// index gives a role's position, or expr.Unknown for one that is in error.
func (c *checker) index(r *Role) int {
	if r == nil {
		return expr.Unknown
	}
	i, _ := c.scope.Roles.Find(r.Name)
	return i
}

// link gives the indexes of two roles that have something between them, and counts their pairs of agents.
func (c *checker) link(key *yamldoc.Node, a, b *Role) [2]int {
	parties := [2]int{c.index(a), c.index(b)}
	if a == nil || b == nil || c.linked[parties] || c.pairs > maxPairs {
		return parties
	}
	if c.linked == nil {
		c.linked = map[[2]int]bool{}
	}
	c.linked[parties], c.linked[[2]int{parties[1], parties[0]}] = true, true
	if a == b {
		c.pairs += a.several() * (a.several() - 1) / 2
	} else {
		c.pairs += a.several() * b.several()
	}
	if c.pairs > maxPairs {
		c.Errorf(key, "%d pairs of agents have a move or a commitment between them, above the limit of %d",
			c.pairs, maxPairs)
	}
	return parties
}

func (c *checker) clocks(n *yamldoc.Node) {
	for _, p := range c.Pairs(n, "clocks") {
		r := c.role(p.Key, "a role")
		ahead, _ := c.number(p.Value, titled("the clock of", p.Key), -maxTicks, maxTicks)
		if r != nil {
			r.Clock = model.Tick(ahead)
		}
	}
}
