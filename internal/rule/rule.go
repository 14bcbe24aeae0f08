// Package rule lowers the moves of a job to rules: a trigger, a precondition and a list of effects, with what each
// reads and writes. Both executions, literal and packed, run these, and the analyses read them.
package rule

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// Program is a job as rules. Roles, variables and commitments are known by their index in the job.
type Program struct {
	Job   *job.Job
	Rules []*Rule // one for each move, in order

	// Messages is in the numbering that moves and messages share, so it has nil for a move that is no message.
	Messages []*Message

	// Links lists the pairs of roles that have a commitment, a message or a move between them, in order of first
	// mention. The earlier role comes first, and the two can be the same.
	Links [][2]int
}

// Rule is a move. It can fire if its trigger has occurred, Times is not used up, Guard is true for some values of its
// parameters, and each of its effects is possible at its turn. It then counts as made, and its effects follow in order.
type Rule struct {
	*job.Move
	Index      int
	Role, Peer int // Peer is expr.NoRole if it has none
	Trigger    Trigger
	Handles    *Message          // for the trigger Arrival
	Effects    []*expr.Statement // its own utterance or deed, if it has one, and then its statements
	Fallible   bool              // an effect may be impossible: a deed, a reply, or a proposal to discharge

	Reads, Writes Places // in the mover's own records and variables, but see [Condition]
}

// Trigger is what gives a rule its chance to fire.
type Trigger uint8

// The triggers.
const (
	Free    Trigger = iota // nothing: it is a step of its own
	Arrival                // a message is delivered or duplicated
	Restart
)

// Message is a message of the job, with what witnessing it involves.
type Message struct {
	*job.Message
	Index            int // in Program.Messages
	Sender, Receiver int // roles
	Handlers         []*Rule
	Sightings        []Sighting
}

// Fallible reports whether the message can be impossible to say: it has a reply, or proposes a discharge.
func (m *Message) Fallible() bool {
	return slices.ContainsFunc(m.Say, func(t job.Token) bool {
		return t.Reply != nil || t.Proposal != nil && t.Proposal.Operation.Kind == model.Discharge
	})
}

// Sighting is a message's bearing on a commitment whose `if` or `then` names it.
type Sighting struct {
	Commitment int
	Performs   bool  // it is in `then`; otherwise in `if`
	Between    bool  // it passes between the commitment's two roles, so only the record for its other end sees it
	Fields     []int // for each key, the position of the field that it must equal; -1 if there is none
}

// Counts reports whether a message with these fields counts for the commitment with these keys.
func (s Sighting) Counts(fields, keys []int) bool {
	for i, field := range s.Fields {
		if field >= 0 && fields[field] != keys[i] {
			return false
		}
	}
	return true
}

// Lower gives the rules of a job. It is quick, and works for a role of any number of agents too.
func Lower(j *job.Job) *Program {
	p := &Program{Job: j, Messages: make([]*Message, len(j.Moves))}
	for _, m := range j.Messages {
		p.addMessage(m)
	}
	for _, c := range j.Commitments {
		p.link(c.Debtor, c.Creditor)
	}
	for i, m := range j.Moves {
		p.Rules = append(p.Rules, p.lower(i, m))
		if m.To != nil {
			p.link(m.By, m.To)
		}
	}
	for _, m := range j.Messages {
		p.link(m.From, m.To)
	}
	return p
}

// Role gives the index of a role, or expr.NoRole for nil.
func (p *Program) Role(r *job.Role) int {
	if r == nil {
		return expr.NoRole
	}
	return slices.Index(p.Job.Roles, r)
}

// Commitment gives the index of a commitment.
func (p *Program) Commitment(c *job.Commitment) int { return slices.Index(p.Job.Commitments, c) }

// Message gives the message with this name, or nil.
func (p *Program) Message(name string) *Message {
	for _, m := range p.Messages {
		if m != nil && m.Name == name {
			return m
		}
	}
	return nil
}

