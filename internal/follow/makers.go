package follow

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// chance is a step that would make a move, with the state to take it from.
type chance struct {
	state *world.State
	step  world.Step
}

// chances lists the steps in which a move could have made an output.
func (f *Follower) chances(fit *Fit, m *job.Move, seen Output) (all []chance) {
	s, with := fit.State, f.parameters(m, seen)
	if !m.IsHandler() {
		for _, peer := range peersOf(s, m, seen) {
			all = append(all, chance{s, world.Step{Kind: kindOf(m), Agent: seen.From, Peer: peer, Move: m.Name, With: with}})
		}
		return all
	}
	offer := func(s *world.State, step world.Step) {
		arrives := m.On != nil && step.Move == m.On.Name && (step.Kind == world.Deliver || step.Kind == world.Duplicate)
		if step.Agent == seen.From && (arrives || m.OnRestart && step.Kind == world.Restart) {
			step.Handler, step.With, step.Choices = m.Name, with, nil
			all = append(all, chance{s, step})
		}
	}
	for _, opening := range s.Openings() {
		if f.isFree(opening) {
			offer(s, opening)
		}
	}
	// The last step that was not the system's own may be what it is answering.
	for ; s.Len() > 0 && s.Event().Step.Kind != world.Tick; s = s.Previous() {
		if step := s.Event().Step; !f.rules.Free(step) {
			offer(s.Previous(), step)
			break
		}
	}
	return all
}

func kindOf(m *job.Move) world.Kind {
	switch {
	case m.Do != nil:
		return world.Do
	case m.Message != nil:
		return world.Say
	}
	return world.Act
}

// peersOf lists the peers toward which a move is likely to have been made.
func peersOf(s *world.State, m *job.Move, seen Output) []model.AgentID {
	switch m.To {
	case nil:
		return []model.AgentID{""}
	case s.Role(seen.To):
		return []model.AgentID{seen.To}
	}
	return slices.DeleteFunc(s.Agents(), func(id model.AgentID) bool { return s.Role(id) != m.To || id == seen.From })
}

// mayMake is false for most openings whose steps cannot make an output, and for none whose steps can.
func (f *Follower) mayMake(opening world.Step, o Output) bool {
	if opening.Agent != o.From || opening.Kind != world.Say {
		return opening.Agent == o.From
	}
	m := f.program.Job.Move(opening.Move)
	return f.makes(m, o) && (m.Name != o.Name || opening.Peer == o.To)
}

// makes reports whether a move can have outputs of that name.
func (f *Follower) makes(m *job.Move, o Output) bool {
	return m.Name == o.Name || slices.ContainsFunc(m.Then, func(s job.Statement) bool { return f.sends(s, o.Name) != nil })
}

// conditionsOf lists the statements of a move that send a message, but not always.
func (f *Follower) conditionsOf(m *job.Move, o Output) []job.Statement {
	return slices.DeleteFunc(slices.Clone(m.Then), func(s job.Statement) bool { return s.If == nil || f.sends(s, o.Name) == nil })
}

// sends lists the actions of a statement that send a message.
func (f *Follower) sends(s job.Statement, message string) (all []*expr.Send) {
	for _, a := range s.Actions() {
		if send, ok := a.(*expr.Send); ok && f.program.Subject(send.Message) == message {
			all = append(all, send)
		}
	}
	return all
}

// parameters gives those with which a move would make an output, or nil unless the output has them all as fields.
func (f *Follower) parameters(m *job.Move, o Output) []int {
	if m.Name == o.Name {
		return o.Values
	}
	if len(m.With) == 0 {
		return nil
	}
	with, found := make([]int, len(m.With)), map[int]bool{}
	for _, s := range m.Then {
		for _, send := range f.sends(s, o.Name) {
			for i, field := range send.Fields {
				if p, ok := field.(*expr.Parameter); ok {
					with[p.Index] = o.Values[i]
					_, found[p.Index] = m.With[p.Index].Domain.Find(o.Values[i])
				}
			}
		}
	}
	for i := range with {
		if !found[i] {
			return nil
		}
	}
	return with
}
