package casa

import (
	"slices"

	"github.com/sccheck/sccheck/casa/acl"
)

// Kind is one of the two ways in which §4.1 implements an agent.
type Kind uint8

// The kinds of agent.
const (
	// CommitmentBased keeps a record from the messages that it sends and receives, and discharges its debts in idle
	// time, in any order.
	CommitmentBased Kind = iota
	// Reactive says at once all that an incoming message calls for, and then forgets it. An opening of its own is
	// taken for its reaction to something outside.
	Reactive
)

// Agent is a well-behaved agent. It is a value: no method changes it.
type Agent struct {
	Name string
	Kind Kind

	// Sees makes a commitment-based creditor notice for itself that a task has been done (§5.1).
	Sees bool
	// Repertoire lists the performatives with which it may answer. If it is empty, one stands for each group of
	// performatives to which the same policies apply.
	Repertoire []string

	record []Commitment // of a reactive agent: the reaction in progress
}

// Record returns the commitments that the agent knows of. A reactive agent has none between its reactions.
func (a Agent) Record() []Commitment { return slices.Clone(a.record) }

// Witness returns the agent after it has sent or received a message, which has a number as for [Policies.Apply].
func (a Agent) Witness(p *Policies, number int, m acl.Message) Agent {
	if !a.is(m.Sender) {
		m.Receivers = slices.DeleteFunc(slices.Clone(m.Receivers), func(to string) bool { return !a.is(to) })
	}
	a.record = p.Commit(a.record, p.Apply(number, m))
	if a.Kind == Reactive && len(a.Moves(p)) == 0 {
		a.record = nil
	}
	return a
}

// Moves lists the messages that the agent may send next, for its oldest commitment first. Each fulfils an open
// commitment and violates none. They have no reply-with yet.
func (a Agent) Moves(p *Policies) []acl.Message {
	var moves []acl.Message
	for _, c := range a.record {
		other, debtor := c.Creditor, sender
		if !a.is(c.Debtor) {
			other, debtor = c.Debtor, receiver
		}
		if c.State != Open || debtor == receiver && (!a.Sees || a.Kind == Reactive) {
			continue
		}
		for _, performative := range a.answers(p, c.Action, debtor) {
			m := acl.Message{
				Performative: performative, Sender: a.Name, Receivers: []string{other},
				Content: c.Content, ConversationID: c.Conversation, InReplyTo: c.ID,
			}
			if a.fulfils(p, m, c) {
				moves = append(moves, m)
			}
		}
	}
	return moves
}

func (a Agent) is(name string) bool { return fold(a.Name) == fold(name) }

// answers lists the performatives that fulfil a commitment to an action, and say no more than it asks: an ack is
// answered by an ack, although a reply would delete it too.
func (a Agent) answers(p *Policies, action string, debtor party) []string {
	repertoire := a.Repertoire
	if len(repertoire) == 0 {
		repertoire = p.distinct
	}
	var best []string
	least := 0
	for _, performative := range repertoire {
		depth := 0
		for _, each := range p.applicable[performative] {
			for _, r := range each.rules {
				if r.state == Fulfilled && r.debtor == debtor && each.binds(a.Name, "") && p.actions.Subsumes(action, r.action) {
					depth = max(depth, len(p.actions.above[r.action]))
				}
			}
		}
		if depth > 0 && (best == nil || depth < least) {
			best, least = []string{performative}, depth
		} else if depth > 0 && depth == least {
			best = append(best, performative)
		}
	}
	return best
}

func (a Agent) fulfils(p *Policies, m acl.Message, c Commitment) bool {
	number := 0
	for _, held := range a.record {
		number = max(number, held.Added)
	}
	o := p.resume(a.record)
	o.commit(p.Apply(number+1, m))
	fulfilled := false
	for _, ended := range o.effect.Ended {
		if ended.State == Violated {
			return false
		}
		fulfilled = fulfilled || ended.State == Fulfilled && ended.same(c)
	}
	return fulfilled
}
