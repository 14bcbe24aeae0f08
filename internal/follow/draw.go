package follow

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/report"
	"github.com/sccheck/sccheck/model"
)

// Sequel is what an agent was seen to do that the job does not explain.
type Sequel struct {
	Agent, To model.AgentID // To is empty unless it is a message
	Text      string        // empty if there is nothing to draw
}

// Draw describes the run of a fit that is not shared, and then its sequel. The last row is marked.
func (f *Fit) Draw(cause string, sequel Sequel) *report.Run {
	run := explain.Account{End: f.State, Cause: cause}.Report()
	rows := run.Chart.Rows
	for _, o := range slices.Backward(f.Unseen) {
		if o.Packet != nil {
			erase(rows, o)
		}
	}
	if sequel.Text != "" {
		row := chart.Row{Time: fmt.Sprint(f.State.Tick()), Kind: chart.Act, From: string(sequel.Agent), Text: sequel.Text}
		if f.State.Role(sequel.To) != nil && sequel.To != sequel.Agent {
			row.Kind, row.To = chart.Instant, string(sequel.To)
		}
		rows = append(rows, row)
		if len(run.States) > 0 {
			run.States = append(run.States, run.States[len(run.States)-1])
		}
	}
	if len(rows) > 0 {
		rows[len(rows)-1].Fault = true
	}
	run.Chart.Rows = rows
	return run
}

// erase turns the arrow of a message that was not seen into a note. It leaves the arrow where later rows may need it.
func erase(rows []chart.Row, o Output) {
	step := o.Packet.Sent.Step
	row := &rows[step-1]
	row.Notes = append(slices.Clip(row.Notes), fmt.Sprintf("%s to %s is due, and not seen", o.Label(), o.To))
	if !slices.ContainsFunc(rows, func(later chart.Row) bool { return later.Sent == step }) {
		i := slices.IndexFunc(row.Sends, func(m chart.Message) bool { return m.To == string(o.To) && m.Text == o.Name })
		row.Sends = slices.Delete(slices.Clone(row.Sends), max(i, 0), i+1)
	}
}
