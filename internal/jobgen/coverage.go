package jobgen

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/pfp"
)

// Coverage counts the jobs in which each option of the format was used.
type Coverage map[string]int

// Add notes the options of a job, among all that its shape allows.
func (c Coverage) Add(j *job.Job, shape Shape) {
	note := func(key string, on bool) {
		if c[key] += 0; on {
			c[key]++
		}
	}
	rules, n := j.Roles[0].Rules, j.Network
	each(note, "match", rules.Match, pfp.MatchDialogue)
	each(note, "admit", rules.Admit, pfp.AdmitLiteral)
	each(note, "timed", rules.Timed, pfp.TimedSent)
	each(note, "order", n.Order, job.Unordered)
	note("match by role", rules.Match != j.Roles[len(j.Roles)-1].Rules.Match)
	note("delay 0", n.Delay == 0)
	note("delay 1 or more", n.Delay > 0)
	note("delay unbounded", n.Delay == job.Unlimited && n.Order != job.Sync)
	note("lose", n.Lose > 0)
	note("duplicate", n.Duplicate > 0)
	note("three roles", len(j.Roles) > 2)
	for _, r := range j.Roles {
		note("clock ahead", r.Clock > 0)
		note("clock behind", r.Clock < 0)
		note("several agents", r.Count != 1)
	}
	for _, m := range j.Moves {
		noteMove(note, m)
	}
	for _, m := range j.Messages {
		noteTokens(note, m)
	}
	if shape.State {
		noteState(note, j, shape)
	}
	for _, p := range j.Properties {
		each(note, "property", p.Kind, job.Whenever)
		note("for", len(p.For) > 0)
	}
	eachExpression(j, func(e expr.Expr) { noteExpression(note, e) })
}

// Missing lists the options that no job used.
func (c Coverage) Missing() []string {
	var missing []string
	for key, n := range c {
		if n == 0 {
			missing = append(missing, key)
		}
	}
	slices.Sort(missing)
	return missing
}

// each notes one value of an enumeration, and that the others exist.
func each[E ~uint8](note func(string, bool), key string, value, last E) {
	for e := range last + 1 {
		note(fmt.Sprint(key, " ", e), e == value)
	}
}

func noteMove(note func(string, bool), m *job.Move) {
	each(note, "urgency", m.Urgency, job.Immediate)
	note("deed", m.Do != nil)
	note("plain message", m.Do == nil && len(m.Say) == 0)
	note("times 2 or more", m.Times > 1)
}

func noteTokens(note func(string, bool), m *job.Message) {
	note("several tokens", len(m.Say) > 1)
	for _, t := range m.Say {
		note("accept", t.Reply != nil && t.Reply.Accepts)
		note("reject", t.Reply != nil && !t.Reply.Accepts && t.Proposal == nil)
		note("counter", t.Reply != nil && t.Proposal != nil)
		note("discharge", t.Proposal != nil && t.Proposal.Operation.Kind.String() == "discharge")
		note("late window", t.Proposal != nil && t.Proposal.From > 0)
	}
}

func noteExpression(note func(string, bool), e expr.Expr) {
	_, quiet := e.(*expr.Quiet)
	_, not := e.(*expr.Not)
	_, same := e.(*expr.Same)
	note("quiet", quiet)
	note("not", not)
	note("agents compared", same)
	switch e := e.(type) {
	case *expr.Binary:
		each(note, "operator", e.Op, expr.Sub)
	case *expr.Quantifier:
		each(note, "quantifier", e.Fold, expr.Sum)
		note("if", e.If != nil)
	case *expr.Query:
		each(note, "function", e.Func, expr.Age)
	}
}

// eachExpression visits every part of a job's guards, statements and properties.
func eachExpression(j *job.Job, visit func(expr.Expr)) {
	var roots []expr.Expr
	for _, m := range j.Moves {
		roots = append(roots, m.When)
		for _, s := range m.Then {
			roots = append(roots, s.Expressions()...)
		}
	}
	for _, p := range j.Properties {
		roots = append(roots, p.Body, p.Eventually)
	}
	for _, e := range roots {
		if e != nil {
			expr.Walk(e, visit)
		}
	}
}
