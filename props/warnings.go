package props

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/internal/rule"
	"github.com/sccheck/sccheck/job"
)

func (c *checker) warnf(format string, args ...any) {
	c.result.Warnings = append(c.result.Warnings, fmt.Sprintf(format, args...))
}

// warn notes what exhaustive searches never met, and the bounds that they did.
func (c *checker) warn(proviso string) {
	r := &c.result
	for i, m := range r.Job.Moves {
		if c.cutOff[i] {
			r.CutOff = append(r.CutOff, m)
		}
		if c.enabled[i] {
			continue
		}
		r.NeverMade = append(r.NeverMade, m)
		switch {
		case m.Times == 0: // it is off on purpose
		case m.IsHandler():
			c.warnf("handler %s never runs%s", m.Name, proviso)
		default:
			c.warnf("move %s is never enabled%s", m.Name, proviso)
		}
	}
	for _, p := range r.Job.Properties {
		if p.Kind == job.Whenever && !c.triggered[p.Name] {
			r.NeverTriggered = append(r.NeverTriggered, p)
			c.warnf("property %s is never triggered%s", p.Name, proviso)
		}
	}
}

// warnOfMessages notes the entries of `messages` that the text of the job leaves loose at one end.
func (c *checker) warnOfMessages() {
	p := rule.Lower(c.result.Job)
	reads := p.AllReads()
	var writes rule.Places
	for _, r := range p.Rules {
		writes = append(writes, r.Writes...)
	}
	for _, m := range p.Messages[len(p.Rules):] {
		counted := reads.Has(rule.Sent, m.Index) || reads.Has(rule.Received, m.Index) || reads.Has(rule.Age, m.Index)
		if !writes.Has(rule.Sent, m.Index) {
			c.warnf("nothing sends message %s", m.Name)
		} else if !counted && len(m.Handlers)+len(m.Say)+len(m.Sightings) == 0 {
			c.warnf("nothing reads message %s: no handler, guard, commitment or property names it", m.Name)
		}
	}
}

func (c *checker) warnOfOverflow() {
	outcomes := c.result.Outcomes
	overflows := slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Property.Kind == job.InRange && o.Run != nil })
	if !overflows || len(outcomes) == 1 {
		return
	}
	others := "the other verdicts"
	if slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Property.Kind == job.Assertions }) {
		others += ", assertions included,"
	}
	c.warnf("in_range is violated, and a run stops where it overflows: %s leave those runs out", others)
}
