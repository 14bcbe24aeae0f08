package area

import (
	"fmt"

	"github.com/sccheck/sccheck/casa"
)

// An Event is something that an area tells its operator. Scripts depend on its JSON fields.
type Event struct {
	Kind  EventKind `json:"event"`
	Agent string    `json:"agent,omitempty"` // the debtor, if it is about a commitment

	Creditor     string `json:"creditor,omitempty"`
	Action       string `json:"action,omitempty"`
	Content      string `json:"content,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	Domain       string `json:"domain,omitempty"`

	Text string `json:"text"` // all of it, as a sentence
}

// EventKind says what an event is about.
type EventKind string

// The kinds of event.
const (
	Violated EventKind = "violated"  // an agent violated a commitment
	LeftOpen EventKind = "left-open" // an agent left a domain, or the area, with a commitment open
	Dropped  EventKind = "dropped"   // a connection met a limit
	Forgot   EventKind = "forgot"    // the record, or the queue of events, met its limit
	Linked   EventKind = "linked"    // another area can be reached
	Unlinked EventKind = "unlinked"  // it cannot
	Started  EventKind = "started"   // a listed program runs
	Exited   EventKind = "exited"    // it has ended
)

func (a *Area) report(e Event) {
	a.history.events.add(e)
	if a.config.Report != nil {
		a.config.Report(e)
	}
}

func commitmentEvent(kind EventKind, c *casa.Commitment, domain, text string) Event {
	return Event{kind, c.Debtor, c.Creditor, c.Action, shorten(c.Content), shorten(c.Conversation), domain, text}
}

// describe words what is owed, as in `perform "parcel 1" in conversation c1`.
func describe(c *casa.Commitment) string {
	text := c.Action
	if c.Content != "" {
		text += fmt.Sprintf(" %q", shorten(c.Content))
	}
	if c.Conversation != "" {
		text += " in conversation " + shorten(c.Conversation)
	}
	return text
}
