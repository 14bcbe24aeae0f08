package explain

import (
	"fmt"

	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// Report describes the run for the HTML page: its chart, and the agents' records after each step. The chart has no
// title, since the page heads each run itself.
func (a Account) Report() *report.Run {
	r := newRun(a.End)
	run := &report.Run{Chart: a.Chart()}
	run.Chart.Title = ""
	pairs := a.pairs(r)
	for _, s := range r.states {
		var state report.State
		for _, p := range pairs {
			state.Pairs = append(state.Pairs, report.Pair{Left: record(s, p[0], p[1]), Right: record(s, p[1], p[0])})
		}
		run.States = append(run.States, state)
	}
	return run
}

// record words what an agent holds in terms that do not depend on the holder, so that equal lines mean agreement.
func record(s *world.State, holder, peer model.AgentID) report.Record {
	r := s.Record(holder, peer)
	lines := each(r.Image.Commitments, copyLine)
	for _, p := range r.Proposals {
		lines = append(lines, fmt.Sprintf("%s proposes %s in %s: %s",
			cite(p.Utterance), p.Proposing, window(p.Reply), Standing(p, s.Clock(s.Role(holder)))))
	}
	for _, h := range r.Held {
		lines = append(lines, cite(h.Utterance)+" is held until a tell comes")
	}
	return report.Record{Title: fmt.Sprintf("%s's record of %s", holder, peer), Lines: lines}
}

func copyLine(sc model.SocialCommitmentState) string {
	line := fmt.Sprintf("%s: %s, adopted in %s", sc.Commitment, sc.State.Status, agreed(sc.State.Adopt))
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
