package job

import (
	"slices"

	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/pfp"
)

// The rules for matching replies that one role can follow by itself, and those that need both parties.
var (
	ownMatches   = []pfp.Match{pfp.MatchAny, pfp.MatchOldest, pfp.MatchNewest, pfp.MatchEarliestDeadline}
	jointMatches = []pfp.Match{pfp.MatchID, pfp.MatchDialogue}
)

func (c *checker) replies(n *yamldoc.Node) {
	fields := c.fields(n, "replies", repliesKeys)
	rules := pfp.Rules{
		Admit: choice(c, fields["admit"], "replies.admit", pfp.AdmitRecorded,
			pfp.AdmitRecorded, pfp.AdmitSound, pfp.AdmitLiteral, pfp.AdmitRetractable),
		Timed: choice(c, fields["timed"], "replies.timed", pfp.TimedReceived, pfp.TimedReceived, pfp.TimedSent),
	}
	var byRole []yamldoc.Pair
	if match := fields["match"]; match != nil && match.Kind == yamldoc.Map {
		byRole = match.Pairs
	} else {
		rules.Match = choice(c, match, "replies.match", pfp.MatchAny, slices.Concat(ownMatches, jointMatches)...)
	}
	for _, r := range c.Roles {
		r.Rules = rules
	}
	for _, p := range byRole {
		r := c.role(p.Key, "a role")
		if rule := p.Value.Text; slices.Contains(names(jointMatches...), rule) {
			c.Errorf(p.Value, "%s needs both parties, so it cannot be the rule of one role: write `match: %[1]s`", rule)
		} else if r != nil {
			r.Rules.Match = choice(c, p.Value, "replies.match", pfp.MatchAny, ownMatches...)
		}
	}
}

// network reads what does not depend on the rest of the job, and gives the fields for what does.
func (c *checker) network(n *yamldoc.Node) map[string]*yamldoc.Node {
	fields := c.fields(n, "network", networkKeys)
	net := &c.Network
	net.Order, net.Delay = choice(c, fields["order"], "network.order", Sync, Sync, FIFO, Unordered), Unlimited
	if delay := fields["delay"]; delay != nil && delay.Text != "unbounded" {
		net.Delay = c.ticks(delay, "network.delay", Unlimited, "unbounded")
	}
	net.Lose, _ = c.number(fields["lose"], "network.lose", 0, maxTimes)
	net.Duplicate, _ = c.number(fields["duplicate"], "network.duplicate", 0, maxTimes)
	return fields
}

// asynchronous settles whether messages are ever in flight, and checks what depends on that.
func (c *checker) asynchronous(network map[string]*yamldoc.Node, match *yamldoc.Node) {
	net, order := &c.Network, network["order"]
	sync := order == nil || order.Text == Sync.String()
	if slices.ContainsFunc(c.Moves, (*Move).IsHandler) || c.canCrash() {
		if order == nil {
			net.Order = FIFO
		} else if sync {
			c.Errorf(order, "a job with handlers or crashes needs messages in flight: write `order: fifo` or `unordered`")
		}
		if match != nil && match.Text == pfp.MatchDialogue.String() {
			c.Errorf(match, "`match: dialogue` does not go with handlers or crashes; `match: id` also names the proposal")
		}
		return
	}
	needsFlight := func(key string, set bool) {
		if set && sync {
			c.Errorf(network[key], "network.%s needs `order: fifo` or `unordered`: with sync, nothing is in flight", key)
		}
	}
	needsFlight("delay", net.Delay != Unlimited)
	needsFlight("lose", net.Lose > 0)
	needsFlight("duplicate", net.Duplicate > 0)
}

func (c *checker) canCrash() bool {
	return slices.ContainsFunc(c.Roles, func(r *Role) bool { return r.Crash != nil })
}

func (c *checker) reliable(n *yamldoc.Node) {
	for _, item := range c.List(n, "network.reliable") {
		if m := c.message(item, "an entry of network.reliable"); m != nil {
			m.Reliable = true
		}
	}
}
