package casa

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sccheck/sccheck/casa/acl"
)

// Opening is the first message of a conversation.
type Opening struct {
	Performative, Sender, Receiver, Content string
}

// Domain is a cooperation domain (§1.2) within one process: some agents, and an observer who hears all that they say.
// A message arrives as it is sent. A domain is a value: no method changes it.
type Domain struct {
	policies *Policies
	agents   []Agent
	observed []Commitment
	openings []acl.Message
	opened   uint8 // a bit for each opening
	sent     int
}

const maxOpenings = 8

// NewDomain returns a domain in which nothing has been said. Each opening can be sent once, at any time, and starts a
// conversation of its own: c1, c2 and so on, up to c8.
func NewDomain(p *Policies, agents []Agent, openings ...Opening) (Domain, error) {
	d := Domain{policies: p, agents: slices.Clone(agents)}
	if len(openings) > maxOpenings {
		return Domain{}, fmt.Errorf("casa: %d openings are more than the limit of %d", len(openings), maxOpenings)
	}
	var performatives []string
	for i, a := range agents {
		if a.Name == "" || d.agent(a.Name) != i {
			return Domain{}, fmt.Errorf("casa: agent %d needs a name of its own, not %q", i+1, a.Name)
		}
		d.agents[i].record, d.agents[i].Repertoire = nil, slices.Clone(a.Repertoire)
		performatives = append(performatives, a.Repertoire...)
	}
	for i, o := range openings {
		from, to := d.agent(o.Sender), d.agent(o.Receiver)
		if from < 0 || to < 0 || from == to {
			return Domain{}, fmt.Errorf("casa: an opening from %q to %q is not between two of the agents", o.Sender, o.Receiver)
		}
		performatives = append(performatives, o.Performative)
		d.openings = append(d.openings, acl.Message{
			Performative: o.Performative, Sender: agents[from].Name, Receivers: []string{agents[to].Name},
			Content: o.Content, ConversationID: "c" + strconv.Itoa(i+1),
		})
	}
	for _, name := range performatives {
		if !p.performatives.Has(name) {
			return Domain{}, fmt.Errorf("casa: unknown performative %q", name)
		}
	}
	return d, nil
}

func (d Domain) agent(name string) int {
	return slices.IndexFunc(d.agents, func(a Agent) bool { return a.is(name) })
}

// Agents returns the agents as they are now.
func (d Domain) Agents() []Agent { return slices.Clone(d.agents) }

// Record returns the observer's record.
func (d Domain) Record() []Commitment { return slices.Clone(d.observed) }

// Moves lists the messages that can be sent next. While a reactive agent has something to say, nobody is idle.
func (d Domain) Moves() []acl.Message {
	moves := d.movesOf(Reactive)
	if len(moves) == 0 {
		for i, m := range d.openings {
			if d.opened&(1<<i) == 0 {
				m.Receivers = slices.Clone(m.Receivers)
				moves = append(moves, m)
			}
		}
		moves = append(moves, d.movesOf(CommitmentBased)...)
	}
	for i := range moves {
		moves[i].ReplyWith = messageID(d.sent + 1)
	}
	return moves
}

func (d Domain) movesOf(kind Kind) (moves []acl.Message) {
	for _, a := range d.agents {
		if a.Kind == kind {
			moves = append(moves, a.Moves(d.policies)...)
		}
	}
	return moves
}

func messageID(number int) string { return "m" + strconv.Itoa(number) }

// Send returns the domain after a message, such as one of its moves.
func (d Domain) Send(m acl.Message) Domain {
	d.sent++
	if i := d.conversation(m.ConversationID); i >= 0 {
		d.opened |= 1 << i
	}
	d.observed = d.policies.Commit(d.observed, d.policies.Apply(d.sent, m))
	d.agents = slices.Clone(d.agents)
	for i, a := range d.agents {
		if a.is(m.Sender) || slices.ContainsFunc(m.Receivers, a.is) {
			d.agents[i] = a.Witness(d.policies, d.sent, m)
		}
	}
	return d
}

func (d Domain) conversation(id string) int {
	return slices.IndexFunc(d.openings, func(m acl.Message) bool { return m.ConversationID == id })
}
