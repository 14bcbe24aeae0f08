package monitor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/follow"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// instance is the job with certain numbers of agents, and what has been learned of its conversations. They repeat, so
// each set of states is kept as a node that remembers where each message leads from it.
type instance struct {
	job      *job.Job
	err      error // why the job cannot have these numbers of agents; the rest is then unset
	unjudged error // why it cannot have them and its own properties too, which have been left out
	counts   []int
	follower *follow.Follower
	root     *node
	nodes    map[string]*node // nil if each conversation is followed apart, so that its states have its own history
}

// node is the states that could explain a conversation so far.
type node struct {
	*instance
	fits   follow.Set    // just after its last record; empty if no run explains that
	broken *job.Property // that all of them have violated
	limit  error         // if there are too many

	after    map[string]*node
	later    *node
	findings map[string]*finding // for the end of the log under "", and for each record that deviates here
}

// judged reports whether a log can show a violation of the property.
func judged(p *job.Property) bool {
	return p.Kind.BuiltIn() || p.Kind == job.Always || p.Kind == job.Never
}

// instance gives the job with these numbers of agents, and with a further setting if that is not empty.
func (m *Monitor) instance(counts []int, setting string) *instance {
	key := append(appendNumbers(m.scratch.key[:0], counts...), setting...)
	m.scratch.key = key
	if known := m.instances[string(key)]; known != nil {
		return known
	}
	in := &instance{counts: slices.Clone(counts)}
	m.instances[string(key)] = in
	settings, limit := []string{"expect=null"}, m.MaxStates
	if setting != "" {
		settings, limit = append(settings, setting), min(limit, mostWhatIfStates)
	}
	for i, role := range m.job.Roles {
		if role.Count != counts[i] {
			settings = append(settings, fmt.Sprintf("roles.%s=%d", role.Name, counts[i]))
		}
	}
	in.job, in.err = m.edited(settings, judged)
	if in.err != nil {
		in.unjudged = in.err
		in.job, in.err = m.edited(settings, func(p *job.Property) bool { return p.Kind.BuiltIn() })
	}
	if in.err == nil {
		in.nodes = map[string]*node{}
		in.err = in.start(limit)
	}
	return in
}

// edited gives the job with some settings, and only some of its properties. The others would add states for nothing.
func (m *Monitor) edited(settings []string, keep func(*job.Property) bool) (*job.Job, error) {
	filler := "true_" // a job must have some property
	for m.job.Property(filler) != nil {
		filler += "_"
	}
	settings = append(slices.Clone(settings), "properties."+filler+"={possible: true}")
	for _, p := range m.job.Properties {
		if !keep(p) {
			settings = append(settings, "properties."+p.Name+"=null")
		}
	}
	j, err := m.file.Job("", settings...)
	if e, ok := errors.AsType[*job.Error](err); ok { // its position is in a text that the user never saw
		return nil, errors.New(e.Message)
	}
	return j, err
}

// tooLarge reports whether an instance fails for its size, and not because of what the job means.
func (in *instance) tooLarge() bool { return strings.Contains(in.err.Error(), "limit") }

func (in *instance) start(limit int) error {
	initial, err := world.Start(in.job)
	if err != nil {
		return err
	}
	in.follower = follow.New(initial, follow.Rules{
		Free: func(world.Step) bool { return true }, Outputs: messagesOf, Marks: violations, Limit: limit, Share: in.nodes != nil,
	})
	in.root = in.node(in.follower.Start(), nil)
	return nil
}

// apart gives an instance of the same job for one conversation.
func (in *instance) apart(limit int) *instance {
	own := &instance{job: in.job, counts: in.counts, unjudged: in.unjudged}
	own.err = own.start(limit)
	return own
}

// messagesOf gives what a log has of a step. Deeds, asks and tells are hidden.
func messagesOf(after *world.State) [][]follow.Output {
	return [][]follow.Output{slices.DeleteFunc(follow.OutputsOf(after), func(o follow.Output) bool { return o.Kind != follow.Message })}
}

func violations(s *world.State) (indexes []int) {
	for i, p := range s.Job().Properties {
		if judged(p) && s.Shows(p) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (in *instance) node(fits follow.Set, limit error) *node {
	n := &node{instance: in, fits: fits, limit: limit}
	if certain := fits.Certain(); len(certain) > 0 {
		n.broken = in.job.Properties[certain[0]]
	}
	if in.nodes == nil || limit != nil || in.root == nil {
		return n
	}
	key := in.follower.Key(fits)
	if in.nodes[key] == nil {
		in.nodes[key] = n
	}
	return in.nodes[key]
}

// ends reports whether there is no point in going on from a node.
func (n *node) ends() bool { return len(n.fits) == 0 || n.broken != nil && n != n.root }

// closed gives all the states that the conversation can be in when its next record comes.
func (n *node) closed(ctx context.Context) (follow.Set, error) {
	if n.job.Log.Tick > 0 && n != n.root {
		return n.follower.Close(ctx, n.fits)
	}
	return n.follower.Wait(ctx, n.fits)
}

// advance makes the node that something leads to. Its error is that of the context.
func (n *node) advance(ctx context.Context, step func(closed follow.Set) follow.Set) (*node, error) {
	closed, err := n.closed(ctx)
	if _, tooMany := errors.AsType[*follow.LimitError](err); tooMany {
		return n.node(nil, err), nil
	}
	if err != nil {
		return nil, err
	}
	return n.node(step(closed), nil), nil
}

// wait lets ticks pass, and gives the node after as many as can, with that number.
func (n *node) wait(ctx context.Context, ticks uint32) (_ *node, passed uint32, err error) {
	for ; passed < ticks && n.limit == nil; passed++ {
		if n.later == nil {
			if n.later, err = n.advance(ctx, n.follower.Tick); err != nil {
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
	next, err := n.advance(ctx, func(closed follow.Set) follow.Set { return n.follower.See(closed, seen, nil) })
	if err != nil {
		return nil, err
	}
	if n.after == nil {
		n.after = map[string]*node{}
	}
	n.after[string(key)] = next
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
		m.makeRoom()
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

// makeRoom forgets all that has been learned, if it has come to take much memory.
func (m *Monitor) makeRoom() {
	states := 0
	for _, in := range m.instances {
		if in.follower != nil {
			states += in.follower.Shared()
		}
	}
	if states > max(2*m.MaxStates, mostWhatIfStates) {
		clear(m.instances)
		for _, c := range m.order {
			c.at = nil
		}
	}
}
