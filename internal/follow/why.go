package follow

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/explain"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// Objection is why an output cannot come next.
type Objection struct {
	Fit      *Fit   // that comes closest to allowing it
	Reason   string // one or more clauses, about that fit
	Overflow bool   // a move that can make the output has overflowed
}

// closeness ranks the reasons against an output. The lowest tells most.
type closeness uint8

const (
	otherValues closeness = iota
	otherPlace            // it goes to another agent, or later in its step
	overflows
	somethingFirst
	notSent // the move is enabled, and does not make it
	blocked
	notTriggered
	noMove
)

type reason struct {
	closeness
	text string
}

// The most fits that are looked at, and reasons that are given.
const mostExamined, mostReasons = 2000, 3

// Object says why no fit of a closed set allows an output. Its error is that of the context.
func (f *Follower) Object(ctx context.Context, closed Set, seen Output) (Objection, error) {
	var closest *Fit
	var best []reason
	for _, fit := range closed[:min(len(closed), mostExamined)] {
		reasons := f.reasons(ctx, fit, seen)
		if err := ctx.Err(); err != nil {
			return Objection{}, err
		}
		if closest == nil || reasons[0].closeness < best[0].closeness {
			closest, best = fit, reasons
		}
	}
	var texts []string
	for _, r := range best {
		if len(texts) < mostReasons && !slices.Contains(texts, r.text) && (r.closeness <= blocked || best[0].closeness > blocked) {
			texts = append(texts, r.text)
		}
	}
	return Objection{Fit: closest, Reason: strings.Join(texts, "; "), Overflow: best[0].closeness == overflows}, nil
}

// reasons gives at least one, the closest first.
func (f *Follower) reasons(ctx context.Context, fit *Fit, seen Output) []reason {
	e := fit.State.Event()
	if fit.Overflowed() && e.Step.Agent == seen.From && f.makes(e.Move, seen) {
		o := e.Overflow
		text := fmt.Sprintf("%s would overflow: `%s` gives %d, which is outside %s, the domain of %s", e.Move.Name, o.Expr, o.Value, o.Domain, o.Name)
		return []reason{{overflows, text}}
	}
	if fit.Overflowed() {
		return []reason{{noMove, "the run has stopped at a value out of range"}}
	}
	if near, found := f.nearMiss(ctx, fit, seen); found {
		return []reason{near}
	}
	var reasons []reason
	if i := slices.IndexFunc(fit.Unseen, func(o Output) bool { return o.From == seen.From }); i >= 0 {
		first := fit.Unseen[i]
		reasons = append(reasons, reason{somethingFirst, fmt.Sprintf("%s to %s must come first", first.Label(), first.To)})
	}
	for _, m := range fit.State.Job().Moves {
		if m.By == fit.State.Role(seen.From) && f.makes(m, seen) {
			reasons = append(reasons, f.against(fit, m, seen)...)
		}
	}
	if len(reasons) == 0 {
		return []reason{{noMove, "no move of the job sends it"}}
	}
	slices.SortStableFunc(reasons, func(a, b reason) int { return cmp.Compare(a.closeness, b.closeness) })
	return reasons
}

// nearMiss finds the same message among what the agent can send, with other values, another addressee or not first.
func (f *Follower) nearMiss(ctx context.Context, fit *Fit, seen Output) (near reason, found bool) {
	var others []string
	near.closeness = noMove
	for _, outputs := range f.prospects(ctx, fit, seen.From) {
		for _, o := range outputs {
			first := outputs[firstTo(outputs, o)]
			switch {
			case o.Kind != seen.Kind || o.Name != seen.Name || o.From != seen.From:
			case o.Same(seen) && !first.Same(seen):
				near = reason{otherPlace, fmt.Sprintf("%s must come first", first.Label())}
			case o.To == seen.To && !o.Same(seen) && !slices.Contains(others, o.Label()):
				others = append(others, o.Label())
			case o.To != seen.To && slices.Equal(o.Values, seen.Values) && !f.chosenFreely(seen):
				near = reason{otherPlace, fmt.Sprintf("the job sends that to %s here", o.To)}
			}
		}
	}
	if len(others) > 0 && !f.chosenFreely(seen) {
		return reason{otherValues, "the job sends " + Alternatives(others) + " here"}, true
	}
	return near, near.closeness != noMove
}

// chosenFreely reports whether a move could choose the output's values, so that its guard says more than a near miss.
func (f *Follower) chosenFreely(o Output) bool {
	return slices.ContainsFunc(f.program.Job.Moves, func(m *job.Move) bool {
		return !m.IsHandler() && (m.Name == o.Name || f.parameters(m, o) != nil)
	})
}

// prospects lists the outputs of each step that the agent's next output could be from.
func (f *Follower) prospects(ctx context.Context, fit *Fit, agent model.AgentID) [][]Output {
	if fit.Owes(agent) {
		return [][]Output{fit.Unseen}
	}
	var all [][]Output
	for _, outputs := range f.freeSteps(ctx, fit, func(opening world.Step) bool { return opening.Agent == agent }) {
		if len(outputs) > 0 {
			all = append(all, outputs)
		}
	}
	return all
}

// against says what keeps a move from making the output, for each way in which it might be made.
func (f *Follower) against(fit *Fit, m *job.Move, seen Output) (reasons []reason) {
	named := func(text string) string {
		if m.Name == seen.Name {
			return text
		}
		return fmt.Sprintf("%s sends it, but %s", m.Name, text)
	}
	for _, c := range f.chances(fit, m, seen) {
		obstacle := c.state.Obstacle(c.step)
		conditions := f.conditionsOf(m, seen)
		switch {
		case obstacle != nil:
			reasons = append(reasons, reason{blocked, named(f.obstacleWords(obstacle))})
		case fit.Owes(seen.From):
		case len(conditions) > 0:
			reasons = append(reasons, reason{notSent, fmt.Sprintf("%s sends it only as `%s` says", m.Name, conditions[0])})
		case m.IsHandler():
			reasons = append(reasons, reason{notTriggered, named("only in the step that starts that handler")})
		default:
			reasons = append(reasons, reason{notSent, named("not in that way")})
		}
	}
	switch {
	case len(reasons) > 0 || !m.IsHandler():
		return reasons
	case m.OnRestart:
		return []reason{{notTriggered, fmt.Sprintf("%s sends it only at a restart", m.Name)}}
	}
	return []reason{{notTriggered, fmt.Sprintf("%s sends it only when %s arrives", m.Name, m.On.Name)}}
}

var citedSteps = regexp.MustCompile(` \([^()]*\bsteps? \d[^()]*\)`)

func (f *Follower) obstacleWords(o *world.Obstacle) string {
	switch {
	case o.Kind == world.NoReferent:
		return o.String()
	case f.rules.Share: // the steps may be those of another run
		return citedSteps.ReplaceAllString(explain.Obstacle(o), "")
	}
	return explain.Obstacle(o)
}
