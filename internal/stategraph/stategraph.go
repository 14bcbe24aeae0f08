// Package stategraph describes the whole state graph of a small job, for drawing.
package stategraph

import (
	"context"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/internal/machine"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// vertex is a state of the machine, with a shortest run to it.
type vertex struct {
	cursor *machine.Cursor
	run    *world.State
	via    int // the last edge of that run
}

// identity tells the graph's states apart. The machine's key is not enough: it leaves out a value that nothing will read,
// and the label shows it.
type identity struct {
	key   machine.Key
	label string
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
	g := chart.Graph{Title: j.Name, States: []chart.State{describe(start)}}
	vertices := []vertex{{cursor: m.Start(), run: start}}
	numbers := map[identity]int{{vertices[0].cursor.Key(), g.States[0].Label}: 0}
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
		first := len(g.Edges)
		for _, t := range view.Transitions {
			run, err := vertices[from].run.Apply(t.Step)
			if err != nil {
				return chart.Graph{}, fmt.Errorf("internal error, please report it with the job: %w", err)
			}
			state := describe(run)
			id := identity{t.To.Key(), state.Label}
			to, known := numbers[id]
			if !known {
				to = len(vertices)
				numbers[id] = to
				vertices = append(vertices, vertex{t.To, run, len(g.Edges)})
				g.States = append(g.States, state)
			}
			edge := chart.Edge{From: from, To: to, Label: explain.Step(j, t.Step)}
			if to != from && !slices.Contains(g.Edges[first:], edge) {
				g.Edges = append(g.Edges, edge)
			}
		}
	}
	for at := slices.IndexFunc(g.States, func(s chart.State) bool { return s.Bad }); at > 0; at = g.Edges[vertices[at].via].From {
		g.Edges[vertices[at].via].OnPath = true
	}
	return g, nil
}
