package report

import (
	"slices"
	"strings"
)

// leastFolded is the fewest unchanging cells of a table that are shown as one.
const leastFolded = 3

// An agentView is the history of one agent's variables.
type agentView struct {
	Name      string
	Down      []span // the positions at which it is down
	Variables []variableView
}

type variableView struct {
	Name   string
	Values []span
}

// A span is a value, for as many positions as it stays the same.
type span struct {
	First, Last int
	Value, Was  string // Was is the value before, if First is not 0
}

// extend adds a position to the last span, or starts another.
func extend(spans []span, position int, value string) []span {
	next := span{First: position, Last: position, Value: value}
	if len(spans) == 0 {
		return []span{next}
	}
	last := &spans[len(spans)-1]
	if last.Value == value && last.Last == position-1 {
		last.Last = position
		return spans
	}
	next.Was = last.Value
	return append(spans, next)
}

// agents leaves out those that have nothing to show.
func (r *Run) agents() []agentView {
	var agents []agentView
	for position, state := range r.States {
		for i, agent := range state.Agents {
			if i == len(agents) {
				agents = append(agents, agentView{Name: agent.Name})
			}
			agents[i].add(position, agent)
		}
	}
	for i := range agents {
		agents[i].Variables = foldCells(agents[i].Variables)
	}
	return slices.DeleteFunc(agents, func(a agentView) bool { return a.Down == nil && a.Variables == nil })
}

func (v *agentView) add(position int, agent Agent) {
	if agent.Down {
		v.Down = extend(v.Down, position, "down")
	}
	for i, variable := range agent.Variables {
		if i == len(v.Variables) {
			v.Variables = append(v.Variables, variableView{Name: variable.Name})
		}
		v.Variables[i].Values = extend(v.Variables[i].Values, position, variable.Value)
	}
}

// foldCells replaces the cells of a table that the run never changes by one entry, which follows the other variables.
func foldCells(variables []variableView) []variableView {
	type group struct{ table, value string }
	groupOf := func(v variableView) (g group, unchanging bool) {
		table, _, isCell := strings.Cut(v.Name, "(")
		return group{table, v.Values[0].Value}, isCell && len(v.Values) == 1
	}
	cells, unchanged := map[string]int{}, map[group]int{}
	for _, v := range variables {
		g, unchanging := groupOf(v)
		cells[g.table]++
		if unchanging {
			unchanged[g]++
		}
	}
	var kept, folded []variableView
	done := map[group]bool{}
	for _, v := range variables {
		g, unchanging := groupOf(v)
		switch {
		case !unchanging || unchanged[g] < leastFolded:
			kept = append(kept, v)
		case !done[g]:
			done[g] = true
			which := "other "
			if unchanged[g] == cells[g.table] {
				which = "all "
			}
			folded = append(folded, variableView{Name: which + g.table, Values: v.Values})
		}
	}
	return append(kept, folded...)
}
