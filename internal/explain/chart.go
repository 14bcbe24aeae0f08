package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// Chart describes the run as a sequence chart, with a lane for each agent that takes part.
func (a Account) Chart() chart.Chart {
	r := newRun(a.End)
	c := chart.Chart{Title: a.Title, Caption: a.Cause, Witness: a.Witness}
	pairs := a.pairs(r)
	for _, agent := range a.End.Agents() {
		if slices.ContainsFunc(pairs, func(p [2]model.AgentID) bool { return p[0] == agent || p[1] == agent }) {
			c.Lanes = append(c.Lanes, string(agent))
		}
	}
	for _, e := range r.events {
		row := r.row(e)
		row.Fault = slices.Contains(a.Marked, e.Number)
		c.Rows = append(c.Rows, row)
	}
	return c
}

// pairs lists the pairs worth showing, the one that matters most first.
func (a Account) pairs(r *run) [][2]model.AgentID {
	if a.Pair[0] == "" {
		return r.pairs
	}
	main := r.pairOf(a.Pair[0], a.Pair[1])
	return append([][2]model.AgentID{main}, where(r.pairs, func(p [2]model.AgentID) bool { return p != main })...)
}

var networkRows = map[world.Kind]chart.Kind{
	world.Deliver: chart.Receive, world.Duplicate: chart.Duplicate, world.Lose: chart.Lose,
}

func (r *run) row(e world.Event) chart.Row {
	after := r.states[e.Number]
	row := chart.Row{Step: e.Number, Time: fmt.Sprint(after.Tick()), Notes: r.changes(e), Ignored: ignored(e)}
	switch e.Step.Kind {
	case world.Tick:
		row.Kind = chart.Tick
	case world.Do:
		row.Kind, row.From, row.Text = chart.Act, string(e.Step.Agent), e.Step.Move
	case world.Deliver, world.Duplicate, world.Lose:
		row.Kind, row.Sent = networkRows[e.Step.Kind], e.Packet.Sent.Step
	default:
		row.Kind, row.From, row.To, row.Text = chart.Send, string(e.Step.Agent), string(e.Step.Peer), e.Step.Move
		if after.Job().Network.Order == job.Sync {
			row.Kind = chart.Instant
		}
		if e.Step.Kind == world.Say {
			row.Label = label(after)
		} else {
			row.Text = e.Step.Kind.String()
		}
	}
	return row
}

// ignored reports whether a message reached its addressee, who took no notice of it or of one of its replies.
func ignored(e world.Event) bool {
	return slices.ContainsFunc(e.Receipts, func(r world.Receipt) bool {
		return r.Recognised || slices.ContainsFunc(r.Replies, func(h pfp.Handling) bool { return h.Outcome == pfp.Ignored })
	})
}
