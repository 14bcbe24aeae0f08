// Package plain is a breadth-first search of package world with no cleverness in it, to test the fast one against.
// It shares no code with that.
package plain

import (
	"errors"

	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// ErrBudget says that a job has more states than the search may visit.
var ErrBudget = errors.New("too many states")

// Runs has the end of a shortest run that shows each property, by name. Those that no run shows are absent.
type Runs map[string]*world.State

// Search takes two states for one if they have the same [world.State.Key].
func Search(j *job.Job, budget int) (Runs, error) {
	seen := map[string]bool{}
	return search(j, budget, func(s *world.State) bool { return addNew(seen, s.Key()) })
}

// SearchHistories takes two states for one only if each agent has been through the same steps at the same times. It
// needs far more states than [Search], but knows nothing of which parts of a state matter.
func SearchHistories(j *job.Job, budget int) (Runs, error) {
	seen, h, limit := map[string]bool{}, newHistories(), horizon(j)
	return search(j, budget, func(s *world.State) bool { return idle(s) <= limit && addNew(seen, h.key(s)) })
}

func addNew(seen map[string]bool, key string) bool {
	known := seen[key]
	seen[key] = true
	return !known
}

func search(j *job.Job, budget int, isNew func(*world.State) bool) (Runs, error) {
	start, err := world.Start(j)
	if err != nil {
		return nil, err
	}
	runs := Runs{}
	var queue []*world.State
	visit := func(s *world.State) {
		for _, p := range j.Properties {
			if runs[p.Name] == nil && s.Shows(p) {
				runs[p.Name] = s
			}
		}
		if isNew(s) {
			queue = append(queue, s)
		}
	}
	visit(start)
	for i := 0; i < len(queue) && len(runs) < len(j.Properties); i++ {
		if len(queue) > budget {
			return nil, ErrBudget
		}
		for next := range queue[i].Successors() {
			visit(next)
		}
	}
	return runs, nil
}
