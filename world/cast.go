package world

import (
	"iter"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
)

// cast is who takes part in a job, and what they can do. All states of a run share it.
type cast struct {
	program  *rule.Program
	roles    [][]*agent // in the order of the job's roles
	byID     map[model.AgentID]*agent
	pairs    [][2]*agent
	turns    []turn // of the moves that are not handlers
	rules    map[string]*rule.Rule
	messages map[string]*rule.Message
	restarts [][]*rule.Rule // the handlers of each role

	actions     [][]model.Action // for each commitment, one for each combination of its keys
	commitments map[model.Action]*job.Commitment
	terms       map[model.Action]pfp.Terms

	ages  [][]ageLimit // for each role
	reads rule.Places  // of all moves and properties
}

// ageLimit says how long the age of a move or a message runs.
type ageLimit struct {
	subject int
	limit   model.Tick
}

func newCast(j *job.Job) *cast {
	c := &cast{
		program: rule.Lower(j), byID: map[model.AgentID]*agent{},
		rules: map[string]*rule.Rule{}, messages: map[string]*rule.Message{},
		commitments: map[model.Action]*job.Commitment{}, terms: map[model.Action]pfp.Terms{},
		restarts: make([][]*rule.Rule, len(j.Roles)), ages: make([][]ageLimit, len(j.Roles)),
	}
	for i, role := range j.Roles {
		c.addRole(i, role)
	}
	for _, commitment := range j.Commitments {
		c.addCommitment(commitment)
	}
	for _, r := range c.program.Rules {
		c.addRule(r)
	}
	for _, m := range c.program.Messages {
		if m != nil {
			c.messages[m.Name] = m
			c.eachPair(m.From, m.To, c.connect)
		}
	}
	c.reads = c.program.AllReads()
	return c
}

func (c *cast) addRole(index int, role *job.Role) {
	agents := make([]*agent, role.Count)
	for i := range agents {
		agents[i] = &agent{id: role.Agent(i), role: role, roleIndex: index, number: i, index: len(c.byID), links: map[*agent]link{}}
		c.byID[agents[i].id] = agents[i]
	}
	c.roles = append(c.roles, agents)
	for subject := range c.program.Messages {
		limit, read := c.program.Job.AgeLimitOf(role, c.program.Subject(subject))
		if read {
			c.ages[index] = append(c.ages[index], ageLimit{subject, model.Tick(limit)})
		}
	}
}

func (c *cast) addCommitment(commitment *job.Commitment) {
	c.eachPair(commitment.Debtor, commitment.Creditor, c.connect)
	var actions []model.Action
	for keys := range expr.Combinations(domains(commitment.Terms.Keys)) {
		action := commitment.Action(keys)
		actions, c.commitments[action] = append(actions, action), commitment
		c.terms[action] = pfp.Terms{Once: commitment.Once, Conditional: len(commitment.Terms.If) > 0}
	}
	c.actions = append(c.actions, actions)
}

func (c *cast) addRule(r *rule.Rule) {
	c.rules[r.Name] = r
	if r.To != nil {
		c.eachPair(r.By, r.To, c.connect)
	}
	switch r.Trigger {
	case rule.Free:
		if r.To != nil {
			c.eachPair(r.By, r.To, func(a, b *agent) { c.turns = append(c.turns, turn{r, a, b}) })
			return
		}
		for _, a := range c.roles[r.Role] {
			c.turns = append(c.turns, turn{r, a, nil})
		}
	case rule.Restart:
		c.restarts[r.Role] = append(c.restarts[r.Role], r)
	case rule.Arrival: // its message lists it
	}
}

func (c *cast) eachPair(r1, r2 *job.Role, visit func(a, b *agent)) {
	others := c.roles[c.program.Role(r2)]
	for _, a := range c.roles[c.program.Role(r1)] {
		for _, b := range others {
			if a != b {
				visit(a, b)
			}
		}
	}
}

func (c *cast) connect(a, b *agent) {
	if a.knows(b) {
		return
	}
	if a.index > b.index {
		a, b = b, a
	}
	a.links[b], b.links[a] = link{len(c.pairs), 0}, link{len(c.pairs), 1}
	a.peers, b.peers = append(a.peers, b.id), append(b.peers, a.id)
	c.pairs = append(c.pairs, [2]*agent{a, b})
}

func (c *cast) startPair(ends [2]*agent) *Pair {
	pair := &Pair{cast: c, ends: ends}
	for side, a := range ends {
		record := pfp.Record{Self: a.id, Peer: ends[1-side].id, Rules: a.role.Rules, Terms: c.terms}
		for commitment, sc := range pair.instances() {
			if commitment.Initially {
				record = record.Give(sc)
			}
		}
		pair.Records[side], pair.tallies[side] = record, make([]tally, len(c.program.Messages))
	}
	return pair
}

func (c *cast) startLocal(role *job.Role) *local {
	variables := c.program.Job.Variables
	l := &local{cells: make([][]int, len(variables)), tallies: make([]tally, len(c.program.Messages))}
	for i, v := range variables {
		if v.Role == role {
			l.cells[i] = slices.Repeat([]int{v.Start}, v.Cells())
		}
	}
	return l
}

func domains(fields []job.Field) []*job.Domain {
	list := make([]*job.Domain, len(fields))
	for i, f := range fields {
		list[i] = f.Domain
	}
	return list
}

func (c *cast) everyone() iter.Seq[*agent] {
	return func(yield func(*agent) bool) {
		for _, agents := range c.roles {
			for _, a := range agents {
				if !yield(a) {
					return
				}
			}
		}
	}
}

// agents is the agents of a role as a domain.
func (c *cast) agents(role int) *job.Domain {
	r := c.program.Job.Roles[role]
	return &job.Domain{Kind: expr.Agents, High: r.Count - 1, Role: role, RoleName: r.Name}
}

// rangeOf is the values that `for` can bind a name to.
func (c *cast) rangeOf(n expr.Name) *job.Domain {
	if n.Role == expr.NoRole {
		return n.Values
	}
	return c.agents(n.Role)
}
