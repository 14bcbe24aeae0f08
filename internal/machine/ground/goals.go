package ground

import (
	"github.com/sccheck/sccheck/internal/machine/cell"
	"github.com/sccheck/sccheck/internal/machine/lists"
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/internal/machine/sorts"
	"github.com/sccheck/sccheck/internal/machine/term"
	"github.com/sccheck/sccheck/job"
	papers "github.com/sccheck/sccheck/model"
)

func (g *grounder) addGoals() {
	for index, p := range g.Job.Properties {
		g.scope = scope{}
		goal := Goal{Always: term.Zero, AtEnd: term.Zero, AtEase: term.Zero, Trigger: term.Zero}
		switch p.Kind {
		case job.SharedState:
			goal.Always = g.inSomePair(pair.Unshared)
		case job.SameCommitments:
			goal.Always = g.inSomePair(pair.Unequal)
		case job.Aligned:
			goal.AtEase = term.All(g.quiet(), g.misaligned())
		case job.Consent:
			goal.Fault = unconsented
		case job.SoundReplies:
			goal.Fault = unsound
		case job.Handled:
			goal.Fault = Unhandled
		case job.Assertions:
			goal.Fault = falseAssert
		case job.InRange:
			goal.Fault = Overflow
		case job.Always:
			goal.Always = term.Not(g.value(p.Body))
		case job.Never, job.Possible:
			goal.Always = term.Nonzero(g.value(p.Body))
		case job.Finally:
			goal.AtEnd = term.Not(g.value(p.Body))
		case job.Whenever:
			g.monitor(index, p, &goal)
		default:
			panic(term.Unknown(p.Kind))
		}
		g.Goals = append(g.Goals, goal)
	}
}

// inSomePair is true when a fact is, of a pair whose agents are both up.
func (g *grounder) inSomePair(kind pair.FactKind) *term.Term {
	return term.Some(lists.Map(g.Pairs, func(p *Pair) *term.Term {
		return term.All(term.Read(g.fact(p, pair.Fact{Kind: kind}, 1)), term.Not(g.down(p.Agents[0])), term.Not(g.down(p.Agents[1])))
	})...)
}

// misaligned is true when a creditor expects more than its debtor admits.
func (g *grounder) misaligned() *term.Term {
	owed := func(it instance) *term.Term { // rank 1 or 2
		return term.All(g.copies(it, pair.Accepted, 1), term.Not(g.inCondition(it, papers.Performed)))
	}
	due := func(it instance) *term.Term { // rank 2
		return term.All(owed(it), term.Some(g.inCondition(it, papers.Failed), g.isDetached(it)))
	}
	var cases []*term.Term
	for index, c := range g.Job.Commitments {
		for _, it := range g.instances(index, c.Creditor) {
			more := term.Some(term.All(owed(it), term.Not(owed(it.mirror()))), term.All(due(it), term.Not(due(it.mirror()))))
			cases = append(cases, term.All(term.Not(g.down(it.holder)), term.Not(g.down(it.other)), more))
		}
	}
	return term.Some(cases...)
}

// monitor follows a `whenever`. Each binding has a cell that is set while it waits, and counts ticks if it is timed.
func (g *grounder) monitor(index int, p *job.Property, goal *Goal) {
	domains := lists.Map(p.For, g.domainOf)
	axes := make([]*sorts.Axis, len(domains))
	for i, d := range domains {
		axes[i] = g.Sorts.AxisAt(sorts.Site{Kind: sorts.PropertyBinding, Subject: index, Index: i}, d)
	}
	var triggers, waiting, late []*term.Term
	for values := range g.combinations(domains, nil) {
		g.bound = values
		trigger, response := term.Nonzero(g.value(p.Body)), term.Nonzero(g.value(p.Eventually))
		triggers = append(triggers, trigger)
		if !p.Timed && term.Some(trigger, response) == term.One {
			// The trigger is true wherever the response is not, so the state itself says whether the binding waits.
			waiting = append(waiting, term.Not(response))
			continue
		}
		size := 2 + term.Truth(p.Timed)*(int(p.Within)+1)
		c := g.Cell(g.Family(cell.Key{Kind: cell.Pending, Subject: index}, size, axes...), positionsOf(domains, values)...)
		update := Either(response, []Effect{Set(c, term.Zero)}, When(term.All(term.Not(term.Read(c)), trigger), Set(c, term.One)))
		g.Upkeep = append(g.Upkeep, Upkeep{term.CellsOf(trigger, response), update, true})
		waiting = append(waiting, term.Read(c))
		if p.Timed {
			late = append(late, term.Is(term.Read(c), size-1))
		}
	}
	goal.Trigger, goal.AtEnd, goal.Always = term.Some(triggers...), term.Some(waiting...), term.Some(late...)
}
