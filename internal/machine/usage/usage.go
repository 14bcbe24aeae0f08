// Package usage finds how much of each count, age and field the expressions of a job can tell apart.
package usage

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// Usage is how much of each count, age and field the expressions of a job can tell apart.
type Usage struct {
	// A ceiling is the least value from which a count need not go on: 1 if it is only asked whether it is 0.
	Ceilings                       map[*expr.Query]int
	MadeCeilings, ReceivedCeilings map[ReadKey]int
	AgeLimits                      map[ReadKey]int // the largest number that each age is compared with
	FieldsRead                     map[[2]int]bool // by message and position
	Decided                        map[int]bool    // the commitments that a deed names
	MostTokens                     int             // a bound on the proposals, and on the copies, that a record can have
}

// ReadKey is a move or a message, in the records of a role.
type ReadKey struct{ Subject, Role int }

// NoCeiling is more than any count can reach.
const NoCeiling = 1<<31 - 1

// Of goes through all the rules and properties of a job.
func Of(p *rule.Program) Usage {
	u := Usage{
		Ceilings: map[*expr.Query]int{}, MadeCeilings: map[ReadKey]int{}, ReceivedCeilings: map[ReadKey]int{},
		AgeLimits: map[ReadKey]int{}, FieldsRead: map[[2]int]bool{}, Decided: map[int]bool{}, MostTokens: mostTokens(p),
	}
	for _, r := range p.Rules {
		u.note(r, r.When, 1)
		for _, s := range r.Effects {
			u.note(r, s.If, 1)
			for _, a := range s.Actions() {
				u.noteAction(r, a)
			}
		}
	}
	for _, property := range p.Job.Properties {
		u.note(nil, property.Body, 1)
		u.note(nil, property.Eventually, 1)
	}
	for _, m := range Messages(p) {
		for i := range m.With {
			sighted := slices.ContainsFunc(m.Sightings, func(s rule.Sighting) bool { return slices.Contains(s.Fields, i) })
			if sighted || IsKey(m, i) {
				u.FieldsRead[[2]int{m.Index, i}] = true
			}
		}
	}
	return u
}

// mostTokens is noCeiling unless each message that proposes or creates is a move with a `times`.
func mostTokens(p *rule.Program) int {
	total := 1 // a copy from the start, or one that is left cancelled
	for _, m := range Messages(p) {
		adding := len(slices.DeleteFunc(slices.Clone(m.Say), func(t job.Token) bool { return t.Proposal == nil && t.OneSided == nil }))
		if adding == 0 {
			continue
		}
		if m.Move == nil || m.Move.Times == job.Unlimited {
			return NoCeiling
		}
		total += adding * (m.Move.Times + p.Job.Network.Duplicate)
	}
	return min(total, NoCeiling)
}

func (u Usage) noteAction(r *rule.Rule, a expr.Action) {
	ceiling := NoCeiling
	switch a := a.(type) {
	case *expr.Assert:
		ceiling = 1
	case *expr.Decide:
		u.Decided[a.Commitment] = true
	}
	for _, operand := range expr.Operands(a) {
		u.note(r, operand, ceiling)
	}
}

// note goes through an expression whose values from the ceiling on are all alike to its reader.
func (u Usage) note(r *rule.Rule, e expr.Expr, ceiling int) {
	switch e := e.(type) {
	case nil:
	case *expr.Incoming:
		u.FieldsRead[[2]int{r.Handles.Index, e.Index}] = true
	case *expr.Not:
		u.note(r, e.X, 1)
	case *expr.Binary:
		u.note(r, e.X, ceilingBeside(e.Op, e.Y))
		u.note(r, e.Y, ceilingBeside(e.Op, e.X))
	case *expr.Quantifier:
		u.note(r, e.If, 1)
		if e.Fold == expr.Sum {
			u.note(r, e.Body, NoCeiling)
		} else {
			u.note(r, e.Body, 1)
		}
	default:
		if q, ok := e.(*expr.Query); ok {
			u.noteQuery(q, ceiling)
		}
		for _, part := range expr.Parts(e) {
			u.note(r, part, NoCeiling)
		}
	}
}

// ceilingBeside gives the ceiling of an operand, from the operator and the other operand.
func ceilingBeside(op expr.Op, other expr.Expr) int {
	if slices.Contains([]expr.Op{expr.Implies, expr.Or, expr.And}, op) {
		return 1
	}
	if n, ok := other.(*expr.Number); ok && op.Compares() {
		return min(max(n.Value, 0)+1, NoCeiling)
	}
	return NoCeiling
}

func (u Usage) noteQuery(q *expr.Query, ceiling int) {
	u.Ceilings[q] = max(u.Ceilings[q], ceiling)
	key := ReadKey{q.Subject, q.Holder.Role}
	// The other functions read a pair, which keeps exact counts.
	//exhaustive:ignore
	switch q.Func {
	case expr.Sent, expr.Made:
		u.MadeCeilings[key] = max(u.MadeCeilings[key], ceiling)
	case expr.Received:
		u.ReceivedCeilings[key] = max(u.ReceivedCeilings[key], ceiling)
	case expr.Age:
		u.AgeLimits[key] = max(u.AgeLimits[key], ceiling-1)
	}
}
