package props

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/cutoff"
	"github.com/sccheck/sccheck/internal/machine"
	"github.com/sccheck/sccheck/internal/search"
	"github.com/sccheck/sccheck/job"
)

// Without a cutoff, runs are sought with up to fewAgents, and with up to someAgents while the job stays small.
const (
	fewAgents  = 3
	someAgents = 8
	smallJob   = 100_000 // states, under symmetry
)

// decideAny searches with 1, 2, 3… agents, until each property has a run or has reached its cutoff.
func (c *checker) decideAny(ctx context.Context, all []*Outcome) error {
	j, cutoffs := c.result.Job, map[*Outcome]cutoff.Cutoff{}
	for _, o := range all {
		cutoffs[o] = cutoff.Of(j, o.Property)
	}
	open, tried := slices.Clone(all), 0
	for n := 1; len(open) > 0; n++ {
		fixed, err := j.WithAgents(n)
		if err == nil {
			err = c.explore(ctx, fixed, open)
		}
		if n > 1 && (fixed == nil || errors.Is(err, machine.ErrTooBig)) {
			c.result.Exhaustive, c.result.Stopped = false, err
		} else if err != nil {
			return err
		}
		open = slices.DeleteFunc(open, func(o *Outcome) bool {
			if o.Run != nil || c.result.Exhaustive && cutoffs[o].Agents == n {
				o.Verdict, o.Agents = o.Property.Decide(o.Run != nil), n
			}
			return o.Agents > 0
		})
		if !c.result.Exhaustive {
			break
		}
		tried = n
		if !slices.ContainsFunc(open, func(o *Outcome) bool { return cutoffs[o].Agents > 0 }) && !c.worthMore(ctx, fixed, n, open) {
			break
		}
	}
	for _, o := range open {
		why := "no cutoff applies: " + cutoffs[o].Obstacle
		if agents := cutoffs[o].Agents; agents > 0 {
			why = fmt.Sprintf("the cutoff is %d, but %s", agents, whyStopped(c.result.Stopped))
		}
		if o.Reason = why; tried > 0 {
			o.Reason = fmt.Sprintf("no run shows it%s; %s", upTo(j, tried), why)
		}
	}
	if c.result.Exhaustive {
		c.warn(upTo(j, tried)) // a cutoff is for a verdict, and more agents may enable more moves
	}
	return nil
}

func upTo(j *job.Job, n int) string {
	return fmt.Sprintf(" with roles.%s up to %d", j.AnyRole().Name, n)
}

// worthMore reports whether to look for runs with more than n agents. It sizes the job in a search of its own, so
// that no option changes the answer.
func (c *checker) worthMore(ctx context.Context, fixed *job.Job, n int, open []*Outcome) bool {
	if len(open) == 0 || n >= someAgents {
		return false
	}
	if n < fewAgents {
		return true
	}
	limits := search.Limits{Workers: c.Workers, MaxStates: smallJob}
	found, err := machine.Check(ctx, withOnly(fixed, open), machine.Options{Limits: limits, Reduce: true})
	return err == nil && found.Exhaustive && found.States <= smallJob
}
