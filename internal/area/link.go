package area

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/wire"
)

// A link is a connection between two areas. It serves both ways, whichever made it.
//
// It carries JSON lines. Agents' messages have every name as NAME@AREA. Among them go the coordinators' own, from lac
// to lac, by which each tells the other who is in its area.
type link struct {
	*connection
	area    string
	address string           // that --peer gave, on the side that dialled
	parties map[string]party // by folded name
	syncs   []chan struct{}  // one for each sync that has not been answered
}

// What one coordinator tells another: the first word of the content.
const (
	greeting   = "peer"
	agentHere  = "agent"
	domainHere = "domain"
	agentLeft  = "left" // but its connection still takes answers
	agentGone  = "gone"
	syncAsked  = "sync"
	syncDone   = "synced" // all that was known when the sync arrived has been sent
)

// maxLinked is the limit on a message between areas, which escapes and full names make longer than the agent's.
const maxLinked = acl.MaxSize

func control(content string) acl.Envelope {
	return acl.Envelope{Message: acl.Message{Performative: inform, Sender: wire.Coordinator, Receivers: []string{wire.Coordinator}, Content: content}}
}

func (a *Area) greeting() acl.Envelope { return wire.With(control(greeting), wire.Area, a.config.Name) }

func isGreeting(e *acl.Envelope) bool {
	return e.Sender == wire.Coordinator && e.Content == greeting && wire.Get(e, wire.Area) != ""
}

func (a *Area) sendControl(l *link, word, name string) {
	a.send(l.connection, wire.JSON.Encode(new(control(word+" "+name))))
}

func (a *Area) announce(word, name string) {
	for _, l := range a.links {
		a.sendControl(l, word, name)
	}
}

// acceptLink answers the greeting of another area, and reads the link to its end.
func (a *Area) acceptLink(c *connection, hello *acl.Envelope) {
	var err error
	a.exclusively(func() {
		err = a.checkGreeting(hello)
		if err == nil {
			a.send(c, wire.JSON.Encode(new(a.greeting())))
			a.addLink(c, hello, "")
		}
	})
	if err != nil {
		a.tell(c, notice(refuse, hello, err.Error()))
		return
	}
	a.readLink(c.link)
}

func (a *Area) checkGreeting(hello *acl.Envelope) error {
	switch area := wire.Get(hello, wire.Area); {
	case !isGreeting(hello):
		return fmt.Errorf("it answered %s: %s", shorten(hello.Performative), shorten(hello.Content))
	case wire.Same(area, a.config.Name):
		return fmt.Errorf("both areas are called %q", area)
	case strings.Contains(area, "@"):
		return errors.New("the name of an area has no @")
	default:
		return checkName(area)
	}
}

func (a *Area) addLink(c *connection, hello *acl.Envelope, address string) {
	l := &link{connection: c, area: wire.Get(hello, wire.Area), address: address, parties: map[string]party{}}
	if a.linkTo(l.area) == nil {
		a.report(Event{Kind: Linked, Text: "linked to the area " + l.area})
	}
	c.link, a.links = l, append(a.links, l)
	c.reader.SetLimit(maxLinked)
	a.clearDeadline(c)
	l.add(remoteAgent, wire.Coordinator)
	for _, d := range a.domains {
		a.sendControl(l, domainHere, d.name)
	}
	for _, agent := range a.agents {
		a.sendControl(l, agentHere, agent.name)
	}
}

func (l *link) add(kind partyKind, name string) {
	const most = 2 * MaxConnections // of its agents and domains
	if checkName(name) == nil && len(l.parties) < most {
		l.parties[wire.Fold(name)] = party{kind: kind, name: name, own: name}
	}
}

func (a *Area) unlink(l *link) {
	a.links = slices.DeleteFunc(a.links, func(other *link) bool { return other == l })
	for _, answered := range l.syncs {
		close(answered)
	}
	if a.linkTo(l.area) == nil && !a.closing {
		a.report(Event{Kind: Unlinked, Text: "lost the link to the area " + l.area})
	}
	a.reviewMembers()
}

func (a *Area) readLink(l *link) {
	for a.ctx.Err() == nil {
		e, err := l.reader.Read()
		if err != nil {
			return
		}
		a.exclusively(func() {
			if e.Sender == wire.Coordinator {
				a.heedControl(l, e.Content)
			} else {
				a.arrive(l, e)
			}
		})
	}
}

