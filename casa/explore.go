package casa

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/explore"
)

// maxHeld bounds the commitments, open or standing, of one conversation. Some policies pile them up without end.
const maxHeld = 8

// Exploration is what [Domain.Explore] has found. Each run is a shortest one, and nil if there is none.
type Exploration struct {
	States int

	Settled []acl.Message // after it, nobody has anything to say and nothing is open
	Stuck   []acl.Message // after it, nobody has anything to say but something is open
	Endless []acl.Message // after it, answers always call for more answers, or for more commitments than are explored
	Unseen  []acl.Message // after it, an agent holds a commitment that the observer does not
}

// Explore tries every order in which the agents can say all that they may, from a domain in which nothing has been
// said. A conversation may hold 8 commitments at a time. If a limit or the context stops it, the error says which.
func (d Domain) Explore(ctx context.Context, opts explore.Options) (*Exploration, error) {
	if d.sent > 0 || len(d.openings) == 0 {
		return nil, errors.New("casa: only a new domain with an opening can be explored")
	}
	g := &graph{start: d, perpetual: d.policies.perpetual(), nodes: map[string]*node{}}
	// Whether talk can stop is known only from the whole graph, so that is built first.
	whole, err := search(ctx, g, nil, opts)
	if err != nil {
		return nil, err
	}
	g.markEnding()
	e := &Exploration{States: whole.States}
	runs := []*[]acl.Message{&e.Settled, &e.Stuck, &e.Endless, &e.Unseen}
	found, err := search(ctx, g, []explore.Goal{
		g.goal(func(n *node) bool { return n.silent && !n.open }),
		g.goal(func(n *node) bool { return n.silent && n.open }),
		g.goal(func(n *node) bool { return n.begun && !n.ending }),
		g.goal(func(n *node) bool { return n.unseen }),
	}, opts)
	if err != nil {
		return nil, err
	}
	for i, path := range found.Paths {
		if path == nil {
			continue
		}
		if *runs[i], err = d.replay(path); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func search(ctx context.Context, m explore.Model, goals []explore.Goal, opts explore.Options) (*explore.Result, error) {
	found, err := explore.Search(ctx, m, goals, opts)
	if err != nil {
		return nil, err
	}
	return found, found.Stopped
}

// replay finds the messages of a path, under their true numbers.
func (d Domain) replay(path *explore.Path) ([]acl.Message, error) {
	var run []acl.Message
	for _, state := range path.States[1:] {
		moves := d.Moves()
		i := slices.IndexFunc(moves, func(m acl.Message) bool { return bytes.Equal(d.Send(m).encode(), state) })
		if i < 0 {
			return nil, errors.New("casa: internal error: a run does not replay")
		}
		d, run = d.Send(moves[i]), append(run, moves[i])
	}
	return run, nil
}

// graph is a domain as a model. It keeps each state that it has expanded.
type graph struct {
	start     Domain
	perpetual map[string]bool
	mu        sync.Mutex
	nodes     map[string]*node
}

type node struct {
	next                        [][]byte
	begun, silent, open, unseen bool
	ending                      bool // a silent state can be reached from it
}

func (g *graph) Initial() []byte            { return g.start.encode() }
func (g *graph) Next(state []byte) [][]byte { return g.node(state).next }

func (g *graph) goal(test func(*node) bool) explore.Goal {
	return func(state []byte) bool { return test(g.node(state)) }
}

func (g *graph) node(state []byte) *node {
	g.mu.Lock()
	n := g.nodes[string(state)]
	g.mu.Unlock()
	if n == nil {
		n = g.start.decode(state).expand(g.perpetual)
		g.mu.Lock()
		g.nodes[string(state)] = n
		g.mu.Unlock()
	}
	return n
}

func (d Domain) expand(perpetual map[string]bool) *node {
	moves := d.Moves()
	n := &node{begun: d.opened != 0, silent: len(moves) == 0}
	n.open = slices.ContainsFunc(d.observed, func(c Commitment) bool { return c.State == Open })
	for _, a := range d.agents {
		for _, c := range a.record {
			n.unseen = n.unseen || !slices.ContainsFunc(d.observed, c.same)
		}
	}
	if slices.ContainsFunc(d.observed, func(c Commitment) bool { return c.State == Open && perpetual[c.Action] }) {
		return n // all that follows is endless too, and often very much
	}
	for _, m := range moves {
		after, held := d.Send(m), 0
		for _, c := range after.observed {
			if c.Conversation == m.ConversationID {
				held++
			}
		}
		if held <= maxHeld {
			n.next = append(n.next, after.encode())
		}
	}
	return n
}

// perpetual finds the actions to which a commitment can be deleted only by adding another to one of them.
func (p *Policies) perpetual() map[string]bool {
	perpetual := map[string]bool{}
	for _, action := range p.actions.names {
		perpetual[action] = true
	}
	for changed := true; changed; {
		changed = false
		deletable, closable := map[string]bool{}, map[string]bool{}
		for _, performative := range p.distinct {
			deleted, answers, renews := []string{}, false, false
			for _, each := range p.applicable[performative] {
				if each.protocol != "" {
					continue // the messages of a domain name none
				}
				for _, r := range each.rules {
					if r.delete {
						deleted, answers = append(deleted, p.actions.above[r.action]...), answers || r.state == Fulfilled
					} else if r.state == Open && r.unless == "" && each.sender == "" {
						renews = renews || perpetual[r.action]
					}
				}
			}
			if !answers {
				continue // no agent would send it
			}
			for _, action := range deleted {
				deletable[action], closable[action] = true, closable[action] || !renews
			}
		}
		for action := range perpetual {
			if closable[action] || !deletable[action] {
				delete(perpetual, action)
				changed = true
			}
		}
	}
	return perpetual
}

// markEnding walks back from the silent states.
func (g *graph) markEnding() {
	before := map[*node][]*node{}
	var todo []*node
	for _, n := range g.nodes {
		for _, state := range n.next {
			next := g.nodes[string(state)]
			before[next] = append(before[next], n)
		}
		n.ending = n.silent
		if n.ending {
			todo = append(todo, n)
		}
	}
	for i := 0; i < len(todo); i++ {
		for _, n := range before[todo[i]] {
			if !n.ending {
				n.ending, todo = true, append(todo, n)
			}
		}
	}
}
