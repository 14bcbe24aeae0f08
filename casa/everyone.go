package casa

import (
	"maps"
	"slices"
	"strings"

	"github.com/sccheck/sccheck/casa/acl"
)

// isEveryone reports whether a receiver is listed as standing for all agents, in full or from the @ on.
func (p *Policies) isEveryone(receiver string) bool {
	platform := receiver[max(0, strings.LastIndexByte(receiver, '@')):]
	return slices.ContainsFunc(p.everyone, func(name string) bool {
		return strings.EqualFold(name, receiver) || strings.EqualFold(name, platform)
	})
}

// mayBeNews reports whether a message could be about anything. A heartbeat to everyone must not pass for an answer.
func (p *Policies) mayBeNews(m *acl.Message) bool {
	return m.ConversationID == "" && m.InReplyTo == "" &&
		!p.performatives.Subsumes("cancel", m.Performative) && !p.performatives.Subsumes("reject-proposal", m.Performative)
}

// addressees returns the receivers of a message. If it is to everyone, they include those with whom it ends a commitment.
func (o *Observer) addressees(m *acl.Message) []string {
	if !slices.ContainsFunc(m.Receivers, o.policies.isEveryone) || o.policies.mayBeNews(m) {
		return m.Receivers
	}
	o.startFilingByParty()
	receivers := slices.Clone(m.Receivers)
	for _, op := range o.policies.apply(nil, 0, m) {
		if op.Delete && op.rule.debtor != absentee && o.policies.isEveryone(op.receiver()) {
			receivers = append(receivers, o.answeredBy(op)...)
		}
	}
	return receivers
}

// answeredBy lists the agents with whom a delete would end a commitment, if each were its receiver.
func (o *Observer) answeredBy(op Operator) (agents []string) {
	owed, owing := op.partyLabels()
	candidates := owing
	if op.rule.debtor == receiver {
		candidates = owed
	}
	for _, action := range o.policies.actions.above[op.Action] {
		candidates.action = digestOf(action)
		for e := range o.index.under(candidates) {
			op.Debtor, op.Creditor = e.Debtor, e.Creditor
			if slices.ContainsFunc(op.labels(nil), func(l label) bool { return o.first(l, []*Operator{&op}) != nil }) {
				agents = append(agents, op.receiver())
			}
		}
	}
	return agents
}

// startFilingByParty is put off until a message to everyone needs it, since it slows every later message down.
func (o *Observer) startFilingByParty() {
	if o.filesByParty {
		return
	}
	o.filesByParty, o.index = true, index{}
	for _, serial := range slices.Sorted(maps.Keys(o.record)) {
		o.file(o.record[serial])
	}
}

// partyLabels returns the labels that name only the creditor of a commitment, and only its debtor.
func (c *Commitment) partyLabels() (owed, owing label) {
	action, conversation := digestOf(c.Action), digestOf(c.Conversation)
	return label{none, digestOfName(c.Creditor), action, conversation, byParty, none},
		label{digestOfName(c.Debtor), none, action, conversation, byParty, none}
}
