package world

import (
	"slices"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// cast is who takes part in a job. All states of a run share it.
type cast struct {
	job   *job.Job
	roles [][]*agent // in the order of the job's roles
	byID  map[model.AgentID]*agent
	pairs [][2]*agent
	turns []turn
	ages  []ageLimit
}

type agent struct {
	id    model.AgentID
	role  *job.Role
	peers []model.AgentID
	links map[*agent]link
}

// link locates the record that an agent keeps for a peer.
type link struct{ pair, side int }

// turn is a move as one agent may make it toward one peer.
type turn struct {
	move        *job.Move
	agent, peer *agent
}

// ageLimit says how long the age of a move runs for the agents of a role.
type ageLimit struct {
	holder *job.Role
	move   *job.Move
	limit  int
}

func newCast(j *job.Job) *cast {
	c := &cast{job: j, byID: map[model.AgentID]*agent{}}
	for _, role := range j.Roles {
		agents := make([]*agent, role.Count)
		for i := range agents {
			agents[i] = &agent{id: role.Agent(i), role: role, links: map[*agent]link{}}
			c.byID[agents[i].id] = agents[i]
		}
		c.roles = append(c.roles, agents)
	}
	for _, commitment := range j.Commitments {
		c.eachPair(commitment.Debtor, commitment.Creditor, c.connect)
	}
	for _, move := range j.Moves {
		c.eachPair(move.By, move.To, func(a, b *agent) {
			c.connect(a, b)
			c.turns = append(c.turns, turn{move, a, b})
		})
		for _, holder := range []*job.Role{move.By, move.To} {
			if limit, read := j.AgeLimit(holder, move); read {
				c.ages = append(c.ages, ageLimit{holder, move, limit})
			}
		}
	}
	return c
}

func (c *cast) eachPair(r1, r2 *job.Role, visit func(a, b *agent)) {
	for _, a := range c.roles[slices.Index(c.job.Roles, r1)] {
		for _, b := range c.roles[slices.Index(c.job.Roles, r2)] {
			visit(a, b)
		}
	}
}

func (c *cast) connect(a, b *agent) {
	if _, linked := a.links[b]; linked {
		return
	}
	if slices.Index(c.job.Roles, a.role) > slices.Index(c.job.Roles, b.role) {
		a, b = b, a
	}
	a.links[b], b.links[a] = link{len(c.pairs), 0}, link{len(c.pairs), 1}
	a.peers, b.peers = append(a.peers, b.id), append(b.peers, a.id)
	c.pairs = append(c.pairs, [2]*agent{a, b})
}

// instance is the commitment of the given kind between two agents of its roles.
func instance(c *job.Commitment, a, b *agent) model.SocialCommitment {
	if a.role != c.Debtor {
		a, b = b, a
	}
	return model.SocialCommitment{Debtor: a.id, Creditor: b.id, Action: model.Action(c.Name)}
}

// utterance is what the agent says if it takes its turn at the given time.
func (t turn) utterance(now model.Time) *model.Utterance {
	operation := func(op job.Operation) model.Operation {
		return model.Operation{Kind: op.Kind, Commitment: instance(op.Commitment, t.agent, t.peer)}
	}
	propose := func(p *job.Proposal) model.Propose {
		return model.Propose{Proposing: operation(p.Operation), Reply: model.Window(now, p.From, p.Until)}
	}
	act := model.ToSpeak{Speaker: t.agent.id, Addressee: t.peer.id, Label: t.move.Name}
	for _, said := range t.move.Say {
		var token model.Token
		switch reply := said.Reply; {
		case reply == nil:
			token = propose(said.Proposal)
		case said.Proposal != nil:
			token = model.Counter{Reject: model.Reject{Replying: operation(reply.Operation)}, Propose: propose(said.Proposal)}
		case reply.Accepts:
			token = model.Accept{Replying: operation(reply.Operation)}
		default:
			token = model.Reject{Replying: operation(reply.Operation)}
		}
		act.Tokens = append(act.Tokens, token)
	}
	return &model.Utterance{Time: now, SpeechAct: act}
}
