package world

import (
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
)

// askedAgent finds the agent of a crash or a restart.
func (t *transition) askedAgent() (*agent, *Obstacle) {
	a := t.to.cast.byID[t.asked.Agent]
	switch {
	case a == nil:
		return nil, malformed("the job has no agent %q", t.asked.Agent)
	case a.role.Crash == nil:
		return nil, malformed("the job does not let %s crash", a.role.Name)
	}
	t.to.event.Step.Agent = a.id
	return a, nil
}

func (t *transition) crash() *Obstacle {
	a, obstacle := t.askedAgent()
	switch {
	case obstacle != nil:
		return obstacle
	case t.to.locals[a.index].down:
		return &Obstacle{Kind: AgentDown, Agent: a.id}
	case !t.to.canCrash(a):
		return &Obstacle{Kind: BudgetUsedUp, Agent: a.id, detail: "crashes." + a.role.Name + ".times"}
	}
	t.to.crashes = slices.Clone(t.to.crashes)
	t.to.crashes[a.roleIndex]++
	l := t.local(a)
	l.down, l.downSince = true, t.to.tick
	for _, v := range a.role.Crash.Variables {
		t.reset(a, v)
	}
	for _, peer := range a.peers {
		t.forgetCopies(a, t.to.cast.byID[peer])
	}
	return nil
}

func (t *transition) reset(a *agent, v *job.Variable) {
	cells := t.table(a, slices.Index(t.to.Job().Variables, v))
	for i, value := range cells {
		if value != v.Start {
			index := expr.Combination(v.Index, i, make([]int, len(v.Index)))
			t.to.event.Changes = append(t.to.event.Changes, Change{Variable: v, Index: index, From: value, To: v.Start})
			cells[i] = v.Start
		}
	}
}

func (t *transition) forgetCopies(a, peer *agent) {
	lost := func(c model.SocialCommitment) bool {
		return slices.Contains(a.role.Crash.Commitments, t.to.Commitment(c))
	}
	before := len(t.to.event.Forgotten)
	for _, sc := range t.to.record(a, peer).Image.Commitments {
		if lost(sc.Commitment) {
			t.to.event.Forgotten = append(t.to.event.Forgotten, sc)
		}
	}
	if len(t.to.event.Forgotten) > before {
		record := t.record(a, peer)
		*record = record.Forget(lost)
	}
}

func (t *transition) restart() *Obstacle {
	a, obstacle := t.askedAgent()
	switch {
	case obstacle != nil:
		return obstacle
	case !t.to.willRestart(a):
		return &Obstacle{Kind: NoRestart, Agent: a.id}
	}
	t.local(a).down = false
	for _, handler := range t.to.cast.restarts[a.roleIndex] {
		t.handlers = append(t.handlers, turn{handler, a, nil})
	}
	return nil
}

func (s *State) canCrash(a *agent) bool {
	return a.role.Crash != nil && !s.locals[a.index].down && s.crashes[a.roleIndex] < a.role.Crash.Times
}

func (s *State) willRestart(a *agent) bool { return s.locals[a.index].down && !a.role.Crash.Forever }

func (s *State) crashSteps() []Step {
	var steps []Step
	for a := range s.cast.everyone() {
		switch {
		case s.canCrash(a):
			steps = append(steps, Step{Kind: Crash, Agent: a.id})
		case s.willRestart(a):
			steps = append(steps, Step{Kind: Restart, Agent: a.id})
		}
	}
	return steps
}
