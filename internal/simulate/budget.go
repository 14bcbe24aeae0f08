package simulate

import (
	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
)

// budget is how much a job gets by default. Its counts stand in for time, which would differ between machines.
type budget struct {
	steps   int // of random runs
	listing int // what it costs to list the possible steps, in steps taken
	cutting int // the most steps to spend on cutting one property's runs
}

// In these units a step of the smallest job costs baseCost.
const (
	baseCost  = 60
	smallWork = 2_400_000  // about half a second
	largeWork = 20_000_000 // a large job may take this much, to make fewSteps
	fewSteps  = 10_000
)

func budgetFor(j *job.Job) budget {
	cost := baseCost
	for _, m := range j.Moves {
		cost += m.By.Count * m.To.Count * (1 + queries(j, m.When)/6)
	}
	for _, p := range j.Properties {
		cost += (queries(j, p.Body) + queries(j, p.Eventually)) / 6
	}
	stepCost := baseCost + turns(j)/4
	return budget{
		steps:   max(smallWork/cost, min(fewSteps, largeWork/cost), 1),
		listing: cost / stepCost,
		cutting: largeWork / 2 / stepCost,
	}
}

// turns counts the moves of a job, once for each agent and peer.
func turns(j *job.Job) int {
	n := 0
	for _, m := range j.Moves {
		n += m.By.Count * m.To.Count
	}
	return n
}

// queries counts the reads of a record that an expression makes, up to a number that no budget reaches.
func queries(j *job.Job, e expr.Expr) int {
	switch e := e.(type) {
	case *expr.Query:
		return 1
	case *expr.Not:
		return queries(j, e.X)
	case *expr.Binary:
		return queries(j, e.X) + queries(j, e.Y)
	case *expr.Quantifier:
		return min(j.Roles[e.Var.Role].Count*(queries(j, e.If)+queries(j, e.Body)), 6*largeWork)
	}
	return 0
}

// Longest is a number of steps that lets nearly every run of the job come to its end.
func Longest(j *job.Job) int {
	ticks := max(0, int(j.Network.Delay))
	for _, m := range j.Moves {
		for _, token := range m.Say {
			if token.Proposal != nil {
				ticks += int(token.Proposal.Until)
			}
		}
		age, _ := j.AgeLimit(m.By, m)
		heard, _ := j.AgeLimit(m.To, m)
		ticks += max(age, heard)
	}
	return 200 + 6*turns(j) + 2*ticks
}
