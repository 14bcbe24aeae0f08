package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/stress"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// bounds states what limits the runs of a job, defaults included, since a verdict says nothing beyond them. It leaves
// out what the job gives no chance to matter.
func bounds(j *job.Job) []string {
	conditions := []string{agentBounds(j), networkBounds(j), replyRules(j)}
	for _, role := range j.Roles {
		conditions = append(conditions, clockBounds(j, role))
	}
	lines := []string{strings.Join(nonEmpty(conditions), "; "), moveBounds(j)}
	for _, role := range j.Roles {
		lines = append(lines, crashBounds(j, role))
	}
	return nonEmpty(append(lines, deedBounds(j)))
}

// clockBounds warns of an offset that nothing feels, lest a pass be taken to cover skew.
func clockBounds(j *job.Job, role *job.Role) string {
	if role.Clock == 0 {
		return ""
	}
	text := fmt.Sprintf("%s's clock %+d", role.Name, role.Clock)
	if !stress.ReadsClock(j, role) {
		text += ", to no effect: only a proposal's window reads a clock"
	}
	return text
}

// cutOffBounds names the limits that a search ran into, in one line or none.
func cutOffBounds(cutOff []*job.Move) []string {
	var names []string
	for _, m := range cutOff {
		if m.Times > 0 {
			names = append(names, m.Name)
		}
	}
	if names == nil {
		return nil
	}
	return []string{"runs were cut off by the limit on " + listed(names)}
}

func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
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

func networkBounds(j *job.Job) string {
	if len(j.Messages) == 0 {
		return ""
	}
	n := j.Network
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
	text = fmt.Sprintf("%s, %s lost, %s repeated", text, upTo(n.Lose), upTo(n.Duplicate))
	var reliable []string
	for _, m := range j.Messages {
		if m.Reliable {
			reliable = append(reliable, m.Name)
		}
	}
	if reliable != nil {
		text += ", " + listed(reliable) + " reliable"
	}
	return text
}

func replyRules(j *job.Job) string {
	var proposes, deadline bool
	for _, m := range j.Messages {
		for _, t := range m.Say {
			proposes = proposes || t.Proposal != nil
			deadline = deadline || t.Proposal != nil && t.Proposal.Until != job.Unlimited
		}
	}
	if !proposes {
		return ""
	}
	rules := j.Roles[0].Rules
	match := rules.Match.String()
	if slices.ContainsFunc(j.Roles, func(r *job.Role) bool { return r.Rules.Match != rules.Match }) {
		var each []string
		for _, role := range j.Roles {
			each = append(each, fmt.Sprintf("%s (%s)", role.Rules.Match, role.Name))
		}
		match = listed(each)
	}
	text := fmt.Sprintf("replies matched by %s, admit %s", match, rules.Admit)
	if deadline {
		text += ", timed as " + rules.Timed.String()
	}
	return text
}

// moveBounds groups the moves that have a limit by what it is.
func moveBounds(j *job.Job) string {
	var limits []string
	moves := map[string][]string{}
	for _, m := range j.Moves {
		if m.Times == job.Unlimited {
			continue
		}
		limit := atMost(m.Times)
		if m.Times > 0 && m.To != nil && m.To.Count != 1 {
			limit += toEach(m) + m.To.Name
		}
		if moves[limit] == nil {
			limits = append(limits, limit)
		}
		moves[limit] = append(moves[limit], m.Name)
	}
	for i, limit := range limits {
		limits[i] = listed(moves[limit]) + " " + limit
	}
	return strings.Join(limits, "; ")
}

func toEach(m *job.Move) string {
	if m.Message == nil {
		return " for each "
	}
	return " to each "
}

func atMost(times int) string {
	switch times {
	case 0:
		return "never"
	case 1:
		return "at most once"
	}
	return fmt.Sprintf("at most %d times", times)
}

// crashBounds says how a role's agents fail, and what they still know afterwards.
func crashBounds(j *job.Job, role *job.Role) string {
	crash := role.Crash
	if crash == nil || crash.Times == 0 {
		return ""
	}
	text := role.Name + " crashes " + atMost(crash.Times)
	if role.Count != 1 {
		text = "at most " + counted(crash.Times, "crash") + " among the " + plural(role.Name)
	}
	switch {
	case crash.Forever:
		return text + ", never to restart"
	case crash.Down == job.Unlimited:
		text += ", for any time"
	case crash.Down == 0:
		text += ", for less than a tick"
	default:
		text += ", for up to " + counted(int(crash.Down), "tick")
	}
	lost, kept := atCrash(j, role)
	if lost == nil {
		return text + ", forgetting nothing"
	}
	kept = append(kept, "its history of moves and messages")
	return fmt.Sprintf("%s, forgetting %s but keeping %s", text, listed(lost), listed(kept))
}

// atCrash names the variables and commitments that an agent of a role loses in a crash, and those that it keeps.
func atCrash(j *job.Job, role *job.Role) (lost, kept []string) {
	add := func(name string, forgotten bool) {
		if forgotten {
			lost = append(lost, name)
		} else {
			kept = append(kept, name)
		}
	}
	for _, v := range j.Variables {
		if v.Role == role {
			add(v.Name, slices.Contains(role.Crash.Variables, v))
		}
	}
	for _, c := range j.Commitments {
		if c.Debtor == role || c.Creditor == role {
			add(c.Name, slices.Contains(role.Crash.Commitments, c))
		}
	}
	return lost, kept
}

// deedBounds names the deeds that something relies on the other party to see, with no message to tell it.
func deedBounds(j *job.Job) string {
	readers := conditionReaders(j)
	aligned := j.Property(job.Aligned.String())
	var seen []string
	for _, m := range j.Moves {
		if m.Do == nil {
			continue
		}
		other := conditionReader{m.To, m.Do.Commitment, m.Do.Outcome}
		if readers[other] || aligned != nil && aligned.Kind == job.Aligned && m.Do.Outcome == model.Performed {
			seen = append(seen, m.Name)
		}
	}
	if seen == nil {
		return ""
	}
	return "both parties see " + listed(seen) + " at once, with no message"
}

// conditionReader is a role in whose records some expression can tell that a commitment's condition has an outcome.
type conditionReader struct {
	role       *job.Role
	commitment *job.Commitment
	outcome    model.Condition
}

func conditionReaders(j *job.Job) map[conditionReader]bool {
	// No deed leaves a condition undecided.
	//exhaustive:ignore
	changedBy := map[model.Condition][]expr.Func{
		model.Performed: {expr.Active, expr.Conditional, expr.Fulfilled, expr.Performed},
		model.Failed:    {expr.Active, expr.Conditional, expr.Violated, expr.Failed},
	}
	readers := map[conditionReader]bool{}
	for _, e := range expressions(j) {
		expr.Walk(e, func(e expr.Expr) {
			for outcome, functions := range changedBy {
				if q, ok := e.(*expr.Query); ok && slices.Contains(functions, q.Func) {
					readers[conditionReader{j.Roles[q.Holder.Role], j.Commitments[q.Subject], outcome}] = true
				}
			}
		})
	}
	return readers
}

// expressions lists all that the guards, statements and properties of a job evaluate.
func expressions(j *job.Job) (all []expr.Expr) {
	for _, m := range j.Moves {
		all = append(all, m.When)
		for _, s := range m.Then {
			all = append(all, s.Expressions()...)
		}
	}
	for _, p := range j.Properties {
		all = append(all, p.Body, p.Eventually)
	}
	return slices.DeleteFunc(all, func(e expr.Expr) bool { return e == nil })
}
