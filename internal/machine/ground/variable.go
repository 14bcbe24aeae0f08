package ground

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/machine/term"
)

type tableKey struct{ variable, agent int }

// table lists the cells that an agent has of a variable.
func (g *grounder) table(index int, holder Agent) []*cell.Cell {
	key := tableKey{index, holder.Number}
	if cells, ok := g.tables[key]; ok {
		return cells
	}
	v := g.Job.Variables[index]
	axes := []*sorts.Axis{g.Sorts.RoleAxis(holder.Role)}
	for i, d := range v.Index {
		axes = append(axes, g.Sorts.AxisAt(sorts.Site{Kind: sorts.TableIndex, Subject: index, Index: i}, d))
	}
	f := g.Family(cell.Key{Kind: cell.Variable, Subject: index}, v.Domain.Size(), axes...)
	if f.Cells == nil {
		f.Start, _ = v.Domain.Find(v.Start)
		f.Holds = sorts.HoldingOf(g.Sorts.AxisAt(sorts.Site{Kind: sorts.VariableValue, Subject: index, Index: 0}, v.Domain))
	}
	var cells []*cell.Cell
	for values := range g.combinations(v.Index, nil) {
		cells = append(cells, g.Cell(f, append([]int{holder.Number}, positionsOf(v.Index, values)...)...))
	}
	if g.err != nil { // grounding is about to end, and its callers only need something to go on with
		return slices.Repeat([]*cell.Cell{g.Scratch(cell.Saved, 0, v.Domain.Size())}, v.Cells())
	}
	g.tables[key] = cells
	return cells
}

func (g *grounder) readVariable(e *expr.Cell) *term.Term {
	v := g.Job.Variables[e.Variable]
	cells := g.table(e.Variable, g.agentOf(e.Holder))
	index, inside := indexOf(v.Index, g.values(e.Index))
	index = term.Choose(inside, index, term.Constant(-1))
	switch {
	case index.IsConstant() && index.Low < 0:
		return term.Constant(v.Start)
	case index.IsConstant():
		return valueAt(v.Domain, term.Read(cells[index.Low]))
	}
	g.spend(len(cells) / 8)
	if g.tableTerms[cells[0]] == nil {
		g.tableTerms[cells[0]] = lists.Map(cells, term.Read)
	}
	return valueAt(v.Domain, term.Pick(index, g.tableTerms[cells[0]], term.Constant(cells[0].Start)))
}
