package machine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/world"
)

func (c *checker) rebuildRuns(ctx context.Context, m *Machine, found *search.Result) error {
	if len(m.stillOpen(found)) == len(m.Goals) {
		return nil
	}
	o := m.options
	o.traced, o.carry = true, false
	traced, err := compile(m.Job, o)
	if err != nil {
		return err
	}
	for goal, p := range m.Job.Properties {
		if found.Paths[goal] == nil {
			continue
		}
		c.result.Runs[p], err = traced.steps(context.WithoutCancel(ctx), goal, found.Paths[goal])
		if err != nil && !errors.Is(err, ErrTooBig) {
			err = fmt.Errorf("internal error, please report it with the job: the run found for %s: %w", p.Name, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// steps rebuilds the run along a path that the search found to a goal.
//
// The path goes through canonical forms, and the run must keep its names. So it carries the permutation that turns the
// run's state into the path's.
func (m *Machine) steps(ctx context.Context, goal int, path search.Path) ([]world.Step, error) {
	steps := make([]world.Step, 0, len(path))
	c := m.Start()
	renaming, _ := c.rename(lists.UpTo(m.Sorts.Elements))
	follow := func(fits func(next *Cursor) bool) error {
		var next *Cursor
		err := c.each(func(t Transition) {
			if next == nil && fits(t.To) {
				steps, next = append(steps, t.Step), t.To
			}
		})
		if err == nil && next == nil {
			err = errors.New("a path of the search cannot be followed")
		}
		c = next
		return errors.Join(err, ctx.Err())
	}
	for _, want := range path[1:] {
		err := follow(func(next *Cursor) bool {
			if next.state == nil {
				return false
			}
			longer, hash := next.rename(renaming)
			if hash == want {
				renaming = longer
			}
			return hash == want
		})
		if err != nil {
			return nil, err
		}
	}
	if fault := m.Goals[goal].Fault; fault != 0 {
		c.key.faults = 0
		if err := follow(func(next *Cursor) bool { return next.key.faults&fault != 0 }); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// rename permutes the state and then brings it to its canonical form. It gives the whole permutation, and the hash.
func (c *Cursor) rename(first []int) (whole []int, hash uint64) {
	s := c.w.sorter
	if s == nil {
		return nil, c.key.hash
	}
	renamed := slices.Clone(s.Permute(c.state, first))
	c.w.hashNodes(renamed)
	hash = c.w.hash(c.w.canonical(renamed))
	second := s.Permutation()
	return lists.Map(first, func(e int) int { return second[e] }), hash
}
