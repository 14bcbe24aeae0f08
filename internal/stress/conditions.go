package stress

import (
	"fmt"
	"strings"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// conditions is the part of a job that assumptions change.
type conditions struct {
	network       job.Network
	clocks        map[*job.Role]model.Tick
	crashes       map[*job.Role]*crash
	agents, times []int // for each role, and for each move
}

type crash struct {
	forgets []string
	times   int
	down    string // as a job writes it
}

const forever = "forever"

func conditionsOf(j *job.Job) *conditions {
	c := &conditions{network: j.Network, clocks: map[*job.Role]model.Tick{}, crashes: map[*job.Role]*crash{}}
	for _, r := range j.Roles {
		c.agents, c.clocks[r] = append(c.agents, r.Count), r.Clock
	}
	for _, m := range j.Moves {
		c.times = append(c.times, m.Times)
	}
	return c
}

// leaveSync gives messages a flight of their own, in the mildest way: in order, and within the tick.
func (c *conditions) leaveSync() {
	if c.network.Order == job.Sync {
		c.network.Order, c.network.Delay = job.FIFO, 0
	}
}

// crashOf lets a role crash, and gives the terms to change.
func (c *conditions) crashOf(r *job.Role) *crash {
	c.leaveSync()
	if c.crashes[r] == nil {
		c.crashes[r] = new(crashOf(r))
	}
	return c.crashes[r]
}

// crashOf is how a role crashes in the job, or else the mildest way.
func crashOf(r *job.Role) crash {
	if r.Crash == nil {
		return crash{times: 1, down: "0"}
	}
	c := crash{forgets: r.Crash.Forgets(), times: r.Crash.Times, down: ticks(r.Crash.Down)}
	if r.Crash.Forever {
		c.down = forever
	}
	return c
}

func ticks(t model.Tick) string {
	if t == job.Unlimited {
		return "unbounded"
	}
	return fmt.Sprint(t)
}

// settings gives what brings the assumptions about in a job, in the form that --set takes.
func settings(j *job.Job, assumptions []Assumption) []string {
	c := conditionsOf(j)
	for _, a := range assumptions {
		a.worsen(c)
	}
	var set []string
	add := func(differs bool, key string, value string) {
		if differs {
			set = append(set, key+"="+value)
		}
	}
	add(c.network.Order != j.Network.Order, "network.order", c.network.Order.String())
	add(c.network.Delay != j.Network.Delay, "network.delay", ticks(c.network.Delay))
	add(c.network.Lose != j.Network.Lose, "network.lose", fmt.Sprint(c.network.Lose))
	add(c.network.Duplicate != j.Network.Duplicate, "network.duplicate", fmt.Sprint(c.network.Duplicate))
	for i, r := range j.Roles {
		add(c.agents[i] != r.Count, "roles."+r.Name, fmt.Sprint(c.agents[i]))
		add(c.clocks[r] != r.Clock, "clocks."+r.Name, fmt.Sprint(c.clocks[r]))
		if now, had := c.crashes[r], crashOf(r); now != nil {
			key := "crashes." + r.Name
			add(r.Crash == nil || len(now.forgets) > len(had.forgets), key+".forgets", "["+strings.Join(now.forgets, ", ")+"]")
			add(now.times != had.times, key+".times", fmt.Sprint(now.times))
			add(now.down != had.down, key+".down", now.down)
		}
	}
	for i, m := range j.Moves {
		add(c.times[i] != m.Times, "moves."+m.Name+".times", fmt.Sprint(c.times[i]))
	}
	return set
}
