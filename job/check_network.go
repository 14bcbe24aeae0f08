package job

import (
	"slices"

	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/pfp"
)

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

func (c *checker) reliable(n *yamldoc.Node) {
	for _, item := range c.List(n, "network.reliable") {
		if m := c.message(item, "an entry of network.reliable"); m != nil {
			m.Reliable = true
		}
	}
}
