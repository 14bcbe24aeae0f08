package simulate

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// budget is how much a job gets by default. Its counts stand in for time, which would differ between machines.
type budget struct {
	steps   int // of random runs
	forced  int // further steps, along a path that offers no choice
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
		if !m.IsHandler() {
			cost += turns(m) * (1 + reads(j, m.When)/6)
		}
	}
	for _, p := range j.Properties {
		n := reads(j, p.Body) + reads(j, p.Eventually)
		for _, name := range p.For {
			n = forEach(j, name, n)
		}
		cost += n / 6
	}
	stepCost := baseCost + allTurns(j)/4
	return budget{
		steps:   max(smallWork/cost, min(fewSteps, largeWork/cost), 1),
		forced:  largeWork / 2 / cost,
		listing: cost / stepCost,
		cutting: largeWork / 2 / stepCost,
	}
}

// turns counts the agents and peers that a move has.
func turns(m *job.Move) int {
	if m.To == nil {
		return m.By.Count
	}
	return m.By.Count * m.To.Count
}

func allTurns(j *job.Job) int {
	n := 0
	for _, m := range j.Moves {
		n += turns(m)
	}
	return n
}

// reads counts the queries and cells that an expression evaluates.
func reads(j *job.Job, e expr.Expr) int {
	if e == nil {
		return 0
	}
	n := 0
	for _, part := range expr.Parts(e) {
		n += reads(j, part)
	}
	switch e := e.(type) {
	case *expr.Query, *expr.Cell:
		return n + 1
	case *expr.Quantifier:
		return forEach(j, e.Var, n)
	}
	return n
}

// forEach multiplies by the values of a bound name, up to a number that no budget reaches.
func forEach(j *job.Job, name expr.Name, n int) int {
	if name.Role == expr.NoRole {
		return min(name.Values.Size()*n, 6*largeWork)
	}
	return min(j.Roles[name.Role].Count*n, 6*largeWork)
}

// weight is what the last step cost, in steps of a short conversation.
func weight(s *world.State) int {
	step := s.Event().Step
	r := s.Record(step.Agent, step.Peer)
	return rereading(len(r.Proposals)+len(r.Replies)) + len(r.Image.Commitments)/32
}

// rereading rises steeply at first, to keep runs from going round a conversation. From then on it follows the cost of
// a reply, for which the literal model goes through the record's proposals.
func rereading(entries int) int { return 1 + min(entries*entries/40, 10+entries/32) }

// tickCost is in sixteenths of a step. A tick is cheap, unless it has to try the moves that could forbid it.
func tickCost(s *world.State) int {
	urgent := func(m *job.Move) bool { return m.Urgency == job.Timely || m.Urgency == job.Immediate }
	if !slices.ContainsFunc(s.Job().Moves, urgent) {
		return 1
	}
	longest := 0
	for _, pair := range s.Pairs() {
		for side := range pair.Records {
			longest = max(longest, len(pair.Records[side].Proposals)+len(pair.Records[side].Replies))
		}
	}
	return 8 * rereading(longest)
}

// Longest is a number of steps that lets nearly every run come to its end, unless the job's moves have many `times`.
func Longest(j *job.Job) int {
	ticks := max(0, int(j.Network.Delay))
	for _, m := range j.Messages {
		for _, token := range m.Say {
			if token.Proposal != nil {
				ticks += max(0, int(token.Proposal.Until))
			}
		}
		said, _ := j.AgeLimitOf(m.From, m.Name)
		heard, _ := j.AgeLimitOf(m.To, m.Name)
		ticks += max(said, heard)
	}
	for _, m := range j.Moves {
		if age, read := j.AgeLimit(m.By, m); read && m.Message == nil {
			ticks += age
		}
	}
	for _, c := range j.Commitments {
		ticks += max(0, int(c.Terms.Within))
	}
	for _, r := range j.Roles {
		if r.Crash != nil {
			ticks += max(0, int(r.Crash.Down))
		}
	}
	for _, p := range j.Properties {
		ticks += max(0, int(p.Within))
	}
	return 200 + 6*allTurns(j) + 2*ticks
}
