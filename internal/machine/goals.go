package machine

import (
	"github.com/sccheck/sccheck/internal/machine/pair"
	"github.com/sccheck/sccheck/job"
	papers "github.com/sccheck/sccheck/model"
)

func (g *grounder) addGoals() {
	for index, p := range g.Job.Properties {
		g.scope = scope{}
		goal := goal{always: zero, atEnd: zero, atEase: zero, trigger: zero}
		switch p.Kind {
		case job.SharedState:
			goal.always = g.inSomePair(pair.Unshared)
		case job.SameCommitments:
			goal.always = g.inSomePair(pair.Unequal)
		case job.Aligned:
			goal.atEase = all(g.quiet(), g.misaligned())
		case job.Consent:
			goal.fault = unconsented
		case job.SoundReplies:
			goal.fault = unsound
		case job.Handled:
			goal.fault = unhandled
		case job.Assertions:
			goal.fault = falseAssert
		case job.InRange:
			goal.fault = overflow
		case job.Always:
			goal.always = not(g.value(p.Body))
		case job.Never, job.Possible:
			goal.always = nonzero(g.value(p.Body))
		case job.Finally:
			goal.atEnd = not(g.value(p.Body))
		case job.Whenever:
			g.monitor(index, p, &goal)
		default:
			panic(unknown(p.Kind))
		}
		g.goals = append(g.goals, goal)
	}
}

// inSomePair is true when a fact is, of a pair whose agents are both up.
func (g *grounder) inSomePair(kind pair.FactKind) *term {
	return some(each(g.pairs, func(p *agentPair) *term {
		return all(g.fact(p, pair.Fact{Kind: kind}, 1).term, not(g.down(p.agents[0])), not(g.down(p.agents[1])))
	})...)
}

// misaligned is true when a creditor expects more than its debtor admits.
func (g *grounder) misaligned() *term {
	owed := func(it instance) *term { // rank 1 or 2
		return all(g.copies(it, pair.Accepted, 1), not(g.inCondition(it, papers.Performed)))
	}
	due := func(it instance) *term { // rank 2
		return all(owed(it), some(g.inCondition(it, papers.Failed), g.isDetached(it)))
	}
	var cases []*term
	for index, c := range g.Job.Commitments {
		for _, it := range g.instances(index, c.Creditor) {
			more := some(all(owed(it), not(owed(it.mirror()))), all(due(it), not(due(it.mirror()))))
			cases = append(cases, all(not(g.down(it.holder)), not(g.down(it.other)), more))
		}
	}
	return some(cases...)
}

// monitor follows a `whenever`. Each binding has a cell that is set while it waits, and counts ticks if it is timed.
func (g *grounder) monitor(index int, p *job.Property, goal *goal) {
	domains := each(p.For, g.domainOf)
	axes := make([]*axis, len(domains))
	for i, d := range domains {
		axes[i] = g.sorts.axis(site{propertyBinding, index, i}, d)
	}
	var triggers, waiting, late []*term
	for values := range g.combinations(domains, nil) {
		g.bound = values
		trigger, response := nonzero(g.value(p.Body)), nonzero(g.value(p.Eventually))
		triggers = append(triggers, trigger)
		if !p.Timed && some(trigger, response) == one {
			// The trigger is true wherever the response is not, so the state itself says whether the binding waits.
			waiting = append(waiting, not(response))
			continue
		}
		size := 2 + truth(p.Timed)*(int(p.Within)+1)
		c := g.cell(g.family(familyKey{kind: pending, subject: index}, size, axes...), positionsOf(domains, values)...)
		update := either(response, []effect{set(c, zero)}, when(all(not(c.term), trigger), set(c, one)))
		g.upkeep = append(g.upkeep, upkeep{cellsOf(trigger, response), update, true})
		waiting = append(waiting, c.term)
		if p.Timed {
			late = append(late, is(c.term, size-1))
		}
	}
	goal.trigger, goal.atEnd, goal.always = some(triggers...), some(waiting...), some(late...)
}
