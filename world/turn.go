package world

import (
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/model"
)

// turn is a move as one agent may make it toward one peer, which is nil if the move has none.
type turn struct {
	*rule.Rule
	agent, peer *agent
}

// turn finds a move of an agent toward a peer, by their names.
func (c *cast) turn(move string, agentID, peerID model.AgentID) (turn, *Obstacle) {
	t := turn{c.rules[move], c.byID[agentID], c.byID[peerID]}
	switch {
	case t.agent == nil:
		return t, malformed("the job has no agent %q", agentID)
	case t.peer == nil && peerID != "":
		return t, malformed("the job has no agent %q", peerID)
	case t.Rule == nil:
		return t, malformed("the job has no move %q", move)
	case t.agent == t.peer:
		return t, malformed("an agent is never its own peer")
	case t.By != t.agent.role || t.Peer != t.peer.roleOrNone():
		return t, t.misused()
	}
	return t, nil
}

// misused says what the move is, for a step that takes it for something else.
func (t turn) misused() *Obstacle {
	switch {
	case t.On != nil:
		return malformed("the move is how %s handles %s", t.By.Name, t.On.Name)
	case t.OnRestart:
		return malformed("the move is how %s handles a restart", t.By.Name)
	case t.To == nil:
		return malformed("the move is an act by %s, and has no peer", t.By.Name)
	case t.step().Kind == Act:
		return malformed("the move is an act by %s toward %s", t.By.Name, t.To.Name)
	}
	return malformed("the move is a %s by %s toward %s", t.step().Kind, t.By.Name, t.To.Name)
}

func (t turn) step() Step {
	step := Step{Kind: Act, Agent: t.agent.id, Peer: t.peer.name(), Move: t.Name}
	switch {
	case t.Message != nil:
		step.Kind = Say
	case t.Do != nil:
		step.Kind = Do
	}
	return step
}

// frame is what the names in a move's guard and statements stand for.
func (t turn) frame(parameters, incoming []int) Frame {
	return Frame{Bound: []int{t.agent.number, t.peer.value()}, Parameters: parameters, Incoming: incoming}
}
