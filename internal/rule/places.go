package rule

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// Place is a part of an agent's state, whatever the peer, the cell or the keys.
type Place struct {
	Kind    PlaceKind
	Subject int
}

// PlaceKind is a kind of state, and says what a place's subject is.
type PlaceKind uint8

// The kinds of place.
const (
	Variable  PlaceKind = iota // a variable
	Copies                     // of a commitment, and whether it is detached
	Condition                  // of a commitment. A deed writes the peer's too
	Proposals                  // about a commitment, and the replies to them
	Made                       // the count of a move
	Sent                       // the count of a message
	Received                   // the count of a message
	Age                        // of a move or a message
	Down                       // of an agent of a role
	Network                    // all that is in flight; it has no subject
)

// Places is a set of places.
type Places []Place

// Has reports whether the set has a place.
func (s Places) Has(kind PlaceKind, subject int) bool {
	return slices.Contains(s, Place{kind, subject})
}

func (s *Places) add(kind PlaceKind, subject int) {
	if !s.Has(kind, subject) {
		*s = append(*s, Place{kind, subject})
	}
}

// Reads gives the places that an expression reads, in the state of whichever agents it names.
func (p *Program) Reads(e expr.Expr) Places {
	var reads Places
	p.addReads(&reads, e)
	return reads
}

// AllReads gives the places that any rule or property reads.
func (p *Program) AllReads() Places {
	var reads Places
	for _, r := range p.Rules {
		reads = append(reads, r.Reads...)
	}
	for _, property := range p.Job.Properties {
		for _, e := range []expr.Expr{property.Body, property.Eventually} {
			if e != nil {
				reads = append(reads, p.Reads(e)...)
			}
		}
	}
	return reads
}

func (p *Program) addReads(reads *Places, e expr.Expr) {
	expr.Walk(e, func(e expr.Expr) {
		switch e := e.(type) {
		case *expr.Cell:
			reads.add(Variable, e.Variable)
		case *expr.Down:
			reads.add(Down, e.Holder.Role)
		case *expr.Quiet:
			reads.add(Network, 0)
		case *expr.Query:
			p.addQuery(reads, e)
		}
	})
}

func (p *Program) addQuery(reads *Places, q *expr.Query) {
	switch q.Func {
	case expr.Accepted, expr.Cancelled:
		reads.add(Copies, q.Subject)
	case expr.Conditional, expr.Active, expr.Fulfilled, expr.Violated:
		reads.add(Copies, q.Subject)
		reads.add(Condition, q.Subject)
	case expr.Performed, expr.Failed:
		reads.add(Condition, q.Subject)
	case expr.Open, expr.Expired, expr.Agreed, expr.Refused:
		for _, token := range p.Messages[q.Subject].Say {
			if token.Proposal != nil {
				reads.add(Proposals, p.Commitment(token.Proposal.Operation.Commitment))
			}
		}
	case expr.Sent:
		reads.add(Sent, q.Subject)
	case expr.Received:
		reads.add(Received, q.Subject)
	case expr.Made:
		reads.add(Made, q.Subject)
	case expr.Age:
		reads.add(Age, q.Subject)
	}
}

// witnessing gives the places that an agent reads and writes when it says or hears a message, counts aside.
func (p *Program) witnessing(m *Message) (reads, writes Places) {
	both := func(kind PlaceKind, c *job.Commitment) {
		reads.add(kind, p.Commitment(c))
		writes.add(kind, p.Commitment(c))
	}
	writes.add(Age, m.Index)
	for _, token := range m.Say {
		if token.Reply != nil {
			both(Proposals, token.Reply.Operation.Commitment)
			both(Copies, token.Reply.Operation.Commitment)
		}
		if token.Proposal != nil {
			reads.add(Copies, p.Commitment(token.Proposal.Operation.Commitment))
			writes.add(Proposals, p.Commitment(token.Proposal.Operation.Commitment))
		}
		if token.OneSided != nil {
			both(Copies, token.OneSided.Commitment)
		}
	}
	for _, s := range m.Sightings {
		if s.Performs {
			writes.add(Condition, s.Commitment)
		} else {
			writes.add(Copies, s.Commitment)
		}
	}
	return reads, writes
}

func (p *Program) footprint(r *Rule) {
	p.addReads(&r.Reads, r.When)
	if r.Times != job.Unlimited {
		r.Reads.add(Made, r.Index)
	}
	r.Writes.add(Made, r.Index)
	r.Writes.add(Age, r.Index)
	for _, s := range r.Effects {
		if s.If != nil {
			p.addReads(&r.Reads, s.If)
		}
		for _, a := range s.Actions() {
			p.addAction(r, a)
		}
	}
}

func (p *Program) addAction(r *Rule, a expr.Action) {
	for _, operand := range expr.Operands(a) {
		p.addReads(&r.Reads, operand)
	}
	switch a := a.(type) {
	case *expr.Assign:
		r.Writes.add(Variable, a.Variable)
	case *expr.Send:
		r.Fallible = r.Fallible || p.Messages[a.Message].Fallible()
		reads, writes := p.witnessing(p.Messages[a.Message])
		for _, place := range reads {
			r.Reads.add(place.Kind, place.Subject)
		}
		for _, place := range append(writes, Place{Sent, a.Message}, Place{Kind: Network}) {
			r.Writes.add(place.Kind, place.Subject)
		}
	case *expr.Decide:
		r.Fallible = true
		r.Reads.add(Copies, a.Commitment)
		r.Reads.add(Condition, a.Commitment)
		r.Writes.add(Condition, a.Commitment)
	case *expr.Assert:
	default:
		panic(fmt.Sprintf("rule: unknown action %T", a))
	}
}
