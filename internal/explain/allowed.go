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
// date. Failing that, it shows the guard of the move behind the step, and that of the move behind the fact before.
func (t *teller) allowed(step int, facts []fact) {
	defer t.mark(step)
	for _, s := range slices.Backward(t.states[1 : step+1]) {
		if e := s.Event(); (e.Step.Kind == world.Say || e.Step.Kind == world.Do) && t.outOfDate(e) {
			return
		}
	}
	if step == 0 || len(t.told) > 0 {
		return
	}
	if p := t.event(step).Packet; p != nil && p.Kind == pfp.Said {
		if at := t.arrivals(p.Utterance); slices.Index(at, step) > 0 {
			t.say("%s.", t.repeated(p.Utterance))
			return
		}
	}
	last := t.behind(step)
	if t.repeatAnswered(last.Number) {
		return
	}
	if before := t.lastChange(where(facts, func(f fact) bool { return t.lastChange([]fact{f}) < step })); before > 0 {
		if e := t.behind(before); e.Step.Kind != world.Tick && len(t.guard(e).facts) > 0 {
			t.guardHeld(e)
		}
	}
	if last.Step.Kind != world.Tick {
		t.guardHeld(last)
	}
}

// premature tells of the move behind a step, or of a proposal that it answers, if that rested on an outdated record.
func (t *teller) premature(step int) {
	if step == 0 || len(t.told) > 0 {
		return
	}
	moves := []world.Event{t.behind(step)}
	for _, p := range where(t.replies, func(p *reply) bool { return p.said.step == moves[0].Number }) {
		moves = append(moves, t.event(p.said.referent().proposal.Time.Step))
	}
	for _, e := range moves {
		if e.Step.Kind == world.Tick || t.outOfDate(e) {
			return
		}
	}
}

// behind is the move that a step makes, or whose utterance it is about. A tick stands for itself.
func (r *run) behind(step int) world.Event {
	if p := r.event(step).Packet; p != nil {
		step = p.Utterance.Time.Step
	}
	return r.event(step)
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

func (r *run) could(e world.Event) string {
	made := turn{r.end.Job().Move(e.Step.Move), e.Step.Agent, e.Step.Peer}
	return fmt.Sprintf("In step %d, %s could %s", e.Number, e.Step.Agent, r.making(made))
}

func (t *teller) guardHeld(e world.Event) {
	if clauses := t.clauses(t.guard(e)); clauses != "" {
		t.say("%s: its guard asks only for %s, and %s.", t.could(e), code(t.end.Job().Move(e.Step.Move).When), clauses)
	} else {
		t.say("%s: no guard holds that move back.", t.could(e))
	}
}

// outOfDate tells of a move whose guard rested on a fact that the agent's peer had already spoken against.
func (t *teller) outOfDate(e world.Event) bool {
	ev := t.guard(e)
	for _, f := range ev.facts {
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
		// Of the rest of the guard, what had changed about the same peer shows how the agent came to be misled.
		grounds := where(ev.facts, func(g fact) bool { return g == f || g.other == f.other && len(t.changed(g.query, ev.state)) > 0 })
		t.say("%s, because %s.", t.could(e), t.join(t.describe(grounds, ev.state), ev.state))
		t.say("But %s's %s %s.", f.other, cite(news), fate)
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
