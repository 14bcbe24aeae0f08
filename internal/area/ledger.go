package area

import (
	"cmp"
	"container/list"
	"fmt"
	"maps"
	"slices"

	"github.com/sccheck/sccheck/casa"
	"github.com/sccheck/sccheck/casa/acl"
	"github.com/sccheck/sccheck/internal/english"
	"github.com/sccheck/sccheck/internal/wire"
)

// A ledger is the observer's record, arranged by agent and by age.
type ledger struct {
	policies       *casa.Policies
	observer       *casa.Observer
	debts, credits accounts
	open           list.List // of *debt, the oldest first
	text           int       // bytes that they hold
	forgotten      int       // messages that an earlier observer saw
}

// A debt is a commitment that has not ended.
type debt struct {
	casa.Commitment
	element  *list.Element
	text     int  // its share of the bytes of its message
	reported bool // that its debtor left it open
}

// debtKey is the same for a commitment before and after its end.
type debtKey struct {
	added                    int
	debtor, creditor, action string
}

func keyOf(c *casa.Commitment) debtKey { return debtKey{c.Added, c.Debtor, c.Creditor, c.Action} }

// accounts holds debts by the folded name of one of their two agents.
type accounts map[string]map[debtKey]*debt

func (x accounts) add(agent string, d *debt) {
	agent = wire.Fold(agent)
	if x[agent] == nil {
		x[agent] = map[debtKey]*debt{}
	}
	x[agent][keyOf(&d.Commitment)] = d
}

func (x accounts) remove(agent string, key debtKey) *debt {
	agent = wire.Fold(agent)
	d := x[agent][key]
	delete(x[agent], key)
	if len(x[agent]) == 0 {
		delete(x, agent)
	}
	return d
}

func newLedger(p *casa.Policies) *ledger {
	return &ledger{policies: p, observer: casa.NewObserver(p), debts: accounts{}, credits: accounts{}}
}

// observe applies the policies to a message, and reports what it violates.
func (a *Area) observe(e *acl.Envelope) {
	l := a.ledger
	effect := l.observer.Observe(e.Message)
	a.history.addMessage(e)
	for _, c := range effect.Ended {
		l.credits.remove(c.Creditor, keyOf(&c))
		if d := l.debts.remove(c.Debtor, keyOf(&c)); d != nil {
			l.open.Remove(d.element)
			l.text -= d.text
		}
		if waiting := a.awaiting[wire.Fold(c.Creditor)]; waiting != nil {
			nudge(waiting.answered)
		}
		a.history.ended.add(l.shown(c))
		if c.State == casa.Violated {
			text := fmt.Sprintf("%s violated its commitment to %s: %s, by its %s", c.Debtor, c.Creditor, describe(&c), e.Performative)
			a.report(commitmentEvent(Violated, &c, a.sharedDomain(&c), text))
		}
	}
	for _, c := range effect.Added {
		d := &debt{Commitment: c, text: (len(c.Content) + len(c.Conversation) + len(c.ID)) / len(effect.Added)}
		l.text += d.text
		d.element = l.open.PushBack(d)
		l.debts.add(c.Debtor, d)
		l.credits.add(c.Creditor, d)
	}
	if l.open.Len() > MaxRecord || l.text > MaxRecordText {
		a.report(Event{Kind: Forgot, Text: "the record is full, so the observer forgets " + english.Counted(l.open.Len(), "commitment")})
		a.ledger = newLedger(l.policies)
		a.ledger.forgotten = a.history.messages.total
	}
}

// sharedDomain names a domain to which both agents of a commitment belong, if there is one.
func (a *Area) sharedDomain(c *casa.Commitment) string {
	for _, d := range a.domains {
		if d.hasName(c.Debtor) && d.hasName(c.Creditor) {
			return d.name
		}
	}
	return ""
}

// reportDebts reports, once, each commitment that an agent leaves open to the creditors that it parts from. It leaves
// a domain, or else the area.
func (a *Area) reportDebts(agent, domain string, partsFrom func(creditor string) bool) {
	if a.closing {
		return
	}
	oldestFirst := func(x, y *debt) int {
		return cmp.Or(x.Added-y.Added, cmp.Compare(x.Creditor, y.Creditor), cmp.Compare(x.Action, y.Action))
	}
	for _, d := range slices.SortedFunc(maps.Values(a.ledger.debts[wire.Fold(agent)]), oldestFirst) {
		if d.State == casa.Open && !d.reported && partsFrom(d.Creditor) {
			d.reported = true
			text := fmt.Sprintf("%s left %s with an open commitment to %s: %s", agent, cmp.Or(domain, "the area"), d.Creditor, describe(&d.Commitment))
			a.report(commitmentEvent(LeftOpen, &d.Commitment, domain, text))
		}
	}
}

func anyCreditor(string) bool { return true }

// isOwed reports whether an agent is the creditor of an open commitment.
func (l *ledger) isOwed(agent string) bool {
	for _, d := range l.credits[wire.Fold(agent)] {
		if d.State == casa.Open {
			return true
		}
	}
	return false
}

// settles reports whether a message would end a commitment with an agent.
func (l *ledger) settles(m *acl.Message, agent string) bool { return l.settledBy(m)[wire.Fold(agent)] }

// anyone stands for the receiver of a message whose addressees are yet to be found. No agent can have this name.
const anyone = "\x00"

// operators returns those that a message has for any one receiver.
func (l *ledger) operators(m *acl.Message) []casa.Operator {
	probe := *m
	probe.Receivers = []string{anyone}
	return l.policies.Apply(0, probe)
}

// settledBy returns the folded names of those with whom a message would end a commitment if it were sent to them: the
// commitments that it names, or failing that those of its conversation.
func (l *ledger) settledBy(m *acl.Message) map[string]bool {
	debts, credits := l.debts[wire.Fold(m.Sender)], l.credits[wire.Fold(m.Sender)]
	if len(debts)+len(credits) == 0 {
		return nil
	}
	named, ofConversation := map[string]bool{}, map[string]bool{}
	for _, op := range l.operators(m) {
		var candidates map[debtKey]*debt
		switch {
		case op.Delete && op.Debtor == m.Sender:
			candidates = debts
		case op.Delete && op.Debtor == anyone:
			candidates = credits
		}
		for _, d := range candidates {
			byID := m.InReplyTo != "" && d.ID == m.InReplyTo && (d.Conversation == m.ConversationID || d.Conversation == "" || m.ConversationID == "")
			if !byID && d.Conversation != m.ConversationID || !l.policies.Actions().Subsumes(d.Action, op.Action) {
				continue
			}
			other := d.Creditor
			if op.Debtor == anyone {
				other = d.Debtor
			}
			ofConversation[wire.Fold(other)] = true
			if byID {
				named[wire.Fold(other)] = true
			}
		}
	}
	if len(named) > 0 {
		return named
	}
	return ofConversation
}
