package trace

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// itfAgent is an agent's own state. Each of its variables is a value, or a map from indexes to values.
type itfAgent struct {
	Down bool           `json:"down"`
	Vars map[string]any `json:"vars"`
}

// itfMap is a function, as its keys and values.
type itfMap [][2]any

func (m itfMap) MarshalJSON() ([]byte, error) { return json.Marshal(map[string][][2]any{"#map": m}) }

// hasData reports whether a job has anything to put in the fields that this file fills.
func hasData(j *job.Job) bool {
	return len(j.Variables) > 0 || slices.ContainsFunc(j.Roles, func(r *job.Role) bool { return r.Crash != nil }) ||
		slices.ContainsFunc(j.Messages, func(m *job.Message) bool { return len(m.With) > 0 }) ||
		slices.ContainsFunc(j.Moves, func(m *job.Move) bool { return m.IsHandler() || len(m.With) > 0 })
}

// fieldsITF gives each value as text, since all messages must have one type.
func fieldsITF(declared []job.Field, values []int) itfMap {
	m := itfMap{}
	for i, value := range values {
		m = append(m, [2]any{declared[i].Name, declared[i].Domain.Format(value)})
	}
	return m
}

func variablesOf(s *world.State, agent model.AgentID) []*job.Variable {
	return slices.DeleteFunc(slices.Clone(s.Job().Variables), func(v *job.Variable) bool { return v.Role != s.Role(agent) })
}

func agentsITF(s *world.State) map[model.AgentID]itfAgent {
	agents := map[model.AgentID]itfAgent{}
	for _, agent := range s.Agents() {
		vars := map[string]any{}
		for _, v := range variablesOf(s, agent) {
			vars[v.Name] = variableITF(s, agent, v)
		}
		agents[agent] = itfAgent{s.Down(agent), vars}
	}
	return agents
}

func variableITF(s *world.State, agent model.AgentID, v *job.Variable) any {
	if len(v.Index) == 0 {
		return valueITF(v.Domain, s.Cell(agent, v))
	}
	var table itfMap
	for index := range expr.Combinations(v.Index) {
		keys := make([]any, len(index))
		for i, value := range index {
			keys[i] = valueITF(v.Index[i], value)
		}
		key := keys[0]
		if len(keys) > 1 {
			key = map[string][]any{"#tup": keys}
		}
		table = append(table, [2]any{key, valueITF(v.Domain, s.Cell(agent, v, index...))})
	}
	return table
}

func valueITF(d *job.Domain, value int) any {
	switch d.Kind {
	case expr.Numbers:
		return bigint(value)
	case expr.Bools:
		return value != 0
	case expr.Symbols, expr.Agents:
	}
	return d.Format(value)
}

func agentsType(s *world.State) string {
	return recordType(list(s.Agents(), func(agent model.AgentID) string {
		return fmt.Sprintf("%s: { down: Bool, vars: %s }", agent, recordType(list(variablesOf(s, agent), variableType)))
	}))
}

func recordType(fields []string) string { return "{ " + strings.Join(fields, ", ") + " }" }

func variableType(v *job.Variable) string {
	switch keys := list(v.Index, valueType); len(keys) {
	case 0:
		return fmt.Sprintf("%s: %s", v.Name, valueType(v.Domain))
	case 1:
		return fmt.Sprintf("%s: %s -> %s", v.Name, keys[0], valueType(v.Domain))
	default:
		return fmt.Sprintf("%s: <<%s>> -> %s", v.Name, strings.Join(keys, ", "), valueType(v.Domain))
	}
}

func valueType(d *job.Domain) string {
	return map[expr.DomainKind]string{expr.Numbers: "Int", expr.Bools: "Bool", expr.Symbols: "Str", expr.Agents: "Str"}[d.Kind]
}
