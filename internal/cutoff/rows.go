package cutoff

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

// The functions of this file each name something that would let the removal of an agent change the state of those that
// remain, or give "" if there is none.

func (a analysis) crossesRows() string {
	if obstacle := a.holdsAgents(); obstacle != "" {
		return obstacle
	}
	for _, m := range a.Messages {
		if obstacle := a.seenElsewhere(m); obstacle != "" {
			return obstacle
		}
	}
	for _, r := range a.Rules {
		for _, s := range r.Effects {
			if obstacle := a.inStatement(r, s); obstacle != "" {
				return obstacle
			}
		}
	}
	return ""
}

// holdsAgents looks for a value that could name an agent that has been removed.
func (a analysis) holdsAgents() string {
	if a.Job.Roles[a.role].Ordered {
		return fmt.Sprintf("the agents of role %s are compared by their numbers", a.roleName())
	}
	holds := func(d *job.Domain) bool { return d.Kind == expr.Agents && d.Role == a.role }
	inField := func(f job.Field) bool { return holds(f.Domain) }
	for _, v := range a.Job.Variables {
		if holds(v.Domain) {
			return fmt.Sprintf("variable %s holds an agent of role %s", v.Name, a.roleName())
		}
	}
	for _, m := range a.Job.Moves {
		if slices.ContainsFunc(m.With, inField) {
			return fmt.Sprintf("a parameter of move %s is an agent of role %s", m.Name, a.roleName())
		}
	}
	for _, m := range a.Job.Messages {
		if slices.ContainsFunc(m.With, inField) {
			return fmt.Sprintf("a field of message %s is an agent of role %s", m.Name, a.roleName())
		}
	}
	return ""
}

// seenElsewhere looks for a message to or from an agent of the role that changes its other end's records of third parties.
func (a analysis) seenElsewhere(m *rule.Message) string {
	if m == nil || m.Sender != a.role && m.Receiver != a.role {
		return ""
	}
	other := m.From
	if m.Sender == a.role {
		other = m.To
	}
	for _, s := range m.Sightings {
		if c := a.Job.Commitments[s.Commitment]; !s.Between && (c.Debtor == other || c.Creditor == other) {
			return fmt.Sprintf("message %s, to or from one agent of role %s, bears on commitment %s with other agents",
				m.Name, a.roleName(), c.Name)
		}
	}
	return ""
}

func (a analysis) inStatement(r *rule.Rule, s *expr.Statement) string {
	for _, action := range s.Actions() {
		if _, asserts := action.(*expr.Assert); asserts {
			continue // it changes nothing
		}
		if r.Peer == a.role && !keepsToPeer(action) {
			return fmt.Sprintf("in move %s, `%s` lets one agent of role %s affect more than its own part of the state",
				r.Name, s, a.roleName())
		}
		if s.If != nil && a.varies(s.If) || slices.ContainsFunc(expr.Operands(action), a.varies) {
			return fmt.Sprintf("in move %s, `%s` can change its effect when an agent of role %s is removed", r.Name, s, a.roleName())
		}
	}
	return ""
}

// keepsToPeer reports whether all that an action writes goes when the move's peer is removed.
func keepsToPeer(action expr.Action) bool {
	switch action := action.(type) {
	case *expr.Assign:
		return slices.ContainsFunc(action.Index, isPeer)
	case *expr.Send:
		return isPeer(action.To)
	case *expr.Decide, *expr.Assert:
		return true
	}
	return false
}

func isPeer(e expr.Expr) bool {
	bound, ok := e.(*expr.Bound)
	return ok && bound.Name.Slot == expr.Peer
}

// spreads reports whether an action of a statement is taken for each agent of the role.
func (a analysis) spreads(s *expr.Statement, action expr.Action) bool {
	send, sends := action.(*expr.Send)
	return s.For != nil && s.For.Role == a.role || sends && send.To == nil && a.Messages[send.Message].Receiver == a.role
}

// hangsOnOthers reports whether the statements of a rule can make it possible or not by what they do for each agent of
// the role. One of those can lack a referent, or overflow before an utterance that could not have been said.
func (a analysis) hangsOnOthers(r *rule.Rule) bool {
	spreads := false
	for _, s := range r.Effects {
		for _, action := range s.Actions() {
			spreads = spreads || a.spreads(s, action)
			if send, sends := action.(*expr.Send); sends && spreads && a.Messages[send.Message].Fallible() {
				return true
			}
		}
	}
	return false
}
