package monitor

import (
	"context"
	"errors"
	"slices"

	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/job"
)

// node is the states that could explain a conversation so far.
type node struct {
	*instance
	fits   follow.Set    // just after its last record; empty if no run explains that
	broken *job.Property // that all of them have violated
	limit  error         // if there are too many
	isRoot bool          // it has had no record, so any time may pass and no verdict is due

	after    map[string]*node
	later    *node
	findings map[string]*finding // for the end of the log under "", and for each record that deviates here
}

func (in *instance) node(fits follow.Set, limit error) *node {
	n := &node{instance: in, fits: fits, limit: limit}
	if certain := fits.Certain(); len(certain) > 0 {
		n.broken = in.job.Properties[certain[0]]
	}
	if in.nodes == nil || limit != nil {
		return n
	}
	key := in.follower.Key(fits)
	if in.nodes[key] == nil {
		in.nodes[key] = n
	}
	return in.nodes[key]
}

// ends reports whether there is no point in going on from a node.
func (n *node) ends() bool { return len(n.fits) == 0 || n.broken != nil }

// faulty reports whether a conversation that has come to a node deviates or violates.
func (n *node) faulty() bool { return n.ends() && n.limit == nil }

// closed gives all the states that the conversation can be in when its next record comes.
func (n *node) closed(ctx context.Context) (follow.Set, error) {
	if n.job.Log.Tick > 0 && !n.isRoot {
		return n.follower.Close(ctx, n.fits)
	}
	return n.follower.Wait(ctx, n.fits)
}

// advance makes the node that something leads to. Its error is that of the context.
func (n *node) advance(ctx context.Context, step func(closed follow.Set) (follow.Set, error)) (*node, error) {
	fits, err := n.closed(ctx)
	if err == nil {
		fits, err = step(fits)
	}
	if _, tooMany := errors.AsType[*follow.LimitError](err); tooMany {
		return n.node(nil, err), nil
	}
	if err != nil {
		return nil, err
	}
	return n.node(fits, nil), nil
}

// wait lets ticks pass, and gives the node after as many as can, with that number.
func (n *node) wait(ctx context.Context, ticks uint32) (_ *node, passed uint32, err error) {
	for ; passed < ticks && n.limit == nil; passed++ {
		if n.later == nil {
			n.later, err = n.advance(ctx, func(closed follow.Set) (follow.Set, error) { return n.follower.Tick(closed), nil })
			if err != nil {
				return nil, 0, err
			}
		}
		switch {
		case len(n.later.fits) == 0 && n.later.limit == nil:
			return n, passed, nil
		case n.later == n || n.nodes == nil && n.follower.Key(n.later.fits) == n.follower.Key(n.fits):
			return n.later, ticks, nil // time has run out
		}
		n = n.later
	}
	return n, ticks, nil
}

// step gives the node after an entry.
func (m *Monitor) step(ctx context.Context, n *node, c *conversation, e entry) (*node, error) {
	n, passed, err := n.wait(ctx, e.ticks)
	switch {
	case err != nil || n.limit != nil:
		return n, err
	case passed < e.ticks:
		return n.later, nil
	}
	key := m.edge(c, e)
	if next := n.after[string(key)]; next != nil {
		return next, nil
	}
	seen := m.output(c, e, n.job)
	next, err := n.advance(ctx, func(closed follow.Set) (follow.Set, error) { return n.follower.See(ctx, closed, seen, nil) })
	if err != nil {
		return nil, err
	}
	if n.after == nil {
		n.after = map[string]*node{}
	}
	n.after[string(key)] = next
	m.makeRoom(c)
	return next, nil
}

// edge spells out an entry's message. It is valid until the monitor's scratch space is next used.
func (m *Monitor) edge(c *conversation, e entry) []byte {
	m.scratch.values = m.numbers(c, e, m.scratch.values[:0])
	m.scratch.key = appendNumbers(append(append(m.scratch.key[:0], m.shapes[e.shape].message.Name...), 0), m.scratch.values...)
	return m.scratch.key
}

// walk follows entries from the start until one is at fault. It gives the last two nodes, and how many entries it took.
func (m *Monitor) walk(ctx context.Context, in *instance, c *conversation, entries []entry) (before, at *node, done int, err error) {
	before, at = in.root, in.root
	for ; done < len(entries) && err == nil && !at.ends(); done++ {
		before = at
		at, err = m.step(ctx, before, c, entries[done])
	}
	return before, at, done, err
}

// catchUp follows the entries that have come since the last time. If new agents change what the earlier ones meant, it
// starts again, or unless it is thorough leaves all that for later.
func (m *Monitor) catchUp(ctx context.Context, c *conversation, thorough bool) error {
	if c.recast && (!m.cast(c) || c.at != nil && !slices.Equal(c.at.counts, m.counts(c))) {
		c.at = nil
	}
	if c.at == nil {
		if c.done > 0 && !thorough {
			return nil
		}
		c.at, c.done = m.instance(m.counts(c), "").root, 0
	}
	for c.at != nil && int(c.done) < len(c.entries) && !c.at.ends() {
		next, err := m.step(ctx, c.at, c, c.entries[c.done])
		if err != nil {
			return err
		}
		c.at = next
		c.done++
	}
	return nil
}
