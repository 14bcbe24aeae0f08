// Package logchart draws a short run of FIPA messages, with what each does to the commitments.
package logchart

import (
	"fmt"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/chart"
	"github.com/sccheck/sccheck/internal/english"
)

// Triple writes a commitment as the paper does, with the message that added it.
func Triple(c casa.Commitment) string {
	return fmt.Sprintf("(%s, %s, %s(m%d))", c.Debtor, c.Creditor, c.Action, c.Added)
}

// Of draws a run as an observer sees it.
func Of(p *casa.Policies, run []acl.Message, caption string) chart.Chart {
	return Draw(run, casa.NewObserver(p).Observe, caption)
}

// Draw draws messages that each have one receiver, with what observe says of each, and marks the last as the fault.
func Draw(run []acl.Message, observe func(acl.Message) casa.Effect, caption string) chart.Chart {
	drawn := chart.Chart{Caption: caption}
	for i, m := range run {
		row := chart.Row{
			Step: i + 1, Kind: chart.Instant, From: m.Sender, To: m.Receivers[0], Text: m.Performative,
			Label: m.ConversationID, Fault: i == len(run)-1,
		}
		effect := observe(m)
		for _, c := range effect.Ended {
			row.Notes = append(row.Notes, c.State.String()+" "+Triple(c))
		}
		for _, c := range effect.Added {
			row.Notes = append(row.Notes, "adds "+Triple(c))
		}
		drawn.Rows = append(drawn.Rows, row)
	}
	return drawn
}

// Fault draws the first fault of an exploration, if it has one.
func Fault(p *casa.Policies, e *casa.Exploration) (_ chart.Chart, found bool) {
	switch {
	case e.Stuck != nil:
		return Of(p, e.Stuck, "Nobody has a message that fulfils "+open(p, e.Stuck)+"."), true
	case e.Endless != nil:
		return Of(p, e.Endless, "The agents cannot finish: every way to fulfil "+open(p, e.Endless)+" leaves more to answer."), true
	case e.Unseen != nil:
		return Of(p, e.Unseen, "An agent now holds a commitment that the observer does not."), true
	}
	return chart.Chart{}, false
}

func open(p *casa.Policies, run []acl.Message) string {
	o := casa.NewObserver(p)
	for _, m := range run {
		o.Observe(m)
	}
	var triples []string
	for _, c := range o.Record() {
		if c.State == casa.Open {
			triples = append(triples, Triple(c))
		}
	}
	if triples == nil {
		return "what the agents hold"
	}
	return english.Or(triples)
}
