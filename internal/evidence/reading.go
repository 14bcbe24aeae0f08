package evidence

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Reading is one value that an agent holds, with nothing left to fill in. It has no pointer into a job, so it can be
// read in any run of the same text.
type Reading struct {
	Kind          Kind
	Func          expr.Func // of a Query
	Subject       int       // of a Query, or the variable of a Cell
	Holder, Other model.AgentID
	Position      int // of the keys or the indexes, among all their combinations
}

// Kind is a kind of reading.
type Kind uint8

// The kinds of reading.
const (
	Query Kind = iota
	Cell
	Down
)

// Is reports whether the reading is a query with one of these functions.
func (r Reading) Is(funcs ...expr.Func) bool {
	return r.Kind == Query && slices.Contains(funcs, r.Func)
}

// Variable is the variable of a Cell.
func (r Reading) Variable(j *job.Job) *job.Variable { return j.Variables[r.Subject] }

// Commitment is what a query is about, or nil if the reading is of anything else.
func (r Reading) Commitment(j *job.Job) *job.Commitment {
	if r.Kind != Query || r.Func.OfMove() {
		return nil
	}
	return j.Commitments[r.Subject]
}

// Index gives the indexes of a cell, or the keys of a commitment.
func (r Reading) Index(j *job.Job) []int {
	domains := r.domains(j)
	return expr.Combination(domains, r.Position, make([]int, len(domains)))
}

// At gives the reading for some indexes or keys, if they are in their domains.
func (r Reading) At(j *job.Job, values []int) (at Reading, ok bool) {
	r.Position, ok = expr.Position(r.domains(j), values)
	return r, ok
}

func (r Reading) domains(j *job.Job) (domains []*job.Domain) {
	if r.Kind == Cell {
		return r.Variable(j).Index
	}
	if c := r.Commitment(j); c != nil {
		for _, key := range c.Terms.Keys {
			domains = append(domains, key.Domain)
		}
	}
	return domains
}

// Assigned is the cell that a change of an agent is to.
func Assigned(j *job.Job, agent model.AgentID, c world.Change) Reading {
	cell, _ := Reading{Kind: Cell, Subject: slices.Index(j.Variables, c.Variable), Holder: agent}.At(j, c.Index)
	return cell
}

// Copies is the query about a commitment in the record of one of its parties.
func Copies(s *world.State, f expr.Func, holder model.AgentID, c model.SocialCommitment) Reading {
	j := s.Job()
	r := Reading{Func: f, Subject: slices.Index(j.Commitments, s.Commitment(c)), Holder: holder, Other: c.Debtor}
	if holder == c.Debtor {
		r.Other = c.Creditor
	}
	for s.Commitment(c).Action(r.Index(j)) != c.Action {
		r.Position++
	}
	return r
}

// Instance is the commitment that a query is about. It is zero for any other reading.
func (r Reading) Instance(s *world.State) model.SocialCommitment {
	c := r.Commitment(s.Job())
	if c == nil {
		return model.SocialCommitment{}
	}
	sc := model.SocialCommitment{Debtor: r.Holder, Creditor: r.Other, Action: c.Action(r.Index(s.Job()))}
	if s.Role(r.Holder) != c.Debtor {
		sc.Debtor, sc.Creditor = sc.Creditor, sc.Debtor
	}
	return sc
}

// In gives the value in a state.
func (r Reading) In(s *world.State) int {
	j := s.Job()
	switch r.Kind {
	case Cell:
		return s.Cell(r.Holder, r.Variable(j), r.Index(j)...)
	case Down:
		if s.Down(r.Holder) {
			return 1
		}
		return 0
	case Query:
	}
	q := &expr.Query{Func: r.Func, Subject: r.Subject, Other: expr.Name{Role: expr.NoRole, Slot: expr.Peer}}
	q.Holder = expr.Name{Role: slices.Index(j.Roles, s.Role(r.Holder)), Slot: expr.Self}
	bound := []int{s.Number(r.Holder), expr.NoAgent}
	if r.Other != "" {
		q.Other.Role, bound[expr.Peer] = slices.Index(j.Roles, s.Role(r.Other)), s.Number(r.Other)
	}
	for _, key := range r.Index(j) {
		q.Keys = append(q.Keys, &expr.Number{Value: key})
	}
	return s.Eval(q, world.Frame{Bound: bound})
}

// ChangedBy reports whether the step that led to a state changed the value.
func (r Reading) ChangedBy(s *world.State) bool {
	e := s.Event()
	takesPart := e.Step.Agent == r.Holder || e.Step.Peer == r.Holder ||
		slices.ContainsFunc(e.Sent, func(p world.Packet) bool { return p.To == r.Holder })
	if e.Number == 0 || !takesPart && !(e.Step.Kind == world.Tick && r.Timed()) {
		return false
	}
	return r.In(s) != r.In(s.Previous())
}

// Timed reports whether the value can change by the mere passing of time.
func (r Reading) Timed() bool {
	return r.Is(expr.Age, expr.Open, expr.Expired, expr.Conditional, expr.Active, expr.Violated, expr.Failed)
}

// LastChange is the state after the last step up to s that changed the value, or nil if none did.
func (r Reading) LastChange(s *world.State) *world.State {
	for s != nil && !r.ChangedBy(s) {
		s = s.Previous()
	}
	return s
}
