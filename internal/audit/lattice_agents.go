package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/explore"
	"github.com/sccheck/sccheck/internal/logchart"
)

// Every pair of the two kinds of agent.
var kindPairs = [][2]casa.Kind{
	{casa.CommitmentBased, casa.CommitmentBased}, {casa.CommitmentBased, casa.Reactive},
	{casa.Reactive, casa.CommitmentBased}, {casa.Reactive, casa.Reactive},
}

// A society is some agents under some policies, and whom the first of them asks to attend a meeting.
type society struct {
	policies *casa.Policies
	agents   []casa.Agent
	asked    []string
}

func aliceAndBob(kinds [2]casa.Kind, sees bool, repertoire ...string) []casa.Agent {
	return []casa.Agent{
		{Name: "Alice", Kind: kinds[0], Sees: sees, Repertoire: repertoire},
		{Name: "Bob", Kind: kinds[1], Sees: sees, Repertoire: repertoire},
	}
}

func (s society) domain() (casa.Domain, error) {
	var openings []casa.Opening
	for _, name := range s.asked {
		openings = append(openings, casa.Opening{Performative: "request", Sender: s.agents[0].Name, Receiver: name, Content: "attend(" + name + ", x)"})
	}
	return casa.NewDomain(s.policies, s.agents, openings...)
}

func (s society) explore(ctx context.Context) (*casa.Exploration, error) {
	d, err := s.domain()
	if err != nil {
		return nil, err
	}
	return d.Explore(ctx, explore.Options{})
}

// lacks checks that the society has none of the faults that keep lets through.
func (s society) lacks(keep func(*casa.Exploration) casa.Exploration) Check {
	return func(ctx context.Context) (Evidence, error) {
		e, err := s.explore(ctx)
		if err != nil {
			return Evidence{}, err
		}
		evidence := Evidence{Cases: e.States}
		if fault, found := logchart.Fault(s.policies, new(keep(e))); found {
			evidence.Counterexample = &Counterexample{Chart: fault}
		}
		return evidence, nil
	}
}

func (n norms) observerSeesAll(ctx context.Context) (Evidence, error) {
	unseen := func(e *casa.Exploration) casa.Exploration { return casa.Exploration{Unseen: e.Unseen} }
	var checks []Check
	for _, kinds := range kindPairs {
		agents := append(aliceAndBob(kinds, false), casa.Agent{Name: "Carol"})
		checks = append(checks, society{n.Policies, agents, []string{"Bob", "Carol"}}.lacks(unseen))
	}
	return allOf(checks...)(ctx)
}

func (n norms) nothingOwed(ctx context.Context) (Evidence, error) {
	debts := func(e *casa.Exploration) casa.Exploration {
		return casa.Exploration{Stuck: e.Stuck, Endless: e.Endless}
	}
	var one, two []Check
	for _, kinds := range kindPairs {
		for _, p := range []*casa.Policies{n.Policies, n.withoutAcks()} {
			for _, sees := range []bool{false, true} {
				one = append(one, society{p, aliceAndBob(kinds, sees), []string{"Bob"}}.lacks(debts))
			}
		}
		two = append(two, society{n.Policies, aliceAndBob(kinds, false), []string{"Bob", "Bob"}}.lacks(debts))
	}
	return allOf(append(one, two...)...)(ctx)
}

func takesMessages(p *casa.Policies, sees bool, want int) Check {
	return func(ctx context.Context) (Evidence, error) {
		agents := aliceAndBob(kindPairs[0], sees, "agree", "propose-discharge", "confirm", "ack")
		e, err := society{p, agents, []string{"Bob"}}.explore(ctx)
		switch {
		case err != nil:
			return Evidence{}, err
		case e.Settled == nil:
			fault, _ := logchart.Fault(p, e)
			return Evidence{e.States, &Counterexample{Chart: fault}}, nil
		case len(e.Settled) != want:
			return refuted(e.States, p, e.Settled, fmt.Sprintf("The shortest conversation has %d messages, not %d.", len(e.Settled), want)), nil
		}
		return Evidence{Cases: e.States}, nil
	}
}

// A deletion tells which commitments of a record some operators remove.
type deletion func([]casa.Commitment, []casa.Operator) []casa.Commitment

func (n norms) deletedAsPrinted(record []casa.Commitment, operators []casa.Operator) (deleted []casa.Commitment) {
	for _, op := range operators {
		if op.Delete {
			deleted = append(deleted, n.Match(op.Commitment, record)...)
		}
	}
	return deleted
}

func (n norms) deletedInContext(record []casa.Commitment, operators []casa.Operator) []casa.Commitment {
	left := n.Commit(record, operators)
	return slices.DeleteFunc(slices.Clone(record), func(c casa.Commitment) bool { return slices.Contains(left, c) })
}

// effectsUnder gives a function that follows a run, message by message, with a way of deleting.
func (n norms) effectsUnder(deleted deletion) func(acl.Message) casa.Effect {
	var record []casa.Commitment
	number := 0
	return func(m acl.Message) (e casa.Effect) {
		number++
		operators := n.Apply(number, m)
		gone := deleted(record, operators)
		var left []casa.Commitment
		for _, c := range record {
			if slices.Contains(gone, c) {
				c.State = casa.Fulfilled
				e.Ended = append(e.Ended, c)
			} else {
				left = append(left, c)
			}
		}
		e.Added = n.Commit(nil, operators)
		record = append(left, e.Added...)
		return e
	}
}

// An exchange is a run of a domain, up to but not including the sending of its last message.
type exchange struct {
	before casa.Domain
	run    []acl.Message
}

func (x exchange) next() (longer []exchange) {
	d := x.before
	if len(x.run) > 0 {
		d = d.Send(x.run[len(x.run)-1])
	}
	for _, m := range d.Moves() {
		longer = append(longer, exchange{d, append(slices.Clip(x.run), m)})
	}
	return longer
}

func (n norms) keepsConversationsApart(deleted deletion) Check {
	return func(ctx context.Context) (Evidence, error) {
		d, err := society{n.Policies, aliceAndBob(kindPairs[0], false), []string{"Bob", "Bob"}}.domain()
		if err != nil {
			return Evidence{}, err
		}
		show := func(x exchange, fault string) *Counterexample {
			return &Counterexample{Chart: logchart.Draw(x.run, n.effectsUnder(deleted), fault)}
		}
		return space[exchange]{exchange{before: d}, 5, exchange.next, show}.search(ctx, func(x exchange) string {
			m := x.run[len(x.run)-1]
			for _, c := range deleted(x.before.Record(), n.Apply(len(x.run), m)) {
				if c.Conversation != m.ConversationID {
					return fmt.Sprintf("The %s in conversation %s also deletes %s, which belongs to %s.",
						m.Performative, m.ConversationID, logchart.Triple(c), c.Conversation)
				}
			}
			return ""
		})
	}
}
