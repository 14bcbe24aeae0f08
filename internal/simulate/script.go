package simulate

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Script is what remains of a run after an edit. Its steps may no longer be possible.
type Script []Cue

// Cue is a step with the number that it had in its run, by which later steps refer to it.
type Cue struct {
	world.Step
	Number int
}

// ScriptOf is the run that led to a state.
func ScriptOf(end *world.State) Script {
	script := make(Script, end.Len())
	for s := end; s.Len() > 0; s = s.Previous() {
		script[s.Len()-1] = Cue{s.Event().Step, s.Len()}
	}
	return script
}

// Numbers gives each step that has been replayed its new number.
type Numbers map[int]int

// Readings lists the ways to take a cue in a replay, the most faithful first: with the same message and referents,
// with other referents, and with another message of the same name.
func (n Numbers) Readings(cue Cue) (readings []world.Step) {
	step := cue.Step
	step.Message = n[cue.Message]
	if len(cue.Choices) > 0 && (step.Message != 0 || cue.Message == 0) {
		step.Choices = slices.Clone(cue.Choices)
		for i, c := range step.Choices {
			step.Choices[i].Proposal = n[c.Proposal]
		}
		readings = append(readings, step)
	}
	step.Choices = nil
	if step.Message != 0 {
		readings = append(readings, step)
	}
	step.Message, step.Part = 0, 0
	return append(readings, step)
}

// Follow runs a script, skipping what has become impossible.
func Follow(at *world.State, script Script) *world.State {
	numbers := Numbers{}
	for _, cue := range script {
		for _, step := range numbers.Readings(cue) {
			if next, err := at.Apply(step); err == nil {
				at, numbers[cue.Number] = next, next.Len()
				break
			}
		}
	}
	return at
}

// Trier tries out the edits of a run.
type Trier struct {
	// Try replays a script, skipping what has become impossible. It gives the run if that is shorter than limit and
	// still shows the fault, or else nil.
	Try func(script Script, limit int) *world.State
	// Spent ends the shrinking. Merely to list the edits of a long run would take minutes.
	Spent func() bool
}

// Cut shrinks a run by leaving things out: agents, moves, stretches of steps, and single steps.
func (t Trier) Cut(end *world.State) *world.State {
	script := ScriptOf(end)
	without := func(drop func(Cue) bool) {
		if t.Spent() || !slices.ContainsFunc(script, drop) {
			return
		}
		if shorter := t.Try(slices.DeleteFunc(slices.Clone(script), drop), len(script)); shorter != nil {
			end, script = shorter, ScriptOf(shorter)
		}
	}
	for before := -1; before != len(script); {
		before = len(script)
		for _, a := range slices.Backward(end.Agents()) {
			without(func(c Cue) bool { return c.Agent == a || c.Peer == a })
		}
		for _, m := range end.Job().Moves {
			without(func(c Cue) bool { return c.Move == m.Name || c.Handler == m.Name })
		}
		for size := max(1, len(script)/8); size > 0; size /= 2 {
			for last := len(script); last > 0; last = min(last-size, len(script)) {
				without(func(c Cue) bool { return last-size < c.Number && c.Number <= last })
			}
		}
	}
	return end
}

// Calm makes a plain delivery of each loss and duplication that the fault does not need, since a reader would blame
// them.
func (t Trier) Calm(end *world.State) *world.State {
	script := ScriptOf(end)
	for i := 0; i < len(script) && !t.Spent(); i++ {
		if script[i].Kind == world.Duplicate || script[i].Kind == world.Lose {
			edited := slices.Clone(script)
			edited[i].Kind = world.Deliver
			if calmer := t.Try(edited, len(script)+1); calmer != nil {
				end, script = calmer, ScriptOf(calmer)
			}
		}
	}
	return end
}

// renumbered renames agents so that those of each role enter in the order of their numbers. The result need not be a
// run, since a job can tell its agents apart by those.
func renumbered(end *world.State) Script {
	names := map[model.AgentID]model.AgentID{"": ""}
	entered := map[string]int{}
	rename := func(id model.AgentID) model.AgentID {
		if _, named := names[id]; !named {
			role := end.Role(id)
			names[id] = role.Agent(entered[role.Name])
			entered[role.Name]++
		}
		return names[id]
	}
	script := ScriptOf(end)
	for i, s := range end.History()[1:] {
		cue := &script[i]
		cue.Agent, cue.Peer, cue.Choices = rename(cue.Agent), rename(cue.Peer), slices.Clone(cue.Choices)
		for k, c := range cue.Choices {
			cue.Choices[k].Agent = rename(c.Agent)
		}
		cue.With = slices.Clone(cue.With)
		for k, value := range cue.With {
			if d := s.Event().Move.With[k].Domain; d.Kind == expr.Agents {
				cue.With[k] = end.Number(rename(end.Job().Roles[d.Role].Agent(value)))
			}
		}
	}
	return script
}
