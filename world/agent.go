package world

import (
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

type agent struct {
	id        model.AgentID
	role      *job.Role
	roleIndex int
	number    int // in its role
	index     int // among all agents
	peers     []model.AgentID
	links     map[*agent]link
}

// link locates the record that an agent keeps for a peer.
type link struct{ pair, side int }

// The next four take nil for no agent.

func (a *agent) knows(b *agent) bool {
	if a == nil {
		return false
	}
	_, linked := a.links[b]
	return linked
}

func (a *agent) name() model.AgentID {
	if a == nil {
		return ""
	}
	return a.id
}

func (a *agent) value() int {
	if a == nil {
		return expr.NoAgent
	}
	return a.number
}

func (a *agent) roleOrNone() int {
	if a == nil {
		return expr.NoRole
	}
	return a.roleIndex
}
