// Package stategraph describes the whole state graph of a small job, for drawing.
package stategraph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// vertex is a state of the machine, with a shortest run to it.
type vertex struct {
	cursor *machine.Cursor
	run    *world.State
	via    int // the last edge of that run
}

// Build explores a job, without symmetry so that agents keep their names. It marks the states that violate a property
// and a shortest path to one, and leaves out ticks that change nothing. It fails above maxStates.
func Build(ctx context.Context, j *job.Job, maxStates int) (chart.Graph, error) {
	start, err := world.Start(j)
	if err != nil {
		return chart.Graph{}, err
	}
	m, err := machine.New(j, false)
	if err != nil {
		return chart.Graph{}, err
	}
	g := chart.Graph{Title: j.Name}
	vertices := []vertex{{cursor: m.Start(), run: start}}
	numbers := map[machine.Key]int{vertices[0].cursor.Key(): 0}
	for from := 0; from < len(vertices); from++ {
		if err := ctx.Err(); err != nil {
			return chart.Graph{}, err
		}
		if len(vertices) > maxStates {
			return chart.Graph{}, fmt.Errorf("the graph has more than %d states, which is too many to read: use fewer agents or shorter windows, or raise --max-states", maxStates)
		}
		view, err := vertices[from].cursor.View()
		if err != nil {
			return chart.Graph{}, err
		}
		g.States = append(g.States, describe(vertices[from].run))
		first := len(g.Edges)
		for _, t := range view.Transitions {
			to, known := numbers[t.To.Key()]
			if !known {
				run, err := vertices[from].run.Apply(t.Step)
				if err != nil {
					return chart.Graph{}, fmt.Errorf("internal error, please report it with the job: %w", err)
				}
				to = len(vertices)
				numbers[t.To.Key()], vertices = to, append(vertices, vertex{t.To, run, len(g.Edges)})
			}
			if edge := (chart.Edge{From: from, To: to, Label: explain.Step(j, t.Step)}); to != from && !slices.Contains(g.Edges[first:], edge) {
				g.Edges = append(g.Edges, edge)
			}
		}
	}
	for at := slices.IndexFunc(g.States, func(s chart.State) bool { return s.Bad }); at > 0; at = g.Edges[vertices[at].via].From {
		g.Edges[vertices[at].via].OnPath = true
	}
	return g, nil
}

// describe labels a state with what is violated, held, open and in flight there.
func describe(s *world.State) chart.State {
	state := chart.State{Initial: s.Len() == 0, Final: s.Final()}
	var lines []string
	for _, p := range s.Job().Properties {
		if p.Kind != job.Possible && s.Shows(p) {
			state.Bad, lines = true, append(lines, "violates "+p.Name)
		}
	}
	for _, agent := range s.Agents() {
		if facts := ownFacts(s, agent); len(facts) > 0 {
			lines = append(lines, string(agent)+": "+strings.Join(facts, ", "))
		}
	}
	for _, pair := range s.Pairs() {
		for _, r := range pair.Records {
			var facts []string
			for _, c := range r.Image.Commitments {
				facts = append(facts, fmt.Sprint(c.Commitment.Action, " ", c.State.Status))
			}
			for _, p := range r.Proposals {
				if p.Open(s.Clock(s.Role(r.Self))) {
					facts = append(facts, p.Utterance.SpeechAct.Label+" open")
				}
			}
			holder := string(r.Self)
			if len(s.Pairs()) > 1 {
				holder += " with " + string(r.Peer)
			}
			if len(facts) > 0 {
				lines = append(lines, holder+": "+strings.Join(facts, ", "))
			}
		}
		for _, p := range pair.InFlight {
			lines = append(lines, fmt.Sprintf("%s on its way to %s", explain.Message(s.Job(), p.Utterance), p.To))
		}
	}
	state.Label = cmp.Or(strings.Join(lines, "\n"), "nothing held")
	return state
}

// ownFacts says whether an agent is down, and gives its variables. Of a table, it gives the cells that are off their start.
func ownFacts(s *world.State, agent model.AgentID) (facts []string) {
	if s.Down(agent) {
		facts = append(facts, "down")
	}
	for _, v := range s.Job().Variables {
		if v.Role != s.Role(agent) {
			continue
		}
		for index := range expr.Combinations(v.Index) {
			if value := s.Cell(agent, v, index...); len(index) == 0 || value != v.Start {
				facts = append(facts, v.CellName(index)+" = "+v.Domain.Format(value))
			}
		}
	}
	return facts
}
