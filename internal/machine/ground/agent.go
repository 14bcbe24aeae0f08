package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/pair"
)

// Agent is one agent of a role.
type Agent struct{ Role, Number int }

// Nobody is the peer of a move that has none.
var Nobody = Agent{Role: -1}

// Home is the one or two agents that a step, a packet or a clock belongs to. An agent that is alone in its role is left
// out if the other is not, so that all of a client's dealings with several servers have one home.
type Home [2]Agent

// HomeOf gives the home of what two agents do together. One of them may be nobody.
func (m *Model) HomeOf(a, b Agent) Home {
	alone := func(x Agent) bool { return x == Nobody || m.count(x.Role) == 1 }
	switch {
	case alone(a) && !alone(b):
		return Home{b, Nobody}
	case alone(b) && !alone(a):
		return Home{a, Nobody}
	case a.Role < b.Role || a.Role == b.Role && a.Number < b.Number:
		return Home{b, a}
	}
	return Home{a, b}
}

// Pair is two agents whose roles have a commitment. Their protocol state is a node.
type Pair struct {
	Link     *pair.Link
	Agents   [2]Agent
	Facts    []*cell.Cell
	Busy     *cell.Cell
	Channels [2]*Channel // from each side

	Number     cell.Field   // of its node
	FactFields []cell.Field // one for each word of the node's facts
	Weight     uint64       // of the node in the hash of a state
}

// PatternOf is an agent less what a symmetry can change.
func (m *Model) PatternOf(a Agent) Agent {
	if m.Sorts.OfRole[a.Role] != nil {
		a.Number = -1
	}
	return a
}

// ElementsOf lists those of the agents that are elements.
func (m *Model) ElementsOf(agents ...Agent) (elements []int) {
	for _, a := range agents {
		if a != Nobody && m.Sorts.OfRole[a.Role] != nil {
			elements = append(elements, m.Sorts.OfRole[a.Role].First+a.Number)
		}
	}
	return elements
}

// Node gives the pair's node in a state.
func (p *Pair) Node(s cell.State) *pair.Node { return p.Link.Node(p.Number.Get(s)) }

func (m *Model) count(role int) int { return m.Job.Roles[role].Count }

func (m *Model) agents(role int) []Agent {
	list := make([]Agent, m.count(role))
	for i := range list {
		list[i] = Agent{role, i}
	}
	return list
}

// peers lists the agents of a role other than self. For no role, it lists nobody.
func (m *Model) peers(self Agent, role int) []Agent {
	if role == expr.NoRole {
		return []Agent{Nobody}
	}
	return slices.DeleteFunc(m.agents(role), func(a Agent) bool { return a == self })
}
