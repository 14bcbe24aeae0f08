package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/job"
)

// bounds states all that limits the runs of a job, defaults included, since a verdict says nothing beyond them.
func bounds(j *job.Job) []string {
	conditions := []string{agentBounds(j), networkBounds(j.Network), replyRules(j)}
	for _, role := range j.Roles {
		if role.Clock != 0 {
			conditions = append(conditions, fmt.Sprintf("%s's clock %+d", role.Name, role.Clock))
		}
	}
	return append([]string{strings.Join(conditions, "; ")}, moveBounds(j)...)
}

func agentBounds(j *job.Job) string {
	var roles []string
	for _, role := range j.Roles {
		if role.Count == job.AnyCount {
			roles = append(roles, "any number of "+plural(role.Name))
		} else {
			roles = append(roles, counted(role.Count, role.Name))
		}
	}
	return strings.Join(roles, ", ")
}

func networkBounds(n job.Network) string {
	text := n.Order.String()
	switch {
	case n.Order == job.Sync:
		text += ", no delay"
	case n.Delay == job.Unlimited:
		text += ", delay unbounded"
	default:
		text += fmt.Sprintf(", delay %d", n.Delay)
	}
	if n.Lose == 0 && n.Duplicate == 0 {
		return text + ", nothing lost or repeated"
	}
	upTo := func(n int) string {
		if n == 0 {
			return "nothing"
		}
		return fmt.Sprint("at most ", n)
	}
	return fmt.Sprintf("%s, %s lost, %s repeated", text, upTo(n.Lose), upTo(n.Duplicate))
}

func replyRules(j *job.Job) string {
	rules := j.Roles[0].Rules
	match := rules.Match.String()
	if slices.ContainsFunc(j.Roles, func(r *job.Role) bool { return r.Rules.Match != rules.Match }) {
		var each []string
		for _, role := range j.Roles {
			each = append(each, fmt.Sprintf("%s (%s)", role.Rules.Match, role.Name))
		}
		match = listed(each)
	}
	return fmt.Sprintf("replies matched by %s, admit %s, timed as %s", match, rules.Admit, rules.Timed)
}

// moveBounds groups the moves by how often they may be made, and to whom.
func moveBounds(j *job.Job) []string {
	var limits, unlimited []string
	moves := map[string][]string{}
	for _, m := range j.Moves {
		if m.Times == job.Unlimited {
			if m.Do == nil {
				unlimited = append(unlimited, m.Name)
			}
			continue
		}
		limit := fmt.Sprintf("at most %d times", m.Times)
		if m.Times == 1 {
			limit = "at most once"
		}
		if m.To.Count != 1 {
			limit += " to each " + m.To.Name
		}
		if moves[limit] == nil {
			limits = append(limits, limit)
		}
		moves[limit] = append(moves[limit], m.Name)
	}
	for i, limit := range limits {
		limits[i] = listed(moves[limit]) + " " + limit
	}
	if len(unlimited) > 0 {
		limits = append(limits, listed(unlimited)+" without limit")
	}
	if len(limits) == 0 {
		return nil
	}
	return []string{strings.Join(limits, "; ")}
}
