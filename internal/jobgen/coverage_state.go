package jobgen

import (
	"fmt"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// noteState notes the options that only a shape with State has.
func noteState(note func(string, bool), j *job.Job, shape Shape) {
	note("no commitments", len(j.Commitments) == 0)
	for _, r := range j.Roles {
		note("ordered agents", r.Ordered || shape.Any)
		note("crashes", r.Crash != nil)
		if c := r.Crash; c != nil {
			note("forgets a variable", len(c.Variables) > 0)
			note("forgets a commitment", len(c.Commitments) > 0)
			note("two crashes", c.Times > 1)
			note("down for ticks", c.Down > 0)
			note("down unbounded", c.Down == job.Unlimited && !c.Forever)
			note("down forever", c.Forever)
		}
	}
	note("variables", len(j.Variables) > 0)
	for _, v := range j.Variables {
		each(note, "variable of kind", v.Domain.Kind, expr.Agents)
		note("start", v.Start != v.Domain.At(0))
		note("two indexes", len(v.Index) > 1)
		for _, index := range v.Index {
			note("index of agents", index.Kind == expr.Agents)
			note("index of numbers", index.Kind == expr.Numbers)
			note("index of symbols", index.Kind == expr.Symbols)
		}
	}
	for _, c := range j.Commitments {
		note("keys", len(c.Terms.Keys) > 0)
		note("initially", c.Initially)
		note("once", c.Once)
		note("commitment with if", len(c.Terms.If) > 0)
		note("commitment with then", len(c.Terms.Then) > 0)
		note("commitment with within", c.Terms.Within != job.Unlimited)
	}
	for _, m := range j.Messages {
		noteMessage(note, m)
	}
	for _, m := range j.Moves {
		noteStatefulMove(note, m)
	}
	for _, p := range j.Properties {
		each(note, "property", p.Kind, job.InRange)
		note("whenever within", p.Timed)
		for _, b := range p.For {
			note("whenever for a value", b.Role == expr.NoRole)
		}
	}
	eachExpression(j, func(e expr.Expr) { noteStatefulExpression(note, e) })
}

func noteMessage(note func(string, bool), m *job.Message) {
	note("entry of messages", m.Move == nil)
	note("entry with tokens", m.Move == nil && len(m.Say) > 0)
	note("message within a role", m.From == m.To)
	note("reliable", m.Reliable)
	for _, f := range m.With {
		each(note, "field of kind", f.Domain.Kind, expr.Agents)
	}
	for _, t := range m.Say {
		note("no deadline", t.Proposal != nil && t.Proposal.Until == job.Unlimited)
		for _, verb := range []string{"create", "cancel", "release"} {
			note(verb, t.OneSided != nil && t.OneSided.Verb.String() == verb)
		}
	}
}

func noteStatefulMove(note func(string, bool), m *job.Move) {
	note("parameters", len(m.With) > 0)
	note("handler", m.On != nil)
	note("optional handler", m.On != nil && m.Urgency == job.Optional)
	note("handler with a deed", m.On != nil && m.Do != nil)
	note("restart handler", m.OnRestart)
	note("act with no peer", !m.IsHandler() && m.To == nil)
	note("act with a peer", !m.IsHandler() && m.To != nil && m.Message == nil && m.Do == nil)
	for _, s := range m.Then {
		send, sends := s.Action.(*expr.Send)
		_, assigns := s.Action.(*expr.Assign)
		_, asserts := s.Action.(*expr.Assert)
		note("assignment", assigns)
		note("assert", asserts)
		note("send to one", sends && send.To != nil)
		note("send to all", sends && send.To == nil)
		note("statement with if", s.If != nil)
		note("statement with else", s.Else != nil)
		note("statement for agents", s.For != nil && s.For.Role != expr.NoRole)
		note("statement for values", s.For != nil && s.For.Role == expr.NoRole)
	}
}

func noteStatefulExpression(note func(string, bool), e expr.Expr) {
	for _, kind := range []expr.Expr{&expr.Symbol{}, &expr.Bound{}, &expr.Parameter{}, &expr.Incoming{}, &expr.Cell{}, &expr.Down{}} {
		name := fmt.Sprintf("%T", kind)
		note(name, name == fmt.Sprintf("%T", e))
	}
	switch e := e.(type) {
	case *expr.Quantifier:
		note("quantifier over values", e.Var.Role == expr.NoRole)
	case *expr.Query:
		each(note, "function", e.Func, expr.Conditional)
		note("query with keys", len(e.Keys) > 0)
		note("query about a stored agent", e.Other.Slot == expr.Computed)
	}
}
