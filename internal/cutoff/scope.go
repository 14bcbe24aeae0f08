package cutoff

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// uncovered names a part of the job or the property that the argument does not cover, if there is one.
func uncovered(j *job.Job, p *job.Property) string {
	if len(j.Variables) > 0 {
		return "the job has variables"
	}
	for _, r := range j.Roles {
		if r.Crash != nil || r.Ordered {
			return fmt.Sprintf("the agents of role %s can crash, or are ordered", r.Name)
		}
	}
	for _, c := range j.Commitments {
		if len(c.Terms.Keys)+len(c.Terms.If)+len(c.Terms.Then) > 0 {
			return fmt.Sprintf("commitment %s has keys or conditions", c.Name)
		}
	}
	for _, m := range j.Moves {
		if m.To == nil || m.To == m.By || m.IsHandler() || len(m.With)+len(m.Then) > 0 || !covered(m.When) {
			return fmt.Sprintf("move %s does more than a step of one pair", m.Name)
		}
	}
	if p.Timed || p.Kind == job.Aligned || !covered(p.Body) || !covered(p.Eventually) {
		return fmt.Sprintf("property %s reads more than the records of pairs", p.Name)
	}
	return ""
}

func covered(e expr.Expr) bool {
	switch e := e.(type) {
	case nil:
		return true
	case *expr.Number, *expr.Quiet, *expr.Same, *expr.Not, *expr.Binary:
	case *expr.Quantifier:
		if e.Var.Role == expr.NoRole {
			return false
		}
	case *expr.Query:
		if e.Other.Slot == expr.Computed {
			return false
		}
	default:
		return false
	}
	return !slices.ContainsFunc(expr.Parts(e), func(part expr.Expr) bool { return !covered(part) })
}
