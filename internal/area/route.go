package area

import (
	"fmt"
	"slices"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/nearmiss"
	"github.com/sccheck/sccheck/internal/wire"
)

// The performatives that an area itself knows.
const (
	request       = "request"
	inform        = "inform"
	refuse        = "refuse"
	failure       = "failure"
	notUnderstood = "not-understood"
	ack           = "ack"
	confirm       = "confirm"
)

// receive takes a message from an agent.
func (a *Area) receive(c *connection, e acl.Envelope) {
	if a.needsPeers(&e) {
		a.catchUp()
	}
	echo := wire.Get(&e, wire.Echo)
	e.Other = slices.DeleteFunc(e.Other, wire.Reserved)
	a.exclusively(func() {
		claimed := e.Sender
		e.Sender = c.name
		switch {
		case claimed != "" && a.find(claimed).connection != c:
			a.turnDown(notice(refuse, &e, fmt.Sprintf("this connection speaks as %q, and as no other", c.name)))
		case len(e.Receivers) == 0:
			a.turnDown(notice(notUnderstood, &e, "it has no receiver"))
		default:
			a.route(e, echo != "")
		}
	})
}

// unknownPerformative says why the policies cannot judge a message, if they cannot. A request always passes, since
// the coordinator and the domains must be reachable under any policies.
func (a *Area) unknownPerformative(performative string) string {
	known := a.config.Policies.Performatives()
	if known.Has(performative) || performative == request {
		return ""
	}
	reason := fmt.Sprintf("the policies of this area have no performative %q", shorten(performative))
	if near, ok := nearmiss.Find(shorten(performative), known.Names()); ok {
		reason += fmt.Sprintf("; did you mean %q?", near)
	}
	return reason
}

// route records a message whose sender is known to be genuine, and takes it to its receivers.
func (a *Area) route(e acl.Envelope, echo bool) {
	if reason := a.unknownPerformative(e.Performative); reason != "" {
		a.turnDown(notice(notUnderstood, &e, reason))
		return
	}
	from := a.find(e.Sender)
	var direct, domains []party
	var recorded []string
	toCoordinator := false
	for _, p := range a.receiversOf(&e, from) {
		if p.left && !a.ledger.settles(&e.Message, p.name) {
			p.kind = absent
		}
		switch p.kind {
		case absent:
			// An answer counts although its creditor has gone. Anything else is as if it had not been said.
			answers := a.ledger.settles(&e.Message, p.name)
			if answers {
				direct, recorded = append(direct, p), append(recorded, p.name)
			}
			if !answers || !a.awaits(p.name) {
				a.turnDown(wire.With(notice(failure, &e, noSuchAgent(p.name)), wire.Absent, p.name))
			}
		case localCoordinator:
			toCoordinator, recorded = true, append(recorded, p.name)
		case localAgent, remoteAgent:
			direct, recorded = append(direct, p), append(recorded, p.name)
		case localDomain, remoteDomain:
			domains = append(domains, p)
		}
	}
	e.Receivers = recorded
	if len(recorded) > 0 && from.kind != remoteDomain { // a domain's own talk is on the record of its area
		a.record(&e)
	}
	a.deliver(&e, direct)
	if toCoordinator {
		a.coordinate(e.Message)
	}
	for _, p := range domains {
		e.Receivers = []string{p.name}
		if p.domain != nil {
			a.addressDomain(p.domain, e, from, echo)
		} else {
			a.visit(p, e, from, echo)
		}
	}
}

// receiversOf resolves the receivers, each once. What comes from another area goes to no third.
func (a *Area) receiversOf(e *acl.Envelope, from party) []party {
	parties := make([]party, 0, len(e.Receivers))
	seen := map[string]bool{}
	for _, name := range e.Receivers {
		p := a.find(name)
		if key := wire.Fold(p.name); !seen[key] && (from.link == nil || p.link == nil) {
			seen[key] = true
			parties = append(parties, p)
		}
	}
	return parties
}

func noSuchAgent(name string) string { return fmt.Sprintf("no agent %q is connected", shorten(name)) }

// record shows a message to the observer, and writes it to the log. If that fails, the area stops.
func (a *Area) record(e *acl.Envelope) {
	if !a.config.Policies.Performatives().Has(e.Performative) {
		return
	}
	if a.config.Log != nil && a.ctx.Err() == nil {
		if _, err := a.config.Log.Write(wire.JSON.Encode(e)); err != nil {
			a.stop(err)
		}
	}
	a.observe(e)
}

// deliver queues a message for some agents. It writes it once in each form, and once for each other area.
func (a *Area) deliver(e *acl.Envelope, agents []party) {
	if a.ctx.Err() != nil { // it is not in the log
		return
	}
	var encoded [wire.String + 1][]byte
	var links []*link
	for _, p := range agents {
		c := p.connection
		if p.kind == absent {
			c = a.awaiting[wire.Fold(p.name)]
		}
		switch {
		case c != nil:
			if encoded[c.form] == nil {
				encoded[c.form] = c.form.Encode(e)
			}
			a.send(c, encoded[c.form])
		case p.link != nil && !slices.Contains(links, p.link):
			links = append(links, p.link)
			a.forward(p.link, *e, agents)
		}
	}
}

// notice is the coordinator's word to the sender of a message that it has not been passed on, and why.
func notice(performative string, about *acl.Envelope, reason string) acl.Envelope {
	n := acl.Envelope{Message: acl.Message{
		Performative: performative, Sender: wire.Coordinator, Content: reason,
		ConversationID: about.ConversationID, InReplyTo: about.ReplyWith,
	}}
	if about.Sender != "" {
		n.Receivers = []string{about.Sender}
	}
	return wire.With(n, wire.Notice, "true")
}

// turnDown delivers a notice. Like the message that it is about, it stays off the record.
func (a *Area) turnDown(n acl.Envelope) { a.deliver(&n, []party{a.find(n.Receivers[0])}) }