func (a *Area) heedControl(l *link, content string) {
	switch word, name, _ := strings.Cut(content, " "); word {
	case agentHere:
		l.add(remoteAgent, name)
	case domainHere:
		l.add(remoteDomain, name)
	case agentLeft:
		if p, known := l.parties[wire.Fold(name)]; known {
			p.left = true
			l.parties[wire.Fold(name)] = p
			a.reviewMembers()
		}
	case agentGone:
		delete(l.parties, wire.Fold(name))
		a.reviewMembers()
	case syncAsked:
		a.sendControl(l, syncDone, "")
	case syncDone:
		if len(l.syncs) > 0 {
			close(l.syncs[0])
			l.syncs = l.syncs[1:]
		}
	}
}

// forward sends a message to another area, for those of some parties that are in it.
func (a *Area) forward(l *link, e acl.Envelope, parties []party) {
	var to []string
	for _, p := range parties {
		if p.link == l {
			to = append(to, a.fullName(p))
		}
	}
	rename(&e, func(name string) string { return a.fullName(a.find(name)) })
	a.send(l.connection, wire.JSON.Encode(new(wire.With(e, wire.To, wire.JoinNames(to)))))
}

// visit forwards a message to a domain of another area.
func (a *Area) visit(d party, e acl.Envelope, from party, echo bool) {
	if c := from.connection; c != nil && !slices.Contains(c.visited, d.link.area) {
		c.visited = append(c.visited, d.link.area)
	}
	if echo {
		e = wire.With(e, wire.Echo, "true")
	}
	a.forward(d.link, e, []party{d})
}

func rename(e *acl.Envelope, to func(string) string) {
	each := func(names []string) []string {
		names = slices.Clone(names)
		for i, name := range names {
			names[i] = to(name)
		}
		return names
	}
	e.Sender, e.Receivers, e.ReplyTo = to(e.Sender), each(e.Receivers), each(e.ReplyTo)
}

// arrive takes an agent's message from another area, which can speak only for the agents that it has announced.
func (a *Area) arrive(l *link, e acl.Envelope) {
	from, claimed := a.find(e.Sender), e.Sender
	genuine := from.link != nil && from.link.area == l.area
	to := wire.SplitNames(wire.Get(&e, wire.To))
	domain, echo := wire.Get(&e, wire.Domain), wire.Get(&e, wire.Echo)
	isNotice, absentee := wire.Get(&e, wire.Notice), wire.Get(&e, wire.Absent)
	e.Other = slices.DeleteFunc(e.Other, wire.Reserved)
	rename(&e, func(name string) string { return a.find(name).name })
	switch {
	case domain != "":
		ours := from.connection != nil && slices.Contains(from.connection.visited, l.area)
		if !genuine && !ours {
			e.Sender = claimed + "@" + l.area // a member from a third area, for whom this one vouches
		}
		a.overhear(wire.With(e, wire.Domain, a.find(domain+"@"+l.area).name), ours, to)
	case genuine && isNotice != "":
		a.deliver(new(wire.With(wire.With(e, wire.Notice, isNotice), wire.Absent, absentee)), a.localAgents(to))
	case genuine:
		e.Receivers = to
		a.route(e, echo != "")
	}
}

// overhear takes the rebroadcast of a domain in another area, and records the part that concerns the agents of this.
func (a *Area) overhear(e acl.Envelope, fromLocal bool, to []string) {
	part, hearers := e, a.localAgents(to)
	part.Receivers = slices.DeleteFunc(slices.Clone(e.Receivers), func(name string) bool {
		kind := a.find(name).kind
		if kind == absent && a.ledger.settles(&e.Message, name) { // as in route, an answer counts although its creditor has gone
			hearers = append(hearers, a.find(name))
			return false
		}
		return kind == remoteDomain || !fromLocal && kind != localAgent
	})
	if len(part.Receivers) > 0 {
		a.record(&part)
	}
	a.deliver(&e, hearers)
}

func (a *Area) localAgents(names []string) (agents []party) {
	for _, name := range names {
		if p := a.find(name); p.kind == localAgent {
			agents = append(agents, p)
		}
	}
	return agents
}
