// Package plain is a breadth-first search of package world with no cleverness in it, to test the fast one against.
// It shares no code with that.
package plain

import (
	"errors"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/world"
)

// ErrBudget says that a job has more states than the search may visit.
var ErrBudget = errors.New("too many states")

// Search gives the length of a shortest run that shows each property, by name. Those that no run shows are absent.
func Search(j *job.Job, budget int) (map[string]int, error) {
	start, err := world.Start(j)
	if err != nil {
		return nil, err
	}
	type visit struct {
		key  string
		idle model.Tick
	}
	shortest, seen, limit := map[string]int{}, map[visit]bool{}, Horizon(j)
	for queue := []*world.State{start}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		for _, p := range j.Properties {
			if _, found := shortest[p.Name]; !found && s.Shows(p) {
				shortest[p.Name] = s.Len()
			}
		}
		if len(shortest) == len(j.Properties) {
			break
		}
		if len(seen) > budget {
			return nil, ErrBudget
		}
		for _, step := range s.Steps() {
			next, err := s.Apply(step)
			if err != nil {
				return nil, err
			}
			if v := (visit{Key(next), idle(next)}); v.idle <= limit && !seen[v] {
				seen[v], queue = true, append(queue, next)
			}
		}
	}
	return shortest, nil
}

// idle is the number of ticks in a row that end a run.
func idle(s *world.State) (n model.Tick) {
	for ; s.Len() > 0 && s.Event().Step.Kind == world.Tick; s = s.Previous() {
		n++
	}
	return n
}

// Horizon is a number of ticks in a row after which one more changes nothing that a job can read.
func Horizon(j *job.Job) model.Tick {
	var window, age model.Tick
	slowest, fastest := j.Roles[0].Clock, j.Roles[0].Clock
	for _, r := range j.Roles {
		slowest, fastest = min(slowest, r.Clock), max(fastest, r.Clock)
		for _, m := range j.Moves {
			limit, _ := j.AgeLimit(r, m)
			age = max(age, model.Tick(limit))
		}
	}
	for _, m := range j.Moves {
		for _, token := range m.Say {
			if token.Proposal != nil {
				window = max(window, token.Proposal.Until)
			}
		}
	}
	return window + fastest - slowest + age + max(j.Network.Delay, 0) + 1
}
