package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/internal/culprit"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/world"
)

// crash says between which of its moves an agent crashed, and what that cost.
func (t *teller) crash(c culprit.Culprit) string {
	step := c.At
	e, outage := t.event(step), culprit.OutageOf(t.states, step)
	agent := e.Step.Agent
	text, between := fmt.Sprintf("%s crashed in step %d", agent, step), ", "
	for _, s := range slices.Backward(t.states[1:step]) {
		if before := s.Event(); before.Step.Agent == agent && before.Move != nil {
			text, between = text+", after it "+t.did(before)+t.sent(before), ", but "
			t.cited = append(t.cited, before.Number)
			break
		}
	}
	if next := t.interrupted(c); next.Move != "" {
		text += between + "before it could " + t.making(next)
	}
	var forgot, costs []string
	for _, c := range changes(e) {
		forgot = append(forgot, c.Name+" = "+c.Old)
	}
	for _, sc := range e.Forgotten {
		forgot = append(forgot, instanceName(t.end, sc.Commitment, agent))
	}
	if len(forgot) > 0 && !t.end.Role(agent).Crash.Forever {
		costs = append(costs, "forgot "+some(distinct(forgot)))
	}
	back := t.end
	if outage.Restart > 0 {
		back, t.cited = t.states[outage.Restart], append(t.cited, outage.Restart)
	}
	if ticks := int(back.Tick() - t.states[step].Tick()); t.end.Role(agent).Crash.Forever {
		costs = append(costs, "never came back")
	} else if ticks > 0 && len(forgot) == 0 {
		costs = append(costs, "was down for "+english.Counted(ticks, "tick"))
	}
	if len(outage.Vanished) > 0 {
		t.cited = append(t.cited, outage.Vanished...)
		missed := some(each(outage.Vanished, func(n int) string { return t.mention(*t.event(n).Packet) }))
		costs = append(costs, fmt.Sprintf("missed %s while it was down", missed))
	}
	if len(costs) == 0 {
		return text
	}
	return text + ": it " + strings.Join(costs, ", and it ")
}

// interrupted is the move that an agent was about to make as it crashed, and makes in the run without the crash. It is
// zero if there is none.
func (t *teller) interrupted(crash culprit.Culprit) world.Step {
	agent, before, trial := t.event(crash.At).Step.Agent, t.states[crash.At-1], crash.Without.End.History()
	for _, s := range trial[min(crash.At, len(trial)):] {
		if e := s.Event(); e.Step.Agent == agent && e.Move != nil && !e.Move.IsHandler() {
			next := evidence.StepOf(e.Move, agent, e.Step.Peer)
			if before.Obstacle(next) == nil && before.Made(agent, next.Peer, before.Job().Move(next.Move)) == 0 {
				return next
			}
		}
	}
	return world.Step{}
}

// comeback tells what an agent did after a crash: on restarting, by a value which the crash had reset, or as it went on
// after a pause with the move that it had been about to make.
func (t *teller) comeback(c culprit.Culprit) (remarks []remark) {
	crash, agent, seen := c.At, t.event(c.At).Step.Agent, 0
	interrupted := t.interrupted(c)
	forgotten := func(ev *evidence.Evidence) string {
		return at(ev.State, past).about(agent).facts(where(ev.Facts, func(f evidence.Fact) bool {
			return f.ChangedBy(t.states[crash]) && f.LastChange(ev.State) == t.states[crash]
		}))
	}
	for _, s := range t.states[crash+1:] {
		e := s.Event()
		if e.Step.Agent != agent || seen == mostCompared {
			continue
		}
		seen++
		resumes := e.Move != nil && e.Move.Name == interrupted.Move && e.Step.Peer == interrupted.Peer && s.Tick() > t.states[crash].Tick()
		switch r := t.wentBy(s, forgotten); {
		case r.text != "" && (e.Move != nil || t.waitsForEnd()):
			remarks = append(remarks, r)
		case e.Step.Kind == world.Restart && len(e.Sent)+len(changes(e)) > 0:
			remarks = append(remarks, remark{fmt.Sprintf("%s %s%s", agent, t.did(e), t.mainResults(e)), e.Number})
		case resumes:
			remarks = append(remarks, remark{fmt.Sprintf("%s %s only after its pause", agent, t.did(e)), e.Number})
			interrupted = world.Step{}
		}
	}
	return remarks
}
