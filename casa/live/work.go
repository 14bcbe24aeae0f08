package live

import (
	"cmp"
	"slices"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
)

// work runs the agent's own code, one piece at a time, until the connection ends.
func (a *Agent) work() {
	for job := a.nextJob(); job != nil; job = a.nextJob() {
		job()
	}
}

// nextJob waits for something to do. It returns nil at the end, once Witness has been told all.
func (a *Agent) nextJob() func() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for a.busy = true; ; a.busy = true {
		if len(a.sightings) > 0 {
			s := a.sightings[0]
			a.sightings = a.sightings[1:]
			return func() { a.config.Witness(s.message, s.added, s.ended) }
		}
		connected := a.ctx.Err() == nil
		if d := a.agenda.next(); d != nil && connected {
			a.agenda.take(d)
			return func() { a.discharge(d) }
		}
		if a.config.Kind == casa.Reactive {
			a.agenda = newAgenda(&a.config) // its reaction is over
		}
		if len(a.inbox) > 0 {
			a.hear(a.inbox[0])
			a.inbox = a.inbox[1:]
			continue
		}
		a.busy = false
		a.changed.Broadcast()
		if !connected {
			return nil
		}
		a.changed.Wait()
	}
}

// discharge runs the code of a debt, and tells the creditor.
func (a *Agent) discharge(d *duty) {
	var answer Answer
	var err error
	if do := a.config.Actions[d.Action].Do; do != nil {
		answer, err = do(a.ctx, d.Commitment)
	}
	if err != nil {
		answer = Answer{"failure", err.Error()}
	}
	var stillOwed bool
	a.update(func() {
		d.done, stillOwed = err == nil, a.agenda.holds(d)
		for _, earlier := range a.agenda.prerequisites(d) {
			answer.Content = cmp.Or(answer.Content, earlier.result.Content)
		}
		answer.Performative = cmp.Or(answer.Performative, discharging(a.config.Policies, a.config.Name, d.Action))
		if answer.Performative == "" {
			d.result = answer // only the creditor can end it, as in the paper's "perform"
		}
	})
	if !stillOwed || answer.Performative == "" {
		return
	}
	if err := a.tell(d, answer); err != nil {
		_ = a.tell(d, Answer{"failure", err.Error()}) // this fails too if the connection has ended, which Wait reports
	}
}

func (a *Agent) tell(d *duty, answer Answer) error {
	return a.send(acl.Envelope{Message: acl.Message{
		Performative: answer.Performative, Receivers: []string{d.Creditor}, Content: cmp.Or(answer.Content, d.Content),
		Protocol: d.protocol, ConversationID: d.Conversation, InReplyTo: d.ID,
	}}, nil)
}

// discharging returns the performative with which a debtor fulfils a commitment to an action, or "" if it cannot.
func discharging(p *casa.Policies, debtor, action string) string {
	for _, performative := range append([]string{ack, "agree", proposeDischarge, "inform", "confirm"}, p.Distinct()...) {
		operators := p.Apply(1, acl.Message{Performative: performative, Sender: debtor, Receivers: []string{""}})
		if slices.ContainsFunc(operators, func(op casa.Operator) bool {
			return op.Delete && op.State == casa.Fulfilled && op.Debtor == debtor && p.Actions().Subsumes(action, op.Action)
		}) {
			return performative
		}
	}
	return ""
}
