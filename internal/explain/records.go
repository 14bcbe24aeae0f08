package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// mostValues bounds the cells and the lines of records in a report, over all its steps.
const mostValues = 500_000

// Report describes the run for the HTML page: its chart and, unless they are too many, the agents' records and variables
// after each step. The chart has no title, since the page heads each run itself.
func (a Account) Report() *report.Run {
	r := newRun(a.End)
	run := &report.Run{Chart: a.chart(r)}
	run.Chart.Title = ""
	pairs, agents := a.pairs(r), where(run.Chart.Lanes, func(name string) bool {
		role := a.End.Role(model.AgentID(name))
		return role.Crash != nil || slices.ContainsFunc(a.End.Job().Variables, func(v *job.Variable) bool { return v.Role == role })
	})
	values := 0
	for _, name := range agents {
		values += len(holdings(a.End, model.AgentID(name)).Variables)
	}
	for _, p := range pairs {
		values += len(record(a.End, p[0], p[1]).Lines) + len(record(a.End, p[1], p[0]).Lines)
	}
	if values*len(r.states) > mostValues {
		return run
	}
	// A state shares with the one before whatever its step cannot have changed, since a run can be very long.
	var state report.State
	for i, s := range r.states {
		e := s.Event()
		if i == 0 || len(e.Changes) > 0 || e.Step.Kind == world.Crash || e.Step.Kind == world.Restart {
			state.Agents = updated(state.Agents, agents, func(name string) bool { return name == string(e.Step.Agent) },
				func(name string) report.Agent { return holdings(s, model.AgentID(name)) })
		}
		if i == 0 || e.Step.Kind != world.Tick || len(run.Chart.Rows[i-1].Notes) > 0 {
			touched := func(p [2]model.AgentID) bool { return e.Step.Agent == "" || slices.Contains(p[:], e.Step.Agent) }
			state.Pairs = updated(state.Pairs, pairs, touched, func(p [2]model.AgentID) report.Pair {
				return report.Pair{Left: record(s, p[0], p[1]), Right: record(s, p[1], p[0]), InFlight: inFlight(s, p)}
			})
		}
		run.States = append(run.States, state)
	}
	return run
}

// updated describes each item anew if it is stale or has yet to be described.
func updated[T, D any](old []D, items []T, stale func(T) bool, describe func(T) D) (descriptions []D) {
	for i, item := range items {
		if old == nil || stale(item) {
			descriptions = append(descriptions, describe(item))
		} else {
			descriptions = append(descriptions, old[i])
		}
	}
	return descriptions
}

// pairs lists the pairs whose records are worth showing, the one that matters most first.
func (a Account) pairs(r *run) [][2]model.AgentID {
	pairs := r.pairs()
	if a.Pair[0] != "" && a.Pair[1] != "" {
		pairs = distinct(slices.Insert(pairs, 0, r.pairOf(a.Pair[0], a.Pair[1])))
	}
	return where(pairs, func(p [2]model.AgentID) bool {
		x, y := a.End.Role(p[0]), a.End.Role(p[1])
		return slices.ContainsFunc(a.End.Job().Commitments, func(c *job.Commitment) bool {
			return c.Debtor == x && c.Creditor == y || c.Debtor == y && c.Creditor == x
		})
	})
}

func inFlight(s *world.State, agents [2]model.AgentID) bool {
	return slices.ContainsFunc(s.Pairs(), func(p *world.Pair) bool {
		return len(p.InFlight) > 0 && slices.Contains(agents[:], p.Records[0].Self) && slices.Contains(agents[:], p.Records[1].Self)
	})
}

// holdings gives every cell of an agent.
func holdings(s *world.State, agent model.AgentID) report.Agent {
	holds := report.Agent{Name: string(agent), Down: s.Down(agent)}
	for _, v := range where(s.Job().Variables, func(v *job.Variable) bool { return v.Role == s.Role(agent) }) {
		for index := range expr.Combinations(v.Index) {
			holds.Variables = append(holds.Variables, chart.Field{Name: v.CellName(index), Value: v.Domain.Format(s.Cell(agent, v, index...))})
		}
	}
	return holds
}

// record words what an agent holds in terms that do not depend on the holder, so that equal lines mean agreement.
func record(s *world.State, holder, peer model.AgentID) report.Record {
	r := s.Record(holder, peer)
	lines := each(r.Image.Commitments, func(sc model.SocialCommitmentState) string { return copyLine(sc, r.Terms[sc.Commitment.Action].Once) })
	for _, p := range r.Proposals {
		what := p.Proposing.String()
		if p.Reply != model.Ever() {
			what += " in " + window(p.Reply)
		}
		lines = append(lines, fmt.Sprintf("%s proposes %s: %s", cite(p.Utterance), what, Standing(p, s.Clock(s.Role(holder)))))
	}
	for _, h := range r.Held {
		lines = append(lines, cite(h.Utterance)+" is held until a tell comes")
	}
	return report.Record{Title: fmt.Sprintf("%s's record of %s", holder, peer), Lines: lines}
}

// copyLine leaves out the utterances behind a commitment that is held once, on which two records need not agree.
func copyLine(sc model.SocialCommitmentState, once bool) string {
	line := fmt.Sprintf("%s: %s", sc.Commitment, sc.State.Status)
	switch {
	case once:
		return line
	case sc.State.Given:
		line += ", held from the start"
	default:
		line += ", adopted in " + agreed(sc.State.Adopt)
	}
	if sc.State.Status == model.Cancelled {
		line += ", discharged in " + agreed(sc.State.Discharge)
	}
	return line
}

// Standing is the query that counts a proposal when its holder's clock reads now: open, expired, agreed or refused.
func Standing(p pfp.Proposal, now model.Tick) string {
	switch {
	case p.Open(now):
		return "open"
	case p.Answer == pfp.Unanswered:
		return "expired"
	}
	return p.Answer.String()
}
