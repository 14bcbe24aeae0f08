package area

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/wire"
)

// A domain is a cooperation domain: a room in which each member hears what another says.
type domain struct {
	name    string
	members []party // in the order in which they joined
	hearers []party // of the latest rebroadcast, kept so that the next need not allocate
}

func (d *domain) index(p party) int {
	return slices.IndexFunc(d.members, func(m party) bool {
		return m.connection == p.connection && m.link == p.link && m.own == p.own
	})
}

func (d *domain) hasName(name string) bool {
	return slices.ContainsFunc(d.members, func(m party) bool { return wire.Same(m.name, name) })
}

// addressDomain is a domain's reaction to a message.
func (a *Area) addressDomain(d *domain, e acl.Envelope, from party, echo bool) {
	if verb := wire.DomainRequest(a.config.Policies, &e.Message); verb != "" {
		a.record(&e)
		a.answer(d.name, e.Message, a.serveMember(d, verb, from))
		return
	}
	settled := a.ledger.settledBy(&e.Message)
	withDomain := settled[wire.Fold(d.name)]
	delete(settled, wire.Fold(d.name))
	maps.DeleteFunc(settled, func(name string, _ bool) bool { return !d.hasName(name) && a.find(name).isPresent() })
	switch {
	case withDomain && len(settled) == 0 && (e.InReplyTo != "" || e.Performative == ack || e.Performative == confirm):
		// It ends the talk about a request to the domain, as the paper's policies demand.
		a.record(&e)
		a.answer(d.name, e.Message, outcome{})
	case d.index(from) >= 0:
		e.Receivers = a.addressees(d, &e.Message, from, settled)
		a.rebroadcast(d, wire.With(e, wire.Domain, d.name), from, echo)
	case e.Performative != ack: // an agent that acknowledges every notice would never be done
		n := notice(refuse, &e, fmt.Sprintf("%s is not a member of %s: request %s first", e.Sender, d.name, wire.Join))
		n.Sender = d.name
		a.turnDown(n)
	}
}

func (a *Area) serveMember(d *domain, verb string, from party) outcome {
	i := d.index(from)
	switch {
	case verb == wire.Members:
		return outcome{inform, wire.JoinNames(namesOf(d.members))}
	case verb == wire.Join && i < 0:
		d.members = append(d.members, from)
	case verb == wire.Withdraw && i < 0:
		return outcome{refuse, from.name + " is not a member of " + d.name}
	case verb == wire.Withdraw:
		d.members = slices.Delete(d.members, i, i+1)
		a.reportDebts(from.name, d.name, func(creditor string) bool { return !a.staysInTouch(from, creditor) })
	}
	return outcome{inform, verb}
}

// staysInTouch reports whether an agent that has left one domain is still talking with a creditor.
func (a *Area) staysInTouch(agent party, creditor string) bool {
	if kind := a.find(creditor).kind; kind == localDomain || kind == localCoordinator {
		return true
	}
	return slices.ContainsFunc(a.domains, func(d *domain) bool { return d.index(agent) >= 0 && d.hasName(creditor) })
}

// addressees names those of the members who hear a message for whom it counts. An answer is for those whose commitments
// it settles, so that a bid does not oblige the other bidders to reply. Any other message that makes commitments makes
// them for all. Mere news is addressed to the domain.
func (a *Area) addressees(d *domain, m *acl.Message, from party, settled map[string]bool) (names []string) {
	if len(settled) > 0 {
		for _, name := range slices.Sorted(maps.Keys(settled)) {
			names = append(names, a.find(name).name)
		}
		return names
	}
	if slices.ContainsFunc(a.ledger.operators(m), func(op casa.Operator) bool { return !op.Delete }) {
		names = slices.Delete(namesOf(d.members), d.index(from), d.index(from)+1)
	}
	return names
}

func (a *Area) rebroadcast(d *domain, e acl.Envelope, from party, echo bool) {
	if len(e.Receivers) == 0 {
		e.Receivers = []string{d.name}
	}
	a.record(&e)
	d.hearers = append(d.hearers[:0], d.members...)
	if self := d.index(from); !echo {
		d.hearers = slices.Delete(d.hearers, self, self+1)
	}
	for _, name := range e.Receivers {
		if a.awaits(name) {
			d.hearers = append(d.hearers, a.find(name))
		}
	}
	a.deliver(&e, d.hearers)
	if from.link != nil && !slices.ContainsFunc(d.hearers, func(m party) bool { return m.link == from.link }) {
		a.forward(from.link, e, nil) // the sender's own area keeps a record too
	}
	if len(d.members) == 1 && e.Receivers[0] == d.name { // a call to an empty room is not left open
		a.answer(d.name, e.Message, outcome{content: d.name + " has no other member"})
	}
}

// reviewMembers takes those who cannot be reached out of the domains, and gives the rest the names that mean them now.
func (a *Area) reviewMembers() {
	for _, d := range a.domains {
		var members []party
		for _, m := range d.members {
			if now := a.find(a.fullName(m)); now.isPresent() {
				members = append(members, now)
			} else {
				a.reportDebts(m.name, d.name, anyCreditor)
			}
		}
		d.members = members
	}
}
