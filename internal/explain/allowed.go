package explain

import (
	"fmt"
	"strings"

	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/evidence"
	"github.com/sccheck/sccheck/job"
	"github.com/sccheck/sccheck/world"
)

// allowed says why the job let the harmful step happen. It shows the guard of the move behind that step, and that of
// the move behind the fact before.
func (t *teller) allowed() {
	step := t.turningPoint()
	if step == 0 {
		return
	}
	if e := t.event(step); e.Step.Kind == world.Tick && len(t.notes(t.states[step])) > 0 {
		t.remark(step, "time passes, and in step %d %s", step, english.And(t.notes(t.states[step])))
		return
	}
	if t.seenByOne(step) {
		return
	}
	last := t.behind(step)
	earlier := where(t.evidence.Facts, func(f evidence.Fact) bool { return lastChange(t.end, []evidence.Fact{f}) < step })
	before := t.behind(lastChange(t.end, earlier))
	if last.Move == nil {
		return
	}
	text, checked := t.guardHeld(last), lastChange(last.Judged, evidence.OfGuard(last).Facts)
	switch {
	case before.Move == nil || before.Number >= last.Number:
		t.remark(step, "%s", text)
	case 0 < checked && checked < before.Number:
		t.remark(step, "%s; but since then %s %s", text, before.Step.Agent, t.did(before))
	default:
		t.remark(step, "%s", text)
		t.remark(0, "Before that, %s %s%s", before.Step.Agent, t.did(before), t.results(before))
	}
}

// behind is the step itself if it made a move, and otherwise the one that said the utterance that it is about.
func (r *run) behind(step int) world.Event {
	if e := r.event(step); e.Move == nil && e.Packet != nil {
		step = e.Packet.Utterance.Time.Step
	}
	return r.event(step)
}

func (t *teller) guardHeld(e world.Event) string {
	did := fmt.Sprintf("%s %s%s", e.Step.Agent, t.did(e), t.results(e))
	if facts := at(e.Judged, past).about(e.Step.Agent).evidence(evidence.OfGuard(e)); facts != "" {
		return fmt.Sprintf("%s, for its guard asks only for %s, and %s", did, code(e.Move.When), facts)
	}
	if e.Move.When.String() != "true" {
		return fmt.Sprintf("%s, for its guard asks only for %s", did, code(e.Move.When))
	}
	return did + ", and no guard holds that move back"
}

// seenByOne tells of a message between one party to a commitment and a third agent, which moved only that party's copy.
func (t *teller) seenByOne(step int) bool {
	e := t.event(step)
	if t.property.Kind == job.Whenever || e.Packet == nil || len(advances(t.states[step])) == 0 {
		return false
	}
	for _, f := range t.evidence.Facts {
		if f.Commitment(t.end.Job()) != nil && f.ChangedBy(t.states[step]) && f.Other != e.Packet.From && f.Other != e.Packet.To {
			t.remark(step, "%s saw %s and %s did not, so from step %d only for %s %s",
				f.Holder, t.mention(*e.Packet), f.Other, step, f.Holder, strings.Join(advances(t.states[step]), " and "))
			return true
		}
	}
	return false
}
