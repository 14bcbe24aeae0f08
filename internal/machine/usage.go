package machine

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// usage is how much of each count, age and field the expressions of a job can tell apart.
type usage struct {
	// A ceiling is the least value from which a count need not go on: 1 if it is only asked whether it is 0.
	ceilings     map[*expr.Query]int
	countCeiling map[familyKey]int
	ageLimits    map[familyKey]int // the largest number that each age is compared with
	fieldsRead   map[[2]int]bool   // by message and position
	decided      map[int]bool      // the commitments that a deed names
	mostTokens   int               // a bound on the proposals, and on the copies, that a record can have
}

// noCeiling is more than any count can reach.
const noCeiling = 1<<31 - 1

func usageOf(p *rule.Program) usage {
	u := usage{map[*expr.Query]int{}, map[familyKey]int{}, map[familyKey]int{}, map[[2]int]bool{}, map[int]bool{}, mostTokens(p)}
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
	for _, m := range messagesOf(p) {
		for i := range m.With {
			sighted := slices.ContainsFunc(m.Sightings, func(s rule.Sighting) bool { return slices.Contains(s.Fields, i) })
			if sighted || isKey(m, i) {
				u.fieldsRead[[2]int{m.Index, i}] = true
			}
		}
	}
	return u
}

// mostTokens is noCeiling unless each message that proposes or creates is a move with a `times`.
func mostTokens(p *rule.Program) int {
	total := 1 // a copy from the start, or one that is left cancelled
	for _, m := range messagesOf(p) {
		adding := len(slices.DeleteFunc(slices.Clone(m.Say), func(t job.Token) bool { return t.Proposal == nil && t.OneSided == nil }))
		if adding == 0 {
			continue
		}
		if m.Move == nil || m.Move.Times == job.Unlimited {
			return noCeiling
		}
		total += adding * (m.Move.Times + p.Job.Network.Duplicate)
	}
	return min(total, noCeiling)
}

func messagesOf(p *rule.Program) []*rule.Message {
	return slices.DeleteFunc(slices.Clone(p.Messages), func(m *rule.Message) bool { return m == nil })
}

// isKey reports whether a token of the message takes a key from the field.
func isKey(m *rule.Message, field int) bool {
	names := func(keys *job.Keys) bool {
		return keys != nil && slices.ContainsFunc(*keys, func(k job.Key) bool { return k.Field == field })
	}
	return slices.ContainsFunc(m.Say, func(t job.Token) bool {
		return t.Reply != nil && names(t.Reply.Operation.Keys) || t.Proposal != nil && names(t.Proposal.Operation.Keys) ||
			t.OneSided != nil && names(t.OneSided.Keys)
	})
}

func (u usage) noteAction(r *rule.Rule, a expr.Action) {
	ceiling := noCeiling
	switch a := a.(type) {
	case *expr.Assert:
		ceiling = 1
	case *expr.Decide:
		u.decided[a.Commitment] = true
	}
	for _, operand := range expr.Operands(a) {
		u.note(r, operand, ceiling)
	}
}

// note goes through an expression whose values from the ceiling on are all alike to its reader.
func (u usage) note(r *rule.Rule, e expr.Expr, ceiling int) {
	switch e := e.(type) {
	case nil:
	case *expr.Incoming:
		u.fieldsRead[[2]int{r.Handles.Index, e.Index}] = true
	case *expr.Not:
		u.note(r, e.X, 1)
	case *expr.Binary:
		u.note(r, e.X, ceilingBeside(e.Op, e.Y))
		u.note(r, e.Y, ceilingBeside(e.Op, e.X))
	case *expr.Quantifier:
		u.note(r, e.If, 1)
		if e.Fold == expr.Sum {
			u.note(r, e.Body, noCeiling)
		} else {
			u.note(r, e.Body, 1)
		}
	default:
		if q, ok := e.(*expr.Query); ok {
			u.noteQuery(q, ceiling)
		}
		for _, part := range expr.Parts(e) {
			u.note(r, part, noCeiling)
		}
	}
}

// ceilingBeside gives the ceiling of an operand, from the operator and the other operand.
func ceilingBeside(op expr.Op, other expr.Expr) int {
	if slices.Contains([]expr.Op{expr.Implies, expr.Or, expr.And}, op) {
		return 1
	}
	if n, ok := other.(*expr.Number); ok && op.Compares() {
		return min(max(n.Value, 0)+1, noCeiling)
	}
	return noCeiling
}

func (u usage) noteQuery(q *expr.Query, ceiling int) {
	u.ceilings[q] = max(u.ceilings[q], ceiling)
	key := familyKey{subject: q.Subject, role: q.Holder.Role}
	//exhaustive:ignore // the other functions read a pair, which keeps exact counts
	switch q.Func {
	case expr.Sent, expr.Made:
		key.kind = made
		u.countCeiling[key] = max(u.countCeiling[key], ceiling)
	case expr.Received:
		key.kind = received
		u.countCeiling[key] = max(u.countCeiling[key], ceiling)
	case expr.Age:
		key.kind = age
		u.ageLimits[key] = max(u.ageLimits[key], ceiling-1)
	}
}