// Subject gives the name of a move or a message, from the numbering that they share.
func (p *Program) Subject(index int) string {
	if index < len(p.Job.Moves) {
		return p.Job.Moves[index].Name
	}
	return p.Messages[index].Name
}

func (p *Program) link(a, b *job.Role) {
	x, y := p.Role(a), p.Role(b)
	link := [2]int{min(x, y), max(x, y)}
	if !slices.Contains(p.Links, link) {
		p.Links = append(p.Links, link)
	}
}

func (p *Program) addMessage(m *job.Message) {
	lowered := &Message{Message: m, Index: len(p.Messages), Sender: p.Role(m.From), Receiver: p.Role(m.To)}
	if m.Move == nil {
		p.Messages = append(p.Messages, lowered)
	} else {
		lowered.Index = slices.Index(p.Job.Moves, m.Move)
		p.Messages[lowered.Index] = lowered
	}
	for i, c := range p.Job.Commitments {
		if slices.Contains(c.Terms.If, m) {
			lowered.Sightings = append(lowered.Sightings, sighting(m, c, i, false))
		}
		if slices.Contains(c.Terms.Then, m) {
			lowered.Sightings = append(lowered.Sightings, sighting(m, c, i, true))
		}
	}
}

func sighting(m *job.Message, c *job.Commitment, index int, performs bool) Sighting {
	s := Sighting{Commitment: index, Performs: performs}
	s.Between = m.From == c.Debtor && m.To == c.Creditor || m.From == c.Creditor && m.To == c.Debtor
	for _, key := range c.Terms.Keys {
		s.Fields = append(s.Fields, slices.IndexFunc(m.With, func(f job.Field) bool { return f.Name == key.Name }))
	}
	return s
}

func (p *Program) lower(index int, m *job.Move) *Rule {
	r := &Rule{Move: m, Index: index, Role: p.Role(m.By), Peer: p.Role(m.To)}
	switch {
	case m.On != nil:
		r.Trigger, r.Handles = Arrival, p.Message(m.On.Name)
		r.Handles.Handlers = append(r.Handles.Handlers, r)
	case m.OnRestart:
		r.Trigger = Restart
	}
	if own := p.ownAction(r); own != nil {
		r.Effects = append(r.Effects, &expr.Statement{Source: expr.Source(m.Name), Action: own})
	}
	r.Effects = append(r.Effects, m.Then...)
	p.footprint(r)
	return r
}

// ownAction is a move's `say`, `to` or `do`, or nil if it has none.
func (p *Program) ownAction(r *Rule) expr.Action {
	parameters := make([]expr.Expr, len(r.With))
	for i, f := range r.With {
		parameters[i] = &expr.Parameter{Source: expr.Source(f.Name), Index: i}
	}
	if r.Message != nil {
		peer := &expr.Bound{Source: "peer", Name: expr.Name{Name: "peer", Role: r.Peer, Slot: expr.Peer}}
		return &expr.Send{Message: r.Index, Fields: parameters, To: peer}
	}
	if r.Do == nil {
		return nil
	}
	deed := &expr.Decide{Commitment: p.Commitment(r.Do.Commitment), Outcome: r.Do.Outcome}
	for i, key := range r.Do.Commitment.Terms.Keys {
		deed.Keys = append(deed.Keys, keyExpr((*r.Do.Keys)[i], key.Domain, parameters))
	}
	return deed
}

func keyExpr(key job.Key, d *job.Domain, parameters []expr.Expr) expr.Expr {
	switch {
	case key.Field >= 0:
		return parameters[key.Field]
	case d.Kind == expr.Symbols:
		return &expr.Symbol{Source: expr.Source(d.Format(key.Value)), Value: key.Value}
	}
	return &expr.Number{Source: expr.Source(d.Format(key.Value)), Value: key.Value}
}
