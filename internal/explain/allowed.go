package explain

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/expr"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/model"
	"github.com/sccheck/sccheck/pfp"
	"github.com/sccheck/sccheck/world"
)

// allowed says why the job let a harmful step happen. The usual reason is a guard that read a record which was out of
// date; failing that, it shows the guard of the move behind the step.
func (t *teller) allowed(step int) {
	defer t.mark(step)
	for _, e := range slices.Backward(t.events[:step]) {
		if (e.Step.Kind == world.Say || e.Step.Kind == world.Do) && t.outOfDate(e) {
			return
		}
	}
	if step == 0 || len(t.told) > 0 {
		return
	}
	e := t.event(step)
	if e.Packet != nil {
		if at := t.arrivals(e.Packet.Utterance); len(at) > 1 && at[0] < step {
			t.say("%s.", t.repeated(e.Packet.Utterance))
			return
		}
		e = t.event(e.Packet.Utterance.Time.Step)
	}
	if e.Step.Kind != world.Tick && !t.repeatAnswered(e.Number) {
		t.guardHeld(e)
	}
}

// repeatAnswered tells of a proposal that was answered in a step after it had arrived more than once.
func (t *teller) repeatAnswered(step int) bool {
	for _, a := range where(t.acts, func(a *act) bool { return a.step == step && a.speaking() }) {
		if proposal := a.referent().proposal; len(where(a.proposals(), func(p pfp.Proposal) bool { return p.Utterance == proposal })) > 1 {
			t.say("%s, and counted as a new proposal each time.", t.repeated(proposal))
			t.mark(t.arrivals(proposal)[1])
			return true
		}
	}
	return false
}

func (r *run) guard(e world.Event) *evidence {
	return gather(r.states[e.Number-1], r.end.Job().Move(e.Step.Move).When, e.Step.Agent, e.Step.Peer)
}

func (t *teller) guardHeld(e world.Event) {
	move := t.end.Job().Move(e.Step.Move)
	opening := fmt.Sprintf("%s could %s in step %d", e.Step.Agent, t.making(turn{move, e.Step.Agent, e.Step.Peer}), e.Number)
	if clauses := t.clauses(t.guard(e)); clauses != "" {
		t.say("%s, since its guard asks only for %s, and at that point %s.", opening, code(move.When), clauses)
	} else {
		t.say("%s, since no guard holds that move back.", opening)
	}
}

// outOfDate tells of a move whose guard rested on a fact that the agent's peer had already spoken against.
func (t *teller) outOfDate(e world.Event) bool {
	for _, f := range t.guard(e).facts {
		news := t.unheard(f, e.Number)
		if news == nil {
			continue
		}
		fate := "was still on its way"
		if lost := t.loss(news); lost > 0 && lost < e.Number {
			fate = "had been lost in " + steps(lost)
		} else if at := t.arrivals(news); len(at) > 0 && at[0] < e.Number || t.end.Job().Network.Order == job.Sync {
			fate = "had not been acted on"
		}
		move := turn{t.end.Job().Move(e.Step.Move), e.Step.Agent, e.Step.Peer}
		t.say("In step %d, %s could %s because %s. But %s's %s %s.",
			e.Number, e.Step.Agent, t.making(move), t.clause(f.query, t.states[e.Number-1]), f.other, cite(news), fate)
		t.mark(e.Number)
		return true
	}
	return false
}

// unheard finds an utterance, said before a step but with no effect on the holder by then, that tells against a fact.
func (r *run) unheard(f fact, step int) *model.Utterance {
	if f.fn == expr.Received && f.lean != high {
		record := r.states[step-1].Record(f.holder, f.other)
		return first(r.states[step-1].Record(f.other, f.holder).Image.Witnessed, func(u *model.Utterance) bool {
			return u.SpeechAct.Label == r.subject(f.query) && !record.Image.Has(u)
		})
	}
	for _, p := range r.replies {
		push, taken := lean(r.push(p, f.query)), slices.ContainsFunc(p.takes(), func(a *act) bool { return a.step < step })
		if p.said.agent == f.other && p.said.step < step && !taken && push != exact && push != f.lean {
			return p.said.Utterance
		}
	}
	return nil
}
