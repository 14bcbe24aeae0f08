package trace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/yamldoc"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Saved is a saved run that has been read, but not yet replayed.
type Saved struct {
	Job      *job.Job
	Property string // the name of the property that the run is meant to show
	Steps    []world.Step
}

// MissingError says that a job lacks something that a saved run names. After a renaming, that is no sign that the
// fault is mended.
type MissingError struct {
	Name string
	Step int // the first that names the agent or move; 0 if it is the property that is missing

	what, hint string
}

func (e *MissingError) Error() string {
	lack := fmt.Sprintf("the job has no %s %s%s", e.what, yamldoc.Quote(e.Name), e.hint)
	if e.Step == 0 {
		return lack
	}
	return fmt.Sprintf("step %d is not possible: %s", e.Step, lack)
}

// Replay runs the steps on the job that was saved with them. See [Saved.ReplayOn].
func (s *Saved) Replay() (*Run, error) { return s.ReplayOn(s.Job) }

// ReplayOn runs the steps on a job; [Run.Shows] then says whether they still show the property. A role of any number
// of agents gets as many as it has in the saved job. Where the steps leave a choice open, it is made so as to show
// the property, if that can be done.
//
// At the first step that is not possible, it returns the run so far with an error: a [*MissingError] if the step names
// an agent or a move that the job lacks, and otherwise a [*world.StepError]. With any other error the run is nil; that
// includes the MissingError for a job that lacks the property.
func (s *Saved) ReplayOn(j *job.Job) (*Run, error) { return s.ReplayContext(context.Background(), j) }

// ReplayContext is like [Saved.ReplayOn], but gives up with the context's error when that ends.
func (s *Saved) ReplayContext(ctx context.Context, j *job.Job) (*Run, error) {
	var err error
	if role := j.AnyRole(); role != nil && s.Job.Role(role.Name) != nil {
		if j, err = j.WithAgents(s.Job.Role(role.Name).Count); err != nil {
			return nil, err
		}
	}
	p, err := property(j, s.Property)
	if err != nil {
		return nil, err
	}
	steps := s.stepsFor(j)
	end, err := replay(ctx, j, p, steps)
	if end == nil {
		return nil, err
	}
	if err != nil {
		if missing := missingFrom(end, steps[end.Len()]); missing != nil {
			err = missing
		}
	}
	return &Run{Property: p, End: end}, err
}

// stepsFor renames the first agent of each role, which is "bidder" when it is alone and "bidder1" when it is not.
func (s *Saved) stepsFor(j *job.Job) []world.Step {
	renamed := map[model.AgentID]model.AgentID{}
	for _, role := range s.Job.Roles {
		if now := j.Role(role.Name); now != nil && now.Count != job.AnyCount {
			renamed[role.Agent(0)] = now.Agent(0)
		}
	}
	name := func(a model.AgentID) model.AgentID { return cmp.Or(renamed[a], a) }
	return list(s.Steps, func(step world.Step) world.Step {
		step.With = translate(step.With, parameters(s.Job, step), parameters(j, step))
		step.Agent, step.Peer, step.Choices = name(step.Agent), name(step.Peer), slices.Clone(step.Choices)
		for i, c := range step.Choices {
			step.Choices[i].Agent = name(c.Agent)
		}
		return step
	})
}

// translate gives the values of an edited move's parameters, or nil to leave them open if it has gained one.
func translate(values []int, from, to []job.Field) (translated []int) {
	for _, f := range to {
		i := slices.IndexFunc(from, func(old job.Field) bool { return old.Name == f.Name })
		if i < 0 || i >= len(values) {
			return nil
		}
		value, fits := f.Domain.Parse(from[i].Domain.Format(values[i]))
		switch {
		case f.Domain.Kind == from[i].Domain.Kind && f.Domain.Kind != expr.Symbols:
			value = values[i]
		case !fits:
			value = math.MinInt32 // in no domain
		}
		translated = append(translated, value)
	}
	return translated
}

func property(j *job.Job, name string) (*job.Property, error) {
	if p := j.Property(name); p != nil {
		return p, nil
	}
	known := list(j.Properties, func(p *job.Property) string { return p.Name })
	return nil, &MissingError{Name: name, what: "property", hint: nearmiss.Hint(name, known)}
}

// missingFrom gives the first name in the step after s that its job lacks, or nil.
func missingFrom(s *world.State, step world.Step) *MissingError {
	agents := list(s.Agents(), func(a model.AgentID) string { return string(a) })
	moves := list(s.Job().Moves, func(m *job.Move) string { return m.Name })
	said := slices.Concat(moves, list(s.Job().Messages, func(m *job.Message) string { return m.Name }))
	for _, n := range []struct {
		what, name string
		known      []string
	}{{"agent", string(step.Agent), agents}, {"agent", string(step.Peer), agents}, {"move", step.Move, said}, {"move", step.Handler, moves}} {
		if n.name != "" && !slices.Contains(n.known, n.name) {
			return &MissingError{Name: n.name, Step: s.Len() + 1, what: n.what, hint: nearmiss.Hint(n.name, n.known)}
		}
	}
	return nil
}
